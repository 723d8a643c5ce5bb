// Moves what format 1 stored to the shelf. It had the session in both areas, and the last six games in one list.

import { TAB } from "./keeper.js";
import { idFor, shelve, upgraded } from "./shelf.js";
import { read, remove, write } from "./storage.js";
import { Node, unpack } from "./tree.js";

const SESSION = "trellis-session";
const RECENT = "trellis-recent";

function converted({ game, tree, settings: { collection, ...settings }, time = Date.now() }) {
  const root = new Node();
  unpack(tree, root);
  const source = { moves: root.end().tokens().join(" ") };
  const kept = upgraded({ game: { ...game, warnings: [], source }, tree, undone: [], settings, time });
  return { ...kept, id: idFor(kept) };
}

/** An old key goes only when the browser has stored all that it held. */
export function migrate() {
  const stored = (read("localStorage", RECENT, 1) ?? []).map((old) => shelve(converted(old)));
  if (stored.length && stored.every(Boolean)) remove("localStorage", RECENT);
  for (const area of ["localStorage", "sessionStorage"]) {
    const old = read(area, SESSION, 1);
    if (!old) continue;
    const kept = converted(old);
    write(area, TAB, { id: kept.id, launch: old.launch, lists: [] });
    if (shelve(kept)) remove(area, SESSION);
  }
}
