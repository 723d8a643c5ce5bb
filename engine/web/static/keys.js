// The keyboard.

import { hint, playBest } from "./analysis.js";
import { $ } from "./dom.js";
import { redoEdit, undoEdit } from "./editor.js";
import { roll } from "./match.js";
import { switchVariation } from "./moves.js";
import { session } from "./session.js";
import { CHANCE } from "./tree.js";
import { restore, undo } from "./undo.js";

const press = (id) => () => $(id).click();

const PLAYING = {
  ArrowLeft: press("back"),
  ArrowRight: press("forward"),
  ArrowUp: press("first"),
  ArrowDown: press("last"),
  Home: press("first"),
  End: press("last"),
  "Shift+ArrowUp": () => switchVariation(-1),
  "Shift+ArrowDown": () => switchVariation(1),
  Backspace: undo,
  "Control+z": undo,
  "Control+y": restore,
  " ": () => (session.view?.actor === CHANCE ? roll() : playBest()),
  f: press("flip"),
  h: hint,
  l: press("analysing"),
};
const EDITING = { Backspace: undoEdit, "Control+z": undoEdit, "Control+y": redoEdit, f: press("flip") };

export function setUpKeys() {
  addEventListener("keydown", (event) => {
    const typing = event.target.matches("input:not([type=checkbox]), textarea, select");
    const pressing = event.key === " " && event.target.matches("button, input");
    if (typing || pressing || event.altKey || document.querySelector("dialog[open]")) return;
    const name = (event.ctrlKey || event.metaKey ? "Control+" : "") + (event.shiftKey ? "Shift+" : "") + event.key;
    const action = (session.settings.editing ? EDITING : PLAYING)[name];
    if (!action) return;
    event.preventDefault();
    action();
  });
  // A button that was clicked with the mouse must not keep the space bar to itself.
  addEventListener("click", (event) => event.detail && event.target.closest("button, .switch")?.blur());
}
