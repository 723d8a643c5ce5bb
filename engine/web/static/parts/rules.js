// Rules: the goal, the rules in words, a legend, and a picture of each kind of move and each way to end.

import { ask, task } from "../core/api.js";
import { $, h, icon, patch, picture } from "../core/dom.js";
import { capitalized, sentence } from "../core/format.js";
import { change, entryOf, session } from "../core/session.js";
import { watchDialog } from "./notices.js";

const part = (title, content) => h("section", {}, title && h("h3", {}, title), content);

function example({ title, words, size, board, marks, diagram }) {
  const drawing = board ? picture(size, words, board, marks) : h("pre", {}, diagram);
  return h("figure", {}, drawing, h("figcaption", {}, h("b", {}, capitalized(title)), sentence(words)));
}

function showRules() {
  const { game, guide } = session;
  patch($("rules-title"), entryOf(game.name).title);
  if (!guide?.goal) return patch($("guide"), h("p", { class: guide && "problem" }, guide?.problem ?? "Drawing the pictures…"));
  const meaning = ([figure, name, text]) => h("li", {}, icon(figure), h("span", {}, h("b", {}, capitalized(name)), text));
  const option = ([name, value, text]) => h("li", {}, h("span", {}, h("b", {}, `${capitalized(name)}: ${value}`), text));
  patch(
    $("guide"),
    h("p", { id: "goal" }, sentence(guide.goal)),
    guide.sections.map(([title, text]) => part(title, h("p", {}, text))),
    guide.legend.length && part("On the board", h("ul", { class: "legend" }, guide.legend.map(meaning))),
    guide.moves.length && part("Moves", h("div", { class: "examples" }, guide.moves.map(example))),
    guide.endings.length && part("How it ends", h("div", { class: "examples" }, guide.endings.map(example))),
    game.options?.length && part("Options in this game", h("ul", { class: "legend" }, game.options.map(option))),
  );
}

$("rules").onclick = () => change({ dialog: { name: "rules" }, guide: session.guide?.goal ? session.guide : null });
watchDialog("rules", showRules, () => [session.guide]);
task(
  () => session.dialog?.name === "rules" && !session.guide && [session.root],
  async (signal) => change({ guide: await ask("guide", { start: session.game.start }, signal) }),
  (problem) => change({ guide: { problem } }),
);
