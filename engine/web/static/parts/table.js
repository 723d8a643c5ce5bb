// What surrounds the board: who is to act and how, buttons for steps that have no cells, and the game's notes.

import { $, button, h, icon, patch, playerDot } from "../core/dom.js";
import { capitalized, percent, sentence } from "../core/format.js";
import { attempted, configure, engineToAct, entryOf, humanToAct, isEngine } from "../core/session.js";
import { play, playerToAct, session, watch } from "../core/session.js";
import { CHANCE, Node } from "../core/tree.js";
import { adviceFor } from "./analysis.js";
import { tutorHolds } from "./coach.js";
import { isThinking, roll } from "./match.js";

/** Whether the main line is the one that the file's result is about. */
const isAsRecorded = () => session.root.end().tokens().join(" ") === (session.game.recorded ?? null);

/** How a tournament ended the game at the cursor, where the rules had not. */
const verdict = () => session.cursor === session.root.end() && isAsRecorded() && session.game.verdict;

function headline() {
  const { view, game, settings } = session;
  const humans = [...game.players.keys()].filter((player) => !isEngine(player));
  const you = settings.match && !settings.exercise && humans.length === 1 ? humans[0] : null;
  if (verdict()) return verdict().status;
  if (view.winners.length && you !== null && game.players.length > 1) {
    return view.winners.includes(you) ? "You win" : `You lose. ${view.status}`;
  }
  if (tutorHolds()) return session.answer ? "Take it back, or play on?" : "The tutor is thinking…";
  if (engineToAct() && isThinking()) return `${capitalized(game.players[view.owner])} is thinking…`;
  return playerToAct() && view.owner === you ? "Your move" : view.status;
}

function stepButton(step) {
  const { advised, value } = adviceFor(step.token);
  const figure = step.probability === null ? value : percent(step.probability);
  const label = [icon(step.icon), step.label || capitalized(step.words), figure && h("small", {}, figure)];
  return button(label, () => play(step.token), { class: advised && "advised", title: step.token, "data-token": step.token });
}

function showPrompt() {
  const { view, failure, refusal, settings } = session;
  document.querySelector("main").ariaBusy = String(!view && !failure);
  if (failure) {
    patch($("status"), h("b", {}, "This position cannot be shown"), h("span", { class: "problem" }, failure));
    patch($("actions"));
  }
  if (!view || settings.editing) return;
  const prompt = humanToAct() ? view.prompt : engineToAct() || attempted() ? "" : view.note;
  const text = refusal?.text ?? (verdict() ? verdict().note : prompt);
  const note = h("span", { class: refusal?.text && "problem" }, text && sentence(text));
  patch($("status"), h("b", {}, playerToAct() && !verdict() && playerDot(view.owner), headline()), note);
  const atRandom = button("At random", roll, { id: "roll", class: "primary", title: "Leave it to chance (Space)" });
  const steps = view.steps.filter((step) => !step.cells.length);
  patch($("actions"), humanToAct() && [view.actor === CHANCE && atRandom, steps.map(stepButton)]);
}

function showAbout() {
  const { name, goal, details, warnings, options = [], chance, source, results = [] } = session.game;
  const { title, summary } = entryOf(name) ?? { title: capitalized(name) };
  document.title = `${title} · Trellis`;
  patch($("game-name"), title);
  patch($("summary"), goal ? sentence(goal) : summary);
  patch($("source"), source?.number && `Game ${source.number} of ${source.name}`);
  patch($("warnings"), warnings.map((text) => h("p", {}, text)));
  const entry = ([key, text, title]) => [h("dt", { title }, key), h("dd", { title }, text)];
  const holds = ([key]) => !results.includes(key) || isAsRecorded();
  patch($("options"), options.map(entry));
  patch($("details"), session.settings.exercise ? [] : details.filter(holds).map(entry));
  $("chance-option").hidden = !(chance ?? session.root.all().some((node) => node.step?.actor === CHANCE));
  $("auto-roll").checked = session.settings.autoRoll;
}

$("auto-roll").onchange = ({ target }) => configure({ autoRoll: target.checked });
watch(showPrompt);
watch(showAbout, () => [session.game, session.settings, Node.edition]);
