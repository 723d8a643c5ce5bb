// Live analysis: the bar, the top turns with their arrows, values and reasons, and a look ahead along a line.

import { ask, pause, search, task } from "../core/api.js";
import { $, button, classes, h, patch, playerDot, shape } from "../core/dom.js";
import { capitalized, compact, percent } from "../core/format.js";
import { address, advance, change, configure, humanToAct, session, showsAnalysis } from "../core/session.js";
import { valueFor, watch } from "../core/session.js";
import { CHANCE, NOBODY } from "../core/tree.js";
import { onCell, revealBoard } from "./board.js";

const HINT_SECONDS = 1;
const SETTLE = { search: 120, reasons: 400 }; // Milliseconds without a change before either is asked for
const RIVAL_GAP = 0.1; // A turn that is worse than the best by more than this gets no arrow.
const NO_REASON = "No tactical reason was found: this choice rests on the search.";
const ENGINES = { mcts: "MCTS", alphabeta: "alpha-beta", proof: "proof search", table: "solved table" };

/** An estimate for one player: a share of the win, or points. */
export function figure(estimate, player = session.view.owner) {
  const value = valueFor(player, estimate);
  return session.game.points ? value.toLocaleString("en", { maximumSignificantDigits: 3 }) : percent(value, estimate.exact);
}

const turnOf = (line) => line.steps.slice(0, Math.max(line.turn, 1));
const keyOf = (line) => turnOf(line).map((step) => step.token).join(" ");
const bestLine = () => session.analysis?.lines[0];

/** The lines to show. The one under the pointer keeps its place and its turn, so that a click plays what was seen. */
function shownLines() {
  const { analysis, pointed } = session;
  const lines = (showsAnalysis() && analysis?.lines) || [];
  if (!pointed || !lines.length) return lines;
  const newer = lines.find((line) => keyOf(line) === keyOf(pointed.line));
  const { steps, phrases } = pointed.line;
  const others = lines.filter((line) => line !== newer).slice(0, lines.length - 1);
  others.splice(pointed.rank, 0, pointed.length ? { ...(newer ?? pointed.line), steps, phrases } : (newer ?? pointed.line));
  return others;
}

/** What the engine says of a step that is made with a button. */
export function adviceFor(token) {
  const begins = (line) => line?.turn > 0 && line.steps[0].token === token;
  const line = shownLines().find(begins);
  return { advised: (showsAnalysis() || session.hinted) && begins(bestLine()), value: line && figure(line) };
}

/** Plays the first step of the best line. */
export const playBest = () => bestLine() && humanToAct() && advance(bestLine().steps.slice(0, 1));

// ---- On the board

function valueLabel(line, rank) {
  const text = figure(line);
  const width = 14 + 17 * text.length;
  const scale = Math.min(Math.max(...(session.view?.scene?.size ?? [1])) / 1100, 0.016); // Alike on boards of any size
  const top = 0.4 / scale - 20;
  const plate = h("rect", { x: -width / 2, y: top, width, height: 33, rx: 9 });
  const label = h("g", { class: "upright" }, plate, h("text", { y: top + 26 }, text));
  return onCell(line.cell, h("g", { class: classes("worth", rank ? "rival" : "best"), transform: `scale(${scale})` }, label));
}

// The best turn is shown whole; its rivals, which would clutter the board, only by their first steps.
function showArrows() {
  const { pointed, hinted, view, answer } = session;
  const arrow = (kind, marks) => h("g", { class: kind }, shape(marks));
  const [best, ...others] = showsAnalysis() ? (session.analysis?.lines ?? []) : hinted && bestLine() ? [bestLine()] : [];
  if (answer?.marks) return patch($("layer-arrows"), arrow("threat", answer.marks));
  if (!best) return patch($("layer-arrows"));
  const isClose = (line) => session.game.points || valueFor(view.owner, best) - valueFor(view.owner, line) < RIVAL_GAP;
  const rivals = pointed ? [] : others.filter(isClose).map((line) => arrow("rival", line.firstMark));
  const lines = pointed ? [pointed.line] : [best, ...others];
  const labels = lines.map((line, rank) => lines.findIndex(({ cell }) => cell === line.cell) === rank && valueLabel(line, rank));
  patch($("layer-arrows"), rivals.reverse(), arrow("best", lines[0].marks), showsAnalysis() && labels.reverse());
}

function showBar(estimate) {
  const { players, points } = session.game;
  $("bar").classList.toggle("idle", !showsAnalysis() || Boolean(points));
  if (!estimate || points) return;
  const part = (_, player) => h("div", { class: `player-${player}`, style: { "--value": valueFor(player, estimate) } });
  patch($("bar"), players.map(part));
  $("bar").ariaValueNow = Math.round(100 * estimate.value);
  $("bar").title = players.map((name, player) => `${capitalized(name)}: ${figure(estimate, player)}`).join(", ");
}

// ---- Beside it

