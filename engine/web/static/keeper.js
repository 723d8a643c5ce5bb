// Keeps the game on the board on the shelf as it changes, and notes which one this tab shows.

import { toast, withdrawOffer } from "./dom.js";
import { load, on, session, snapshot } from "./session.js";
import { discardOldSpares, idFor, shelve, shelved, workAtRisk, workIn } from "./shelf.js";
import { read, write } from "./storage.js";

export const TAB = "trellis-tab";
const DELAY = 300; // Milliseconds from a change to its storing
const NO_ROOM = "The browser cannot store this game. Save it before you leave the page, or remove others under Open.";

let launch = null; // Tells one run of the server from the next
let id = null;
let known = null; // The work that the shelf held under that id when this tab last read or wrote it
let timer = null;
let warned = false;

export const idOnBoard = () => id;

/** {id, launch, lists} of this tab, or else of the last one that was used. */
export const lastTab = () => read("sessionStorage", TAB) ?? read("localStorage", TAB);

export function storeNow() {
  clearTimeout(timer);
  timer = null;
  if (!session.game) return;
  const own = snapshot();
  const held = shelved(id);
  if (held && workIn(held) !== known) id = idFor(own); // Another tab has changed the game, so there are now two.
  known = workIn(own);
  shelve({ ...own, id, time: Date.now() });
  for (const area of ["sessionStorage", "localStorage"]) write(area, TAB, { id, launch, lists: session.lists });
  const atRisk = workAtRisk();
  if (atRisk && !warned) toast(NO_ROOM);
  warned = atRisk;
}

/** What goes on in a game is interrupted by the next one, so the way back is pointed out. */
function offerReturn(left) {
  const { match, editing } = left.settings;
  const what = editing?.edits.length ? "The edits are" : match && "The match is";
  if (what) toast(`${what} kept under Open.`, "Go back", () => load(shelved(left.id) ?? left));
}

export function setUpKeeper(run) {
  launch = run;
  let left = null;
  on("leaving", () => {
    storeNow();
    left = shelved(id);
    withdrawOffer();
  });
  on("game", (loaded) => {
    id = loaded.id ?? idFor(loaded);
    known = workIn(loaded);
    if (left && left.id !== id) offerReturn(left);
    storeNow();
    discardOldSpares();
  });
  const storeSoon = () => (timer ??= setTimeout(storeNow, DELAY));
  for (const event of ["cursor", "estimates", "settings", "lists"]) on(event, storeSoon);
  document.addEventListener("visibilitychange", storeNow);
  addEventListener("pagehide", storeNow);
  addEventListener("beforeunload", (event) => {
    storeNow();
    if (workAtRisk()) event.preventDefault();
  });
}
