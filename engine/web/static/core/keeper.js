// Puts games on the board, keeps the one there on the shelf as it changes, and notes which one this tab shows.

import { change, install, notify, session, snapshot, watch, withdrawOffer } from "./session.js";
import { discardOldSpares, idFor, shelve, shelved, workAtRisk, workIn } from "./shelf.js";
import { read, write } from "./storage.js";
import { Node } from "./tree.js";

export const TAB = "trellis-tab";
const DELAY = 300; // Milliseconds from a change to its storing
const NO_ROOM = "The browser cannot store this game. Save it before you leave the page, or remove others under Open.";

let known = null; // The work that the shelf held under the game's id when this tab last read or wrote it
let timer = null;
let warned = false;

/** {id, launch, lists} of this tab, or else of the last one that was used. */
export const lastTab = () => read("sessionStorage", TAB) ?? read("localStorage", TAB);

export function storeNow() {
  clearTimeout(timer);
  timer = null;
  if (!session.game) return;
  const own = snapshot();
  const held = shelved(session.id);
  if (held && workIn(held) !== known) change({ id: idFor(own) }); // Another tab has changed it, so there are now two.
  known = workIn(own);
  const { id, server, lists } = session;
  shelve({ ...own, id, time: Date.now() });
  for (const area of ["sessionStorage", "localStorage"]) write(area, TAB, { id, launch: server.launch, lists });
  const atRisk = workAtRisk();
  if (atRisk && !warned) notify(NO_ROOM);
  warned = atRisk;
}

/** Puts a snapshot on the board. What goes on in a game is interrupted by the next, so the way back is pointed out. */
export function load(wanted) {
  storeNow();
  withdrawOffer();
  const left = session.id && shelved(session.id);
  const interrupted = left?.settings.editing?.edits.length ? "The edits are" : left?.settings.match && "The match is";
  const finished = session.view?.estimate && !left?.settings.editing;
  install(wanted, wanted.id ?? idFor(wanted));
  change({ dialog: null });
  known = workIn(wanted);
  if (interrupted && !finished && left.id !== session.id) {
    notify(`${interrupted} kept under Open.`, "Go back", () => load(shelved(left.id) ?? left));
  }
  if (!wanted.id && wanted.game.warnings.length) notify(wanted.game.warnings[0]);
  storeNow();
  discardOldSpares();
}

watch(
  () => (timer ??= setTimeout(storeNow, DELAY)),
  () => [Node.edition, session.visit, session.cursor.estimate, session.settings, session.lists, session.server],
);
document.addEventListener("visibilitychange", storeNow);
addEventListener("pagehide", storeNow);
addEventListener("beforeunload", (event) => {
  storeNow();
  if (workAtRisk()) event.preventDefault();
});
