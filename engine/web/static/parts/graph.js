// The graph of the players' expected returns along the current line. Short searches fill its gaps.

import { pause, search, task } from "../core/api.js";
import { $, h, patch } from "../core/dom.js";
import { capitalized, GLYPHS } from "../core/format.js";
import { address, change, goTo, notify, session, showsAnalysis, valueFor, watch } from "../core/session.js";
import { figure } from "./analysis.js";

const [WIDTH, HEIGHT] = [400, 72];
const SHORTEST = 12; // A shorter game does not stretch across the whole graph.
const SETTLE = 500; // Milliseconds without a step before the gaps are filled

const currentLine = () => session.cursor.end().path();
const spacing = (line) => WIDTH / Math.max(line.length - 1, SHORTEST);

function errorMark(mark, [x, y]) {
  const inside = (value, extent) => Math.max(7, Math.min(value, extent - 7));
  const transform = `translate(${inside(x, WIDTH)} ${inside(y, HEIGHT)})`;
  return h("g", { class: mark, transform }, h("circle", { r: 6.5 }), h("text", { y: 3 }, GLYPHS[mark]));
}

/** A duel is one curve between two colours. Otherwise each player has a curve. */
function showGraph() {
  const { game, settings, cursor } = session;
  const line = currentLine();
  const step = spacing(line);
  const known = settings.analysing || settings.report ? [...line.keys()].filter((index) => line[index].estimate) : [];
  const values = game.players.map((_, player) => known.map((index) => valueFor(player, line[index].estimate)));
  const [low, high] = [Math.min, Math.max].map((bound, usual) => values.flat().reduce((one, other) => bound(one, other), usual));
  const curves = values.map((own) => own.map((value, at) => [known[at] * step, (HEIGHT * (high - value)) / (high - low)]));
  const duel = game.players.length === 2 && !game.points;
  const [first] = curves;
  const area = (player, edge) => {
    const points = first.length ? [[first[0][0], edge], ...first, [first.at(-1)[0], edge]] : [];
    return h("polygon", { class: `player-${player}`, points: points.join(" ") });
  };
  const curve = (points, player) => [
    h("polyline", { points: points.join(" ") }),
    !duel && h("polyline", { class: `player-${player}`, points: points.join(" ") }),
  ];
  // A mark stands where the cost of its error shows: at the first estimate after it.
  const errors = line.map((node, index) => {
    const point = node.remark && curves[duel ? 0 : node.step.owner].find(([x]) => x >= index * step);
    return point && errorMark(node.remark.mark, point);
  });
  patch(
    $("curves"),
    duel && [area(0, HEIGHT), area(1, 0), h("path", { class: "even", d: `M0 ${HEIGHT / 2}H${WIDTH}` })],
    (duel ? [first] : curves).map(curve),
    h("path", { class: "now", d: `M${line.indexOf(cursor) * step} 0V${HEIGHT}` }),
    errors.filter(Boolean),
  );
  $("graph").classList.toggle("several", !duel);
}

function nodeAt(event) {
  const line = currentLine();
  const { left, width } = $("graph").getBoundingClientRect();
  return line[Math.round((((event.clientX - left) / width) * WIDTH) / spacing(line))] ?? line.at(-1);
}

function describe(event) {
  const { step, words, estimate } = nodeAt(event);
  const values = estimate ? session.game.players.map((name, player) => `${name} ${figure(estimate, player)}`) : [];
  patch($("graph-title"), [capitalized(words ?? step?.token ?? "start"), ...values].join(" · "));
}

async function fillGaps(signal) {
  await pause(SETTLE, signal);
  const line = currentLine();
  const steps = [...line.keys()].filter((index) => !line[index].estimate && line[index] !== session.cursor);
  if (!steps.length) return;
  for await (const estimate of search("estimates", { ...address(line.at(-1)), steps }, signal)) {
    line[estimate.step].learn(estimate);
    change();
  }
}

$("graph").onclick = (event) => goTo(nodeAt(event));
$("graph").onpointermove = describe;
watch(showGraph);
task(
  () => showsAnalysis() && session.view && [session.view],
  fillGaps,
  (problem) => session.notice || notify(problem), // The user did not ask for these searches, so other news comes first.
);
