// What surrounds the board: who is to act, buttons for steps that have no cells, the panels, and the game's notes.

import { showBoard } from "./board.js";
import { $, capitalized, element, icon, percent, playerDot, toast } from "./dom.js";
import { humanToAct, roll } from "./match.js";
import { on, play, session } from "./session.js";
import { CHANCE } from "./tree.js";

export function showPanels(scene) {
  const cards = (scene?.panels ?? []).map(([title, items, player]) => {
    const entries = items.map(([figure, text, meaning]) => element("li", { title: meaning }, icon(figure), text));
    const heading = element("h2", {}, player !== null && playerDot(player), title);
    return element("section", { className: "card panel" }, heading, element("ul", {}, ...entries));
  });
  $("panels").replaceChildren(...cards);
}

function stepButton(step) {
  const odds = step.probability !== null && element("small", {}, percent(step.probability));
  const button = element("button", { onclick: () => play(step.token) }, icon(step.icon), step.label || step.token, odds);
  button.title = button.dataset.token = step.token;
  return button;
}

function showPrompt() {
  const { view } = session;
  if (!view || session.settings.editing) return;
  // Minor steps are not marked on the board, so they are named here.
  const minor = new Set(view.steps.filter((step) => step.minor && step.label).map((step) => step.label.toLowerCase()));
  const reminder = minor.size && humanToAct() && `click a cell to ${[...minor].join(" or ")}`;
  const note = element("span", {}, [view.note, reminder].filter(Boolean).join(" · "));
  $("status").className = "";
  $("status").replaceChildren(element("b", {}, view.actor < CHANCE && playerDot(view.actor), view.status), note);
  const buttons = humanToAct() ? view.steps.filter((step) => !step.cells.length).map(stepButton) : [];
  if (humanToAct() && view.actor === CHANCE) {
    const properties = { id: "roll", className: "primary", title: "Leave it to chance (Space)", onclick: roll };
    buttons.unshift(element("button", properties, "At random"));
  }
  $("actions").replaceChildren(...buttons);
}

function showPosition() {
  const { view, settings, root } = session;
  $("chance-option").hidden = view.actor !== CHANCE && !root.all().some((node) => node.step?.actor === CHANCE);
  if (settings.editing) return;
  showBoard(view);
  showPanels(view.scene);
  showPrompt();
}

export function setUpTable(games) {
  on("game", ({ id }) => {
    const { name, details, warnings } = session.game;
    document.title = `${capitalized(name)} · Trellis`;
    $("game-name").textContent = capitalized(name);
    $("summary").textContent = games.find((game) => game.name === name)?.summary ?? "";
    $("warnings").replaceChildren(...warnings.map((text) => element("p", {}, text)));
    $("details").replaceChildren(...details.flatMap(([key, text]) => [element("dt", {}, key), element("dd", {}, text)]));
    if (warnings.length && !id) toast(warnings[0]);
  });
  const main = document.querySelector("main");
  on("cursor", () => (main.ariaBusy = "true"));
  on("view", () => {
    showPosition();
    main.ariaBusy = "false";
  });
  on("settings", showPrompt);
}
