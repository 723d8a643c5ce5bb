// New: a gallery of the games, and then the options of the one that was picked.

import { ask, Refusal } from "../core/api.js";
import { $, button, h, patch } from "../core/dom.js";
import { capitalized, sentence } from "../core/format.js";
import { load } from "../core/keeper.js";
import { change, entryOf, fresh, session } from "../core/session.js";
import { changeDialog, closeDialog, watchDialog } from "./notices.js";

export const offerGames = () => change({ dialog: { name: "new" } });

export async function startGame(name, options) {
  const { game } = await ask("open?name=", { game: name, options });
  load(fresh(game, null, { autoRoll: game.chance && game.players.length === 1 }));
}

const thumbnail = ({ name }) => h("img", { src: `api/thumbnail?game=${encodeURIComponent(name)}`, alt: "", loading: "lazy" });

function tile(game) {
  const content = [thumbnail(game), h("b", {}, game.title), h("span", {}, game.summary)];
  return button(content, () => changeDialog({ picked: game.name }), { name: game.name });
}

function optionField({ name, meaning, value, choices, low, high }) {
  let input = h("input", { name, type: "text", defaultValue: value ?? "" });
  if (typeof value === "boolean") input = h("input", { name, type: "checkbox", defaultChecked: value });
  else if (choices.length) input = h("select", { name }, choices.map((one) => h("option", { value: one, selected: one === value }, `${one}`.replaceAll("_", " "))));
  else if (typeof value === "number") input = h("input", { name, type: "number", step: "any", min: low, max: high, defaultValue: value });
  else if (value && typeof value === "object") input = h("small", {}, "Set it with Edit");
  return h("label", { class: "option" }, h("span", {}, h("b", {}, capitalized(name.replaceAll("_", " "))), meaning), input);
}

/** Starts the game that was picked, and goes on with a dialog. */
async function accept(next) {
  const fields = [...$("new-options").querySelectorAll("input, select")];
  const options = Object.fromEntries(fields.map((field) => [field.name, field.type === "checkbox" ? field.checked : field.value]));
  try {
    await startGame(session.dialog.picked, options);
    change({ dialog: next ? { name: next } : null });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    changeDialog({ problem: error.message.replace(/^options\./, "") });
  }
}

function showGames({ picked, problem }) {
  const game = entryOf(picked);
  const hadFocus = $("games").contains(document.activeElement);
  patch($("new-title"), game?.title ?? "New game");
  patch($("games"), session.server.games.map(tile));
  $("games").hidden = Boolean(game);
  for (const id of ["picked", "start", "start-match", "start-rules"]) $(id).hidden = !game;
  patch($("new-back"), game ? "Back" : "Cancel");
  patch($("new-problem"), problem && sentence(problem));
  const about = game && [h("p", {}, sentence(game.summary)), game.options.map(optionField)];
  patch($("picked"), game && [thumbnail(game), h("div", { id: "new-options", key: picked }, about)]);
  if (game && hadFocus) $("start").focus();
}

$("new").onclick = offerGames;
$("new-back").onclick = () => (session.dialog.picked ? offerGames() : closeDialog());
$("start").onclick = () => accept();
$("start-match").onclick = () => accept("challenge");
$("start-rules").onclick = () => accept("rules");
watchDialog("new", showGames);
