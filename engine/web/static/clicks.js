// Turns clicks and drags on the board into steps, and marks where a click would do something.

import { boundsOf, cellAt, onCell, outline, setLayer } from "./board.js";
import { $, element, icon, shape, svg } from "./dom.js";
import { humanToAct } from "./match.js";
import { on, play, session } from "./session.js";

let chosen = []; // The cells clicked so far
let pressed = null;

function accepts(step, index, cell) {
  if (index >= step.cells.length) return false;
  if (step.cells[index] === cell) return true;
  return (index === 0 && step.grips.includes(cell)) || (index === step.cells.length - 1 && step.also.includes(cell));
}

/** The legal steps that begin with these clicks. */
function matching(clicks) {
  if (!humanToAct()) return [];
  return session.view.steps.filter((step) => clicks.every((cell, index) => accepts(step, index, cell)));
}

function click(cell) {
  const hadMenu = !$("menu").hidden;
  const again = cell === chosen.at(-1);
  let clicks = [[...chosen, cell], [cell]].find((attempt) => matching(attempt).length) ?? [];
  if (again && clicks.length <= chosen.length) clicks = [];
  const steps = clicks.length ? matching(clicks) : [];
  // A click beside a menu means "no", even where a minor step would be legal.
  if (hadMenu && clicks.length === 1 && steps.every((step) => step.minor)) return choose([]);

  const complete = steps.filter((step) => step.cells.length === clicks.length);
  if (steps.length === 1 && complete.length === 1 && !(steps[0].minor && clicks.length === 1)) {
    return play(steps[0].token);
  }
  choose(clicks);
  if (complete.length) openMenu(cell, complete);
}

function choose(clicks) {
  chosen = clicks;
  $("menu").hidden = true;
  setLayer("ghost", []);
  const next = new Map();
  for (const step of matching(chosen)) {
    const cell = step.cells[chosen.length];
    if (cell === undefined || (step.minor && !chosen.length)) continue;
    if (!next.has(cell)) next.set(cell, []);
    next.get(cell).push(step);
  }
  const selected = chosen.map((cell) => outline(cell, { class: "selected" }));
  setLayer("steps", [...selected, ...[...next].map(([cell, steps]) => marker(cell, steps))]);
}

/** A ring round what can be picked up; a dot, or the steps' sign, where a click ends a step. */
function marker(cell, steps) {
  const ending = steps.filter((step) => step.cells.length === chosen.length + 1);
  if (!ending.length) return onCell(cell, svg("circle", { class: "movable", r: 0.46 }));
  const signs = [...new Set(ending.map((step) => step.sign))].sort();
  const dots = signs.map((sign, index) => {
    const place = `translate(${0.4 * index - 0.2 * (signs.length - 1)}) scale(.01)`;
    const label = svg("text", { class: "upright", y: 11 }, sign);
    return svg("g", { class: "target", transform: place }, svg("circle", { r: sign ? 20 : 13 }), label);
  });
  return onCell(cell, ...dots);
}

function showGhost(step) {
  setLayer("ghost", step?.icon ? [onCell(step.cells.at(-1), shape(step.icon))] : []);
}

function openMenu(cell, steps) {
  const menu = $("menu");
  const entries = steps.map((step) => {
    const preview = () => showGhost(step);
    const properties = { role: "menuitem", onclick: () => play(step.token), onpointerenter: preview, onfocus: preview };
    const entry = element("button", properties, icon(step.icon), step.label || step.token);
    entry.title = entry.dataset.token = step.token;
    return entry;
  });
  menu.replaceChildren(...entries);
  menu.style.setProperty("--across", Math.min(steps.length, steps.length > 9 ? 4 : 3));
  menu.hidden = false;

  const [target, frame] = [boundsOf(cell), $("frame").getBoundingClientRect()];
  const centered = target.left + target.width / 2 - menu.offsetWidth / 2;
  const left = Math.max(4, Math.min(centered, document.documentElement.clientWidth - menu.offsetWidth - 4));
  const above = target.top - menu.offsetHeight - 6;
  const below = target.bottom + 6;
  const fitsBelow = below + menu.offsetHeight <= Math.min(frame.bottom + 60, innerHeight);
  menu.style.left = `${left - frame.left}px`;
  menu.style.top = `${(fitsBelow || above < 0 ? below : above) - frame.top}px`;
}

function hover(event) {
  if (!$("menu").hidden || event.pointerType !== "mouse") return;
  const cell = cellAt(event);
  const steps = matching([...chosen, cell]).filter((step) => chosen.length || !step.minor);
  $("board").classList.toggle("pointing", steps.length > 0);
  showGhost(steps.length === 1 && steps[0].cells.length === chosen.length + 1 ? steps[0] : null);
}

export function setUpClicks() {
  const board = $("board");
  board.addEventListener("pointerdown", (event) => (pressed = event.button === 0 ? cellAt(event) : null));
  board.addEventListener("pointerup", (event) => {
    if (event.button !== 0 || !humanToAct()) return;
    const cell = cellAt(event);
    if (pressed !== cell && matching([pressed, cell]).length) chosen = [pressed];
    click(cell);
  });
  board.addEventListener("pointermove", hover);
  board.addEventListener("pointerleave", () => $("menu").hidden && showGhost(null));
  addEventListener("keydown", (event) => event.key === "Escape" && choose([]));
  for (const event of ["cursor", "view", "settings"]) on(event, () => choose([]));
}
