// The keyboard's short cuts. While the board has the focus, pointer.js takes the arrows, Enter and the space bar.

import { $ } from "../core/dom.js";
import { session } from "../core/session.js";
import { CHANCE } from "../core/tree.js";
import { playBest } from "./analysis.js";
import { redoEdit, undoEdit } from "./editor.js";
import { retry } from "./exercise.js";
import { hint, roll } from "./match.js";
import { switchVariation } from "./moves.js";
import { restore, undo } from "./undo.js";

const press = (id) => () => $(id).click();

const ALWAYS = { f: press("flip"), r: press("rules"), b: () => $("board").focus() };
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
  h: hint,
  l: press("analysing"),
  t: press("threat"),
};
const EDITING = { Backspace: undoEdit, "Control+z": undoEdit, "Control+y": redoEdit };
const EXERCISING = { Backspace: retry, "Control+z": retry };

addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=checkbox]), textarea, select");
  const pressing = event.key === " " && event.target.matches("button, input, summary");
  if (typing || pressing || event.altKey || document.querySelector("dialog[open]")) return;
  const name = (event.ctrlKey || event.metaKey ? "Control+" : "") + (event.shiftKey ? "Shift+" : "") + event.key;
  const { editing, exercise } = session.settings;
  const action = (editing ? EDITING : exercise ? EXERCISING : PLAYING)[name] ?? ALWAYS[name];
  if (!action) return;
  event.preventDefault();
  action();
});
// A button that was clicked with the mouse must not keep the space bar to itself.
addEventListener("click", (event) => event.detail && event.target.closest("button, .switch")?.blur());
