// Live analysis: the win-chance bar, the top turns with their arrows, and a look ahead along a line.

import { ask, Search } from "./api.js";
import { setLayer, showBoard } from "./board.js";
import { $, capitalized, element, percent, playerDot, shape, svg } from "./dom.js";
import { humanToAct } from "./match.js";
import { address, advance, announce, configure, on, session } from "./session.js";
import { showPanels } from "./table.js";
import { CHANCE, NOBODY } from "./tree.js";

const HINT_SECONDS = 1;
const SETTLE = 120; // Milliseconds on a position before its search starts
const RIVAL_GAP = 0.1; // A turn that is worse than the best by more than this gets no arrow.
const ENGINES = { mcts: "MCTS", alphabeta: "alpha-beta", proof: "proof search", table: "solved table" };

const search = new Search();
const count = new Intl.NumberFormat("en", { notation: "compact" });
let latest = null;
let timer;
let previewing = null;

/** A value for the player whose turn it is. */
const forOwner = (value) => (session.view.owner === 0 ? value : 1 - value);

function showArrows(lines) {
  const arrows = lines.map((line, rank) => svg("g", { class: rank ? "rival" : "best" }, shape(line.marks)));
  setLayer("arrows", arrows.reverse());
}

// The best turn is shown whole; its rivals, which would clutter the board, only by their first steps.
function showTopArrows() {
  const [best, ...others] = latest?.lines ?? [];
  const rivals = others.filter((line) => Math.abs(line.value - best.value) < RIVAL_GAP);
  showArrows(best ? [best, ...rivals.map((line) => ({ marks: line.firstMark }))] : []);
}

function showValue() {
  const estimate = session.settings.analysing ? (latest ?? session.cursor.estimate) : null;
  $("bar").classList.toggle("idle", !session.settings.analysing);
  if (!estimate) return $("value").replaceChildren();
  const { owner } = session.view;
  $("bar").style.setProperty("--value", estimate.value);
  $("bar").ariaValueNow = Math.round(100 * estimate.value);
  $("bar").title = `${capitalized(session.game.players[0])}: ${percent(estimate.value, estimate.exact)}`;
  $("value").title = `The expected score of ${session.game.players[owner]}; a draw counts half`;
  $("value").replaceChildren(playerDot(owner), percent(forOwner(estimate.value), estimate.exact));
}

function showEffort() {
  const { view, game } = session;
  const work = latest.exact ? "exact" : `depth ${latest.depth}, ${count.format(latest.nodes)} nodes`;
  $("effort").textContent = `for ${game.players[view.owner]} · ${ENGINES[latest.engine] ?? latest.engine}\n${work}`;
}

async function preview(steps) {
  previewing = steps;
  const { start, moves } = address();
  const view = await ask("view", { start, moves: [...moves, ...steps.map((step) => step.token)] });
  if (previewing !== steps) return;
  $("stage").classList.add("previewing");
  showBoard(view);
  showPanels(view.scene);
}

function endPreview() {
  previewing = null;
  if (!$("stage").classList.contains("previewing")) return;
  $("stage").classList.remove("previewing");
  if (!session.view) return;
  showBoard(session.view);
  showPanels(session.view.scene);
}

function lineRow(line) {
  const follow = (length) => advance(line.steps.slice(0, length));
  const turn = Math.max(line.turn, 1);
  const tokens = line.steps.map((step, index) => {
    const properties = {
      className: index < turn ? "step turn" : "step",
      onclick: (event) => (event.stopPropagation(), follow(index + 1)),
      onpointerenter: () => (index < turn ? endPreview() : preview(line.steps.slice(0, index + 1))),
    };
    return element("span", properties, step.token);
  });
  const ending = line.endsIn && `${forOwner(line.value) > 0.5 ? "wins" : "loses"} in ${line.endsIn}`;
  const value = element("b", {}, ending || percent(forOwner(line.value), line.exact));
  const properties = { onclick: () => follow(turn), onpointerenter: () => showArrows([line]), onpointerleave: endPreview };
  return element("li", properties, value, element("span", { className: "line" }, ...tokens));
}

function showLines() {
  $("lines").replaceChildren(...(latest?.lines ?? []).map(lineRow));
  showTopArrows();
}

function receive(analysis) {
  latest = analysis;
  session.cursor.learn(analysis);
  showValue();
  showEffort();
  // Lines hold still under the mouse, so that a click plays what was seen.
  const held = $("lines").children.length && $("lines").matches(":hover") && matchMedia("(hover)").matches;
  if (!held) showLines();
  announce("estimates");
}

async function deepen() {
  $("deeper").hidden = true;
  $("engine").classList.add("searching");
  try {
    await search.run("analyze", address(), receive);
  } finally {
    $("engine").classList.toggle("searching", search.running);
    $("deeper").hidden = search.running || !latest || latest.exact;
  }
}

function reset() {
  search.stop();
  clearTimeout(timer);
  endPreview();
  latest = null;
  showLines();
  $("deeper").hidden = true;
  $("engine").classList.remove("searching");
}

function restart() {
  reset();
  const { view, settings } = session;
  $("analysing").checked = settings.analysing;
  $("engine").classList.toggle("off", !settings.analysing);
  if (!view) return;
  showValue();
  $("effort").textContent = !settings.analysing ? "Analysis is off" : view.actor === NOBODY ? view.status : "Searching…";
  if (settings.analysing && !settings.editing && view.actor !== NOBODY) timer = setTimeout(deepen, SETTLE);
}

/** Plays the first step of the best line. */
export function playBest() {
  if (latest?.lines.length && humanToAct()) advance(latest.lines[0].steps.slice(0, 1));
}

export function hint() {
  if (session.settings.analysing || !humanToAct() || session.view.actor === CHANCE) return;
  $("effort").textContent = "Searching…";
  search.run("analyze", { ...address(), time: HINT_SECONDS }, ({ lines: [best] }) => {
    if (!best) return;
    showArrows([best]);
    const turn = best.steps.slice(0, best.turn).map((step) => step.token);
    $("effort").textContent = `Hint: ${turn.join(" ")}`;
    for (const button of $("actions").children) button.classList.toggle("advised", button.dataset.token === turn[0]);
  });
}

export function setUpAnalysis() {
  $("analysing").onchange = (event) => configure({ analysing: event.target.checked });
  $("deeper").onclick = deepen;
  $("hint").onclick = hint;
  $("lines").onpointerleave = showLines;
  on("cursor", reset);
  on("view", restart);
  on("settings", (changes) => ("analysing" in changes || "editing" in changes) && restart());
}
