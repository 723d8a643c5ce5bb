// Draws a scene, with layers over it, and tells which cell the pointer is on.

import { $, shape, svg } from "./dom.js";
import { on, session } from "./session.js";

const REACH = 0.75; // A click between cells counts for the nearest one within this distance.

const layers = Object.fromEntries(
  ["scene", "steps", "arrows", "ghost", "cells"].map((name) => [name, svg("g", { id: `layer-${name}` })]),
);
const turning = svg("g", {}, ...Object.values(layers));
let shown = null;
let cells = new Map();

$("board").append(turning);
on("settings", turn);

/** Shows a scene, or for a game without one its text diagram. */
export function showBoard({ scene, diagram = null }) {
  $("diagram").hidden = scene !== null;
  $("diagram").textContent = diagram;
  $("board").toggleAttribute("hidden", !scene);
  const [width, height] = scene?.size ?? [4, 3];
  const [first, second] = scene?.colors ?? ["#fbf7ee", "#35312c"];
  const style = { "--aspect": width / height, "--columns": scene ? width : 5, "--first": first, "--second": second };
  for (const [name, value] of Object.entries(style)) document.body.style.setProperty(name, value);
  $("board").setAttribute("viewBox", `0 0 ${width} ${height}`);
  setLayer("scene", scene ? [shape(scene.shape)] : []);
  // The cells stay if they can: a click is lost when its target is replaced between press and release.
  if (JSON.stringify(scene?.cells) !== JSON.stringify(shown?.cells)) {
    cells = new Map(scene?.cells.map(([name, center, corners]) => [name, { center, corners }]));
    setLayer("cells", [...cells.keys()].map((name) => outline(name, { "data-cell": name })));
  }
  shown = scene;
  turn();
}

function turn() {
  const flipped = Boolean(shown?.turnable && session.settings.flipped);
  $("stage").classList.toggle("flipped", flipped);
  $("flip").disabled = !shown?.turnable;
  turning.setAttribute("transform", flipped ? `rotate(180 ${shown.size[0] / 2} ${shown.size[1] / 2})` : "");
}

export function setLayer(name, elements) {
  layers[name].replaceChildren(...elements);
}

export function outline(name, attributes) {
  return svg("polygon", { points: cells.get(name).corners.join(" "), ...attributes });
}

/** Elements that were drawn around the origin, on a cell. */
export function onCell(name, ...elements) {
  return svg("g", { transform: `translate(${cells.get(name).center.join(" ")})` }, ...elements);
}

export function cellAt(event) {
  if (event.target.dataset.cell) return event.target.dataset.cell;
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(turning.getScreenCTM().inverse());
  let [nearest, least] = [null, REACH];
  for (const [name, { center }] of cells) {
    const distance = Math.hypot(center[0] - x, center[1] - y);
    if (distance < least) [nearest, least] = [name, distance];
  }
  return nearest;
}

/** Where a cell is on the screen. */
export function boundsOf(name) {
  return [...layers.cells.children].find((cell) => cell.dataset.cell === name).getBoundingClientRect();
}
