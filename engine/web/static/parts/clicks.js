// Turns presses and drags on the board into steps, marks where one would do something, and says why one did not.

import { ask, task } from "../core/api.js";
import { $, button, h, icon, patch, shape } from "../core/dom.js";
import { grouped } from "../core/format.js";
import { address, attempted, change, engineToAct, humanToAct, play, session, watch } from "../core/session.js";
import { boundsOf, onCell, outline } from "./board.js";
import { useBoard } from "./pointer.js";

const CROWD = 30; // More markers than this are drawn faintly.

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

const choose = (chosen, more) => change({ chosen, menu: null, ghost: null, refusal: null, ...more });

function refuse(cells) {
  let text = null; // The server knows the rules.
  if (attempted()) text = "this turn is complete";
  else if (engineToAct()) text = "it is the engine's turn";
  else if (!humanToAct()) text = "the game is over";
  choose([], { refusal: { cells, text } });
}

function press(cell) {
  const { chosen, menu, view } = session;
  if (!view) return;
  const clicks = [[...chosen, cell], [cell]].find((attempt) => matching(attempt).length) ?? [];
  if (!cell || (cell === chosen.at(-1) && clicks.length <= chosen.length)) return choose([]);
  if (!clicks.length) return menu ? choose([]) : refuse([...chosen, cell]);
  const steps = matching(clicks);
  // A click beside a menu means "no", even where a minor step would be legal.
  if (menu && clicks.length === 1 && steps.every((step) => step.minor)) return choose([]);

  const complete = steps.filter((step) => step.cells.length === clicks.length);
  if (steps.length === 1 && complete.length === 1 && !(steps[0].minor && clicks.length === 1)) play(steps[0].token);
  else choose(clicks, { menu: complete.length ? { cell, steps: complete } : null });
}

function drag(from, to) {
  if (!matching([from, to]).length) return refuse([from, to]);
  choose([from]);
  press(to);
}

function hover(cell) {
  const { chosen, menu } = session;
  if (menu) return;
  const steps = matching([...chosen, cell]).filter((step) => chosen.length || !step.minor);
  const ghost = steps.length === 1 && steps[0].cells.length === chosen.length + 1 ? steps[0] : null;
  $("board").classList.toggle("pointing", steps.length > 0);
  if (ghost !== session.ghost) change({ ghost });
}

/** A ring round what can be picked up; a dot, or the steps' sign, where a click ends a step. */
function marker(cell, steps) {
  const ending = steps.filter((step) => step.cells.length === session.chosen.length + 1);
  const picks = (step) => step.cells.length === 1 && !step.icon && !step.sign; // A dot would hide what is there.
  if (ending.every(picks)) return onCell(cell, h("circle", { class: "movable", r: 0.46 }));
  const signs = [...new Set(ending.map((step) => step.sign))].sort();
  const dots = signs.map((sign, index) => {
    const transform = `translate(${0.4 * index - 0.2 * (signs.length - 1)}) scale(.01)`;
    return h("g", { class: "target", transform }, h("circle", { r: sign ? 20 : 13 }), h("text", { class: "upright", y: 11 }, sign));
  });
  return onCell(cell, dots);
}

function showMarkers() {
  const { chosen } = session;
  const marked = matching(chosen).filter((step) => step.cells.length > chosen.length && (chosen.length || !step.minor));
  const next = grouped(marked, (step) => step.cells[chosen.length]);
  const selected = chosen.map((cell) => outline(cell, { class: "selected" }));
  $("layer-steps").classList.toggle("crowded", next.size > CROWD);
  patch($("layer-steps"), [...next].map(([cell, steps]) => marker(cell, steps)), selected);
}

function menuEntry(step) {
  const point = () => change({ ghost: step });
  const attributes = { role: "menuitem", title: step.token, "data-token": step.token, onpointerenter: point, onfocus: point };
  return button([icon(step.icon), step.label || step.token], () => play(step.token), attributes);
}

function showMenu() {
  const menu = $("menu");
  const byKeyboard = $("frame").matches(":has(:focus-visible)");
  if (!session.menu && byKeyboard) $("board").focus();
  menu.hidden = !session.menu;
  patch(menu, session.menu?.steps.map(menuEntry));
  if (!session.menu) return;
  const { cell, steps } = session.menu;
  const widest = Math.floor((document.documentElement.clientWidth - 20) / 82);
  menu.style.setProperty("--across", Math.min(steps.length, widest, steps.length > 9 || innerHeight < 500 ? 4 : 3));

  const [target, frame] = [boundsOf(cell), $("frame").getBoundingClientRect()];
  const centered = target.left + target.width / 2 - menu.offsetWidth / 2;
  const left = Math.max(4, Math.min(centered, document.documentElement.clientWidth - menu.offsetWidth - 4));
  const fitsBelow = target.bottom + 6 + menu.offsetHeight <= Math.min(frame.bottom + 60, innerHeight);
  const top = fitsBelow ? target.bottom + 6 : Math.max(4, target.top - menu.offsetHeight - 6);
  menu.style.left = `${left - frame.left}px`;
  menu.style.top = `${top - frame.top}px`;
  if (byKeyboard) menu.firstChild.focus();
}

async function explainRefusal(signal) {
  const { cells } = session.refusal;
  change({ refusal: { cells, ...(await ask("refusal", { ...address(), cells }, signal)) } });
}

const grips = (cell) => matching([cell]).some((step) => step.cells.length > 1);

useBoard({ active: () => !session.settings.editing, press, drag, grips, hover });
addEventListener("keydown", (event) => event.key === "Escape" && choose([]));
watch(showMarkers, () => [session.view, session.chosen, humanToAct()]);
watch(showMenu, () => [session.menu]);
watch(() => patch($("layer-ghost"), session.ghost?.icon && onCell(session.ghost.cells.at(-1), shape(session.ghost.icon))));
task(() => session.refusal?.text === null && [session.refusal], explainRefusal);
