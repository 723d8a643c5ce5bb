// The review of the main line: marks on its turns, each player's errors and luck, and the costliest mistakes in pictures.

import { ask, search, task } from "../core/api.js";
import { $, button, h, patch, picture } from "../core/dom.js";
import { capitalized, sentence } from "../core/format.js";
import { address, change, configure, notify, session, watch } from "../core/session.js";
import { Node } from "../core/tree.js";
import { showSteps } from "./coach.js";
import { learnFrom } from "./exercise.js";
import { changeDialog, watchDialog } from "./notices.js";

const AT_ONCE = 3; // Mistakes that are shown at first, and added by each request for more

/** The report, unless steps that it covers have since left the main line. */
function currentReport() {
  const { report } = session.settings;
  const tokens = session.root.end().tokens();
  return report?.tokens?.every((token, index) => token === tokens[index]) ? report : null;
}

/** The marked steps of the main line. */
export const mistakes = () => session.root.end().path().filter((node) => node.remark);

const costliest = () => mistakes().sort((one, other) => (other.remark.loss ?? 0) - (one.remark.loss ?? 0));
const shownMistakes = () => (session.dialog?.name === "review" ? costliest().slice(0, session.dialog.shown) : []);

async function review(signal) {
  const { end, effort } = session.reviewing;
  const line = end.path();
  for await (const { fraction, report, estimates, remarks } of search("review", { ...address(end), effort }, signal)) {
    for (const estimate of estimates) line[estimate.step].learn(estimate);
    // An earlier review's remarks stay until this one has passed them.
    const reviewed = line.slice(0, estimates.at(-1).step + 1);
    reviewed.forEach((node, step) => node.annotate({ remark: remarks.find((remark) => remark.step === step) ?? null }));
    change({ reviewing: { end, effort, fraction } });
    configure({ report: { ...report, effort, tokens: reviewed.at(-1).tokens() } });
  }
  change({ reviewing: null });
}

const start = (effort) => change({ reviewing: { end: session.root.end(), effort, fraction: 0 } });

function open() {
  const whole = currentReport()?.tokens.length === session.root.end().tokens().length;
  if (!whole && !session.reviewing) start(session.server.effort);
  change({ dialog: { name: "review", shown: AT_ONCE } });
}

// ---- The played and the better turn, side by side

function turnsOf(node) {
  const { from, better, played } = node.remark;
  const turns = [played?.tokens ?? node.tokens().slice(from), better.map((step) => step.token)];
  return { ...address(node.path()[from]), turns };
}

const keyOf = (node) => JSON.stringify(turnsOf(node));
const nextToDraw = () => shownMistakes().find((node) => !session.comparisons[keyOf(node)]);

async function draw(signal) {
  const node = nextToDraw();
  const key = keyOf(node);
  const drawn = await ask("compare", turnsOf(node), signal);
  change({ comparisons: { ...session.comparisons, [key]: drawn } });
}

function mistakeCard(node) {
  const { mark, text, why, from, better, number, refutation } = node.remark;
  const { size, board, turns } = session.comparisons[keyOf(node)] ?? {};
  const side = (title, { words, marks }, steps) => {
    const content = [board && picture(size, words, board, marks), h("span", {}, h("b", {}, title), sentence(words))];
    return button(content, () => showSteps(node, from, steps), { class: title.toLowerCase(), title: "Show it on the board" });
  };
  const sides = turns && [side("Played", turns[0], turns[0].steps), side("Better", turns[1], better)];
  const punish = () => showSteps(node, from, refutation);
  return h(
    "article",
    {},
    h("h3", { class: mark }, number && `Turn ${number}: `, text),
    h("p", {}, why, " ", refutation?.length && button("Show how", punish, { class: "link" })),
    h("div", { class: "sides" }, sides),
  );
}

function showReview({ shown }) {
  const { reviewing, game, server } = session;
  const report = currentReport();
  const all = mistakes();
  const none = reviewing ? "No mistake so far." : "The review has found no mistake.";
  patch($("mistakes"), all.length ? shownMistakes().map(mistakeCard) : h("p", {}, none));
  $("more-mistakes").hidden = all.length <= shown;
  patch($("more-mistakes"), `Show more of the ${all.length}`);
  const lesson = (name, player) => {
    const count = all.filter((node) => node.step.owner === player).length;
    return count && button(`Learn from ${name}'s mistakes (${count})`, () => learnFrom(player), { class: "primary" });
  };
  patch($("lessons"), !reviewing && game.players.map(lesson));
  const row = (texts, index) => h("tr", {}, texts.map((text) => h(index ? "td" : "th", {}, capitalized(text))));
  patch($("totals"), report?.totals.map(row));
  patch($("explanation"), report?.explanation);
  const effort = (reviewing ?? report)?.effort ?? server.effort;
  patch($("review-effort"), server.efforts.map(([value, label]) => h("option", { value }, label)));
  $("review-effort").value = effort;
  patch($("review-again"), reviewing ? "Stop" : "Review again");
}

function showButton() {
  const { reviewing, root } = session;
  patch($("review"), reviewing || currentReport() ? "Open the review" : "Review the game");
  $("review").disabled = !root.children.length;
  for (const bar of document.querySelectorAll(".review-progress")) Object.assign(bar, { hidden: !reviewing, value: reviewing?.fraction ?? 0 });
}

$("review").onclick = open;
$("review-again").onclick = () => (session.reviewing ? change({ reviewing: null }) : start($("review-effort").value));
$("review-effort").onchange = ({ target }) => start(target.value);
$("more-mistakes").onclick = () => changeDialog({ shown: session.dialog.shown + AT_ONCE });
watchDialog("review", showReview, () => [Node.edition, session.reviewing, session.comparisons]);
watch(showButton, () => [Node.edition, session.reviewing, session.settings]);
task(() => nextToDraw() && [keyOf(nextToDraw())], draw);
task(
  () => session.reviewing && [session.reviewing.end, session.reviewing.effort],
  review,
  (problem) => (change({ reviewing: null }), notify(problem)),
);
