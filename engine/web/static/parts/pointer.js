// Turns what the mouse, a finger and the keyboard do on the board into presses of cells and drags between them.

import { $, patch } from "../core/dom.js";
import { change, session, watch } from "../core/session.js";
import { cellAt, cellBeside, outline } from "./board.js";

const DOUBLE_TAP = 300; // Milliseconds
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const CHANGING = "#actions, #menu, #lines, #coach, #match, dialog:not(#browse-dialog) button";

const board = $("board");
const users = [];
const user = () => users.find(({ active }) => active());

/** While `active()`, the board calls `press(cell)`, `drag(from, to)`, `grips(cell)` and `hover(cell)` of this user. */
export const useBoard = (wanted) => users.push(wanted);

let pressed = null;
let dragged = false;

board.addEventListener("pointerdown", (event) => {
  pressed = event.button === 0 ? cellAt(event) : null;
  dragged = false;
});
board.addEventListener("pointerup", (event) => {
  const cell = cellAt(event);
  dragged = Boolean(pressed && cell) && pressed !== cell && user().grips(pressed);
  if (dragged) user().drag(pressed, cell);
});
board.addEventListener("click", (event) => dragged || user().press(cellAt(event)));
board.addEventListener("pointermove", (event) => event.pointerType === "mouse" && user().hover?.(cellAt(event)));
board.addEventListener("pointerleave", () => user().hover?.(null));
// A finger on a piece drags it. Anywhere else it scrolls the page.
board.addEventListener("touchmove", (event) => pressed && user().grips(pressed) && event.preventDefault(), { passive: false });
// Only Tab gives the board the arrow keys.
board.addEventListener("mousedown", (event) => {
  event.preventDefault();
  document.activeElement.blur();
});

board.addEventListener("focus", () => change({ keyed: cellBeside(session.keyed, [0, 0]) }));
board.addEventListener("keydown", (event) => {
  if (event.key in DIRECTIONS) {
    change({ keyed: cellBeside(session.keyed, DIRECTIONS[event.key]) });
    user().hover?.(session.keyed);
  } else if (event.key === "Enter" || event.key === " ") {
    user().press(session.keyed);
  } else {
    return;
  }
  event.preventDefault();
  event.stopPropagation();
});

watch(() => {
  patch($("layer-key"), session.keyed && outline(session.keyed));
  patch($("keyed"), session.keyed);
});

// The second half of a double click would press whatever the first half has put in its place.
let previous = null;

function dropEcho(event) {
  const spot = event.target.closest("#board") ? !session.settings.editing && cellAt(event) : event.target.closest(CHANGING);
  const near = previous && Math.hypot(event.clientX - previous.x, event.clientY - previous.y) < 20;
  const quick = event.pointerType === "touch" && event.timeStamp - previous?.time < DOUBLE_TAP;
  const moved = typeof spot === "string" && typeof previous?.spot === "string" && spot !== previous.spot;
  if (event.detail && previous?.spot && near && !moved && (event.detail === 2 || quick)) {
    event.preventDefault();
    event.stopPropagation();
    previous = null;
  } else {
    previous = { spot, x: event.clientX, y: event.clientY, time: event.timeStamp };
  }
}

addEventListener("click", dropEcho, { capture: true });
