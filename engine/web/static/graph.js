// The graph of the first player's win chance along the current line. Short searches fill its gaps.

import { Search } from "./api.js";
import { $, capitalized, percent, svg } from "./dom.js";
import { GLYPHS } from "./moves.js";
import { address, announce, goTo, on, session } from "./session.js";

const [WIDTH, HEIGHT] = [400, 72];
const SHORTEST = 12; // A shorter game does not stretch across the whole graph.
const SETTLE = 500; // Milliseconds without a step before the gaps are filled

const search = new Search();
let timer;

const currentLine = () => session.cursor.end().path();
const spacing = (line) => WIDTH / Math.max(line.length - 1, SHORTEST);

function showGraph() {
  const line = currentLine();
  const { analysing, report } = session.settings;
  const known = line.map((node, index) => ({ node, x: index * spacing(line) })).filter(({ node }) => node.estimate);
  const points = analysing || report ? known.map((at) => ({ ...at, y: HEIGHT * (1 - at.node.estimate.value) })) : [];
  const curve = points.map(({ x, y }) => `${x},${y}`).join(" ");
  const area = (edge) => (points.length ? `${points[0].x},${edge} ${curve} ${points.at(-1).x},${edge}` : "");
  // A mark stands where the cost of its error shows: at the first estimate after it.
  const errors = line.flatMap(({ remark }, index) => {
    const point = remark && points.find(({ x }) => x >= index * spacing(line));
    return point ? [errorMark(remark.mark, point.x, point.y)] : [];
  });
  const now = line.indexOf(session.cursor) * spacing(line);
  $("graph").replaceChildren(
    svg("polygon", { class: "first", points: area(HEIGHT) }),
    svg("polygon", { class: "second", points: area(0) }),
    svg("polyline", { points: curve }),
    svg("path", { class: "even", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    svg("path", { class: "now", d: `M${now} 0V${HEIGHT}` }),
    ...errors,
    svg("title"),
  );
}

function errorMark(mark, x, y) {
  const inside = (value, extent) => Math.max(7, Math.min(value, extent - 7));
  const parts = [svg("circle", { r: 6.5 }), svg("text", { y: 3 }, GLYPHS[mark])];
  return svg("g", { class: mark, transform: `translate(${inside(x, WIDTH)} ${inside(y, HEIGHT)})` }, ...parts);
}

function nodeAt(event) {
  const line = currentLine();
  const { left, width } = $("graph").getBoundingClientRect();
  return line[Math.round((((event.clientX - left) / width) * WIDTH) / spacing(line))] ?? line.at(-1);
}

function describe(event) {
  const { step, estimate } = nodeAt(event);
  const value = estimate && `${capitalized(session.game.players[0])} ${percent(estimate.value, estimate.exact)}`;
  $("graph").lastChild.textContent = [step?.token ?? "Start", value].filter(Boolean).join(" · ");
}

async function fillGaps() {
  const line = currentLine();
  const steps = [...line.keys()].filter((index) => !line[index].estimate && line[index] !== session.cursor);
  if (!steps.length || search.running) return;
  const finished = await search.run("estimates", { ...address(line.at(-1)), steps }, (estimate) => {
    line[estimate.step].learn(estimate);
    announce("estimates");
  });
  if (finished && steps.every((index) => line[index].estimate)) schedule();
}

function schedule() {
  clearTimeout(timer);
  if (session.settings.analysing && !session.settings.editing) timer = setTimeout(fillGaps, SETTLE);
  else search.stop();
}

export function setUpGraph() {
  $("graph").onclick = (event) => goTo(nodeAt(event));
  $("graph").onpointermove = describe;
  on("game", () => search.stop());
  for (const event of ["view", "settings"]) on(event, schedule);
  for (const event of ["view", "settings", "estimates"]) on(event, showGraph);
}
