// The coach's card: a hint, the answer to a question, the tutor's offer to take back a blunder, or an exercise.

import { search, task } from "../core/api.js";
import { $, button, h, patch } from "../core/dom.js";
import { sentence } from "../core/format.js";
import { address, attempted, change, decisionIsOver, decisionStart, goTo, isEngine, playerToAct } from "../core/session.js";
import { notify, session, watch } from "../core/session.js";
import { CHANCE } from "../core/tree.js";
import { reasonsFor } from "./analysis.js";
import { revealBoard } from "./board.js";
import { exerciseCard } from "./exercise.js";
import { undo } from "./undo.js";

/** Whether the user has just made a decision that the tutor is to look at. */
function tutorLooks() {
  const { settings, visit, cursor, view, waived } = session;
  if (!settings.match?.tutor || settings.exercise || visit.cause !== "play" || waived) return false;
  return decisionIsOver() && !isEngine(cursor.step.owner) && !view.winners.includes(cursor.step.owner);
}

/** The match waits for the tutor's opinion, and after a blunder for the user's answer. */
export const tutorHolds = () => tutorLooks() && (!session.answer || session.answer.mark === "blunder");

/** The end of the latest decision before the cursor. */
const lastDecision = () => session.cursor.path().findLast((node) => node.step && node.step.actor !== CHANCE);

function request() {
  const { exercise } = session.settings;
  if (session.question === "threat") return ["threat", address()];
  const start = exercise ? session.root.find(exercise.at) : decisionStart(lastDecision());
  const decision = { ...address(start), turn: lastDecision().tokens().slice(start.tokens().length) };
  if (!exercise) return ["judge", { ...decision, effort: session.question ? null : "quick" }];
  const { kind, solution, played } = exercise;
  return ["attempt", { ...decision, solution, played, info: kind === "puzzle" ? session.game.info : null }];
}

async function consult(signal) {
  for await (const answer of search(...request(), signal)) change({ answer });
}

function takeBack() {
  const path = session.cursor.path();
  undo(path[path.indexOf(decisionStart(session.cursor)) + 1]);
}

/** Plays steps as a variation, from the node that is so many steps into the line of another. */
export function showSteps(node, from, steps) {
  goTo(node.path()[from].follow(steps));
  change({ dialog: null });
  revealBoard();
}

function tutorCard({ fault }) {
  const buttons = [
    button("Take it back", takeBack, { id: "take-back", class: "primary" }),
    button("Play on", () => change({ waived: true }), { id: "play-on" }),
  ];
  return { title: "That is a blunder", tone: "blunder", text: fault, buttons };
}

function questionCard() {
  const { question, answer } = session;
  const close = button("Close", () => change({ question: null, answer: null }));
  if (!answer) return { title: question === "threat" ? "Looking for a threat…" : "Weighing that turn…", buttons: [close] };
  const better = answer.mark && button("Show the better turn", () => showSteps(lastDecision(), answer.from, answer.better));
  return { title: answer.text, tone: answer.mark, text: answer.why, buttons: [better, close] };
}

function hintCard() {
  const [best] = session.analysis?.lines ?? [];
  if (!best) return { title: session.search?.problem ?? "Looking for a good turn…" };
  const words = best.phrases.filter(({ length }) => length <= best.turn).map(({ words }) => words);
  return { title: sentence(`Hint: ${words.join("; ")}`), text: reasonsFor(best) };
}

function card() {
  const { answer, question, hinted, seeking, settings } = session;
  if (answer?.problem && !settings.exercise) return { title: "The coach has failed", tone: "problem", text: answer.problem };
  if (seeking || settings.exercise) return exerciseCard();
  if (tutorHolds()) return answer ? tutorCard(answer) : { title: "The tutor is looking at your turn…" };
  return question ? questionCard() : hinted && hintCard();
}

function showCoach() {
  const { view } = session;
  if (!view) return;
  const { title, tone, text, buttons } = card() || {};
  $("coach").hidden = !title;
  patch($("coach"), h("h2", { class: tone }, title), text && h("p", {}, text), buttons && h("div", { class: "row" }, buttons));
  $("threat").disabled = !playerToAct() || tutorHolds();
  $("weigh").disabled = !lastDecision() || tutorHolds();
}

$("threat").onclick = () => change({ question: "threat", answer: null });
$("weigh").onclick = () => change({ question: "turn", answer: null });
watch(showCoach);
// On a phone the card may lie below the fold.
watch(
  () => session.answer && !$("coach").hidden && $("coach").scrollIntoView({ block: "nearest" }),
  () => [session.answer],
);
task(
  () => !session.answer && (session.question || tutorLooks() || attempted()) && [session.visit, session.question],
  consult,
  (problem) => (change({ answer: { problem } }), tutorLooks() && notify(`The tutor has failed: ${problem}`)),
);