function effort() {
  const { view, analysis, search, game, offline } = session;
  if (!showsAnalysis()) return "Analysis is off";
  if (search?.problem) return "The search has failed";
  if (view.actor === NOBODY) return view.status;
  if (!analysis) return offline ? "Waiting for the server" : "Searching…";
  const work = analysis.exact ? "exact" : `depth ${analysis.depth}, ${compact(analysis.nodes)} nodes`;
  return `for ${game.players[view.owner]} · ${ENGINES[analysis.engine] ?? analysis.engine}\n${work}`;
}

function lineRow(line, rank) {
  const turn = turnOf(line).length;
  const follow = (length) => (advance(line.steps.slice(0, length)), revealBoard());
  const point = (length) => (event) => event.pointerType !== "touch" && change({ pointed: { line, rank, length } });
  const phrase = ({ words, length }, index) => {
    const { owner, actor } = line.steps[length - 1];
    const begins = index > 0 && owner !== line.steps[line.phrases[index - 1].length - 1].owner;
    const attributes = {
      class: classes("step", length <= turn && "turn", actor === CHANCE && "chance"),
      title: line.steps[length - 1].token,
      onclick: (event) => (event.stopPropagation(), follow(Math.max(length, turn))),
      onpointerenter: point(length > turn ? length : 0),
    };
    const [first] = words.split(" ", 1);
    const marked = [h("span", { class: "unbroken" }, playerDot(owner), first), words.slice(first.length)];
    return h("span", attributes, begins ? marked : words);
  };
  const ending = line.endsIn && `${valueFor(session.view.owner, line) > 0 ? "wins" : "loses"} in ${line.endsIn}`;
  const content = [h("b", {}, (!session.game.points && ending) || figure(line)), h("span", { class: "line" }, line.phrases.map(phrase))];
  const leave = () => change({ pointed: null });
  const attributes = { onpointerenter: point(0), onfocus: point(0), onpointerleave: leave, onblur: leave };
  return h("li", {}, button(content, () => follow(turn), attributes));
}

/** The line whose reasons are wanted. */
const lineInQuestion = () => (showsAnalysis() || session.hinted) && (session.pointed?.line ?? bestLine());

export function reasonsFor(line) {
  return line && session.reasons?.turn === keyOf(line) ? session.reasons.why || NO_REASON : "";
}

function showEngine() {
  const { view, analysis, search, cursor, game, settings } = session;
  const estimate = showsAnalysis() && (analysis ?? cursor.estimate);
  $("analysing").checked = settings.analysing;
  $("engine").classList.toggle("off", !showsAnalysis());
  $("engine").classList.toggle("searching", Boolean(search?.running) && !session.offline);
  $("deeper").hidden = !showsAnalysis() || !search || search.running || Boolean(analysis?.exact);
  patch($("lines"), shownLines().map(lineRow));
  patch($("reasons"), search?.problem ? h("span", { class: "problem" }, search.problem) : reasonsFor(lineInQuestion()));
  showBar(estimate);
  if (!view) return;
  patch($("value"), estimate && [playerDot(view.owner), figure(estimate)]);
  $("value").title = `The expected ${game.points ? "points" : "share of the win"} of ${game.players[view.owner]}`;
  patch($("effort"), effort());
}

// ---- Requests

async function analyze(signal) {
  await pause(SETTLE.search, signal);
  change({ search: { running: true } });
  for await (const analysis of search("analyze", { ...address(), time: showsAnalysis() ? null : HINT_SECONDS }, signal)) {
    session.cursor.learn(analysis);
    change({ analysis });
  }
  change({ search: { running: false } });
}

async function explain(signal) {
  const turn = keyOf(lineInQuestion());
  await pause(SETTLE.reasons, signal);
  for await (const { why } of search("reasons", { ...address(), turn, best: keyOf(bestLine()) }, signal)) change({ reasons: { turn, why } });
}

const previewed = () => session.pointed?.line.steps.slice(0, session.pointed.length).map((step) => step.token) ?? [];

async function preview(signal) {
  const { start, moves } = address();
  change({ preview: previewed().length ? await ask("view", { start, moves: [...moves, ...previewed()] }, signal) : null });
}

let rounds = 0; // How often the user has asked for more

$("analysing").onchange = ({ target }) => (configure({ analysing: target.checked }), change({ search: null, pointed: null }));
$("deeper").onclick = () => (rounds++, change());
watch(showEngine);
watch(showArrows, () => [session.analysis, session.pointed, session.hinted, session.answer, showsAnalysis()]);
task(() => [previewed().join(" ")], preview);
task(() => lineInQuestion()?.turn > 0 && [session.view, keyOf(lineInQuestion())], explain);
task(
  () => session.view && session.view.actor !== NOBODY && (showsAnalysis() || session.hinted) && [session.view, showsAnalysis(), rounds],
  analyze,
  (problem) => change({ search: { running: false, problem } }),
);
