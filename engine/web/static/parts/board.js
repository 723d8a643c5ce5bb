// Draws the scene and its panels, and tells where the cells are.

import { $, h, icon, patch, playerDot, shape } from "../core/dom.js";
import { configure, session, watch } from "../core/session.js";

const REACH = 0.75; // A click between cells counts for the nearest one within this distance.
const MOST_PLAYERS = 6;

let cells = new Map(); // Of the scene that is drawn

/** Until the next position arrives there is none, and the last one stays on the screen. */
const shown = () => (session.settings.editing ? session.draft : (session.preview ?? session.view));

export const isTurned = () => $("stage").classList.contains("flipped");

export const outline = (name, attributes) => h("polygon", { points: cells.get(name)?.corners.join(" "), ...attributes });

/** Elements that were drawn around the origin, on a cell. */
export const onCell = (name, ...parts) =>
  cells.has(name) && h("g", { transform: `translate(${cells.get(name).center.join(" ")})` }, parts);

export function cellAt({ clientX, clientY }) {
  const hit = document.elementFromPoint(clientX, clientY)?.dataset.cell; // A touch keeps its first target.
  if (hit) return hit;
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform($("layers").getScreenCTM().inverse());
  return nearest(([across, down]) => Math.hypot(across - x, down - y), REACH);
}

/** The next cell in a direction on the screen; from none, the one in the middle. */
export function cellBeside(name, [right, down]) {
  const { width, height } = $("board").viewBox.baseVal;
  if (!cells.has(name)) return nearest(([x, y]) => Math.hypot(x - width / 2, y - height / 2));
  const [fromX, fromY] = cells.get(name).center;
  const distance = ([x, y]) => {
    const ahead = ((x - fromX) * right + (y - fromY) * down) * (isTurned() ? -1 : 1);
    const aside = (x - fromX) * down - (y - fromY) * right;
    return ahead > 0.1 ? ahead + 3 * Math.abs(aside) + aside / 100 : Infinity;
  };
  return nearest(distance) ?? name;
}

function nearest(distanceTo, least = Infinity) {
  let found = null;
  for (const [name, { center }] of cells) {
    const distance = distanceTo(center);
    if (distance < least) [found, least] = [name, distance];
  }
  return found;
}

/** Where a cell is on the screen. */
export const boundsOf = (name) => $("layer-cells").children[[...cells.keys()].indexOf(name)].getBoundingClientRect();

/** On a phone, what was tapped may lie far below the board. */
export const revealBoard = () => $("stage").scrollIntoView({ block: "nearest" });

function panel([title, items, player]) {
  const entries = items.map(([figure, text, meaning]) => h("li", { title: meaning }, icon(figure), text));
  return h("section", { class: "card panel" }, h("h2", {}, player !== null && playerDot(player), title), h("ul", {}, entries));
}

function showScene() {
  if (!shown()) return;
  const { scene, diagram = "" } = shown();
  const [width, height] = scene?.size ?? [4, 3];
  const { style } = document.body;
  style.setProperty("--aspect", width / height);
  style.setProperty("--columns", scene ? width : 5);
  for (let player = 0; player < MOST_PLAYERS; player++) style.setProperty(`--player-${player}`, scene?.colors[player] ?? "");
  $("diagram").hidden = Boolean(scene);
  patch($("diagram"), diagram);
  $("board").toggleAttribute("hidden", !scene);
  $("board").setAttribute("viewBox", `0 0 ${width} ${height}`);
  cells = new Map(scene?.cells.map(([name, center, corners]) => [name, { center, corners }]));
  patch($("layer-scene"), scene && shape(scene.shape));
  patch($("layer-cells"), [...cells.keys()].map((name) => outline(name, { "data-cell": name })));
  patch($("panels"), scene?.panels.map(panel));

  const flipped = Boolean(scene?.turnable && session.settings.flipped);
  $("stage").classList.toggle("flipped", flipped);
  $("layers").setAttribute("transform", flipped ? `rotate(180 ${width / 2} ${height / 2})` : "");
  $("flip").disabled = !scene?.turnable;
}

watch(showScene, () => [shown(), session.settings.flipped]);
watch(() => {
  $("stage").classList.toggle("previewing", Boolean(session.preview));
  $("stage").classList.toggle("stale", !session.view && Boolean(session.offline || session.failure));
});
$("flip").onclick = () => configure({ flipped: !session.settings.flipped });
