// Keeps the session through a reload, and the last few games that were replaced on the board.

import { toast } from "./dom.js";
import { on, snapshot } from "./session.js";

const SESSION = "trellis-session";
const RECENT = "trellis-recent";
const FORMAT = 1;
const MAX_RECENT = 6;

let warned = false;

function read(storage, key) {
  try {
    const stored = JSON.parse(window[storage].getItem(key));
    return stored?.format === FORMAT ? stored.data : null;
  } catch {
    return null;
  }
}

function write(storage, key, data) {
  try {
    window[storage].setItem(key, JSON.stringify({ format: FORMAT, data }));
  } catch {
    if (!warned) toast("The browser cannot store this game. Save it before you leave the page.");
    warned = true;
  }
}

/** This tab's session, or else the last one of any tab. */
export const storedSession = () => read("sessionStorage", SESSION) ?? read("localStorage", SESSION);

export const recentGames = () => read("localStorage", RECENT) ?? [];

/** Keeps a snapshot among the recent games, unless it is a start that nothing was done with. */
export function shelve(old) {
  if (!old || (old.tree.nodes.length === 1 && !old.settings.editing && !JSON.parse(old.game.start).setup)) return;
  const identity = ({ game, tree }) => JSON.stringify([game.start, tree.nodes.map(([parent, step]) => [parent, step])]);
  const others = recentGames().filter((other) => identity(other) !== identity(old));
  write("localStorage", RECENT, [{ ...old, time: Date.now() }, ...others].slice(0, MAX_RECENT));
}

/** `launch` tells one run of the server from the next. */
export function keepSession(launch) {
  let timer = null;
  const save = () => {
    if (timer === null) return;
    clearTimeout(timer);
    timer = null;
    for (const storage of ["sessionStorage", "localStorage"]) write(storage, SESSION, { ...snapshot(), launch });
  };
  for (const event of ["cursor", "estimates", "settings"]) on(event, () => (timer ??= setTimeout(save, 300)));
  on("game", shelve);
  addEventListener("pagehide", save);
}
