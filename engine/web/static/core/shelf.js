// Every game that has been on the board, as a snapshot with an `id` and a `time`. Each has a key of its own in the
// browser's storage, so that tabs do not write over each other. Only the user removes one that holds any work.

import { keys, read, remove, write } from "./storage.js";

const PREFIX = "trellis-game-";
const MAX_SPARE = 6;

const unstored = new Map(); // Those for which the browser had no room. They last as long as the page.

/** A match used to name one player as the engine's. */
export function upgraded(kept) {
  const match = kept?.settings.match;
  return match && !match.engines ? { ...kept, settings: { ...kept.settings, match: { engines: [match.engine] } } } : kept;
}

export const shelved = (id) => upgraded(unstored.get(id) ?? read("localStorage", PREFIX + id));

/** The latest first. */
export function allShelved() {
  const stored = keys("localStorage").filter((key) => key.startsWith(PREFIX));
  const ids = new Set([...unstored.keys(), ...stored.map((key) => key.slice(PREFIX.length))]);
  return [...ids].map(shelved).filter(Boolean).sort((one, other) => other.time - one.time);
}

/** Whether the browser has stored it. */
export function shelve(kept) {
  const stored = write("localStorage", PREFIX + kept.id, kept);
  if (stored) unstored.delete(kept.id);
  else unstored.set(kept.id, kept);
  return stored;
}

export function discard(id) {
  unstored.delete(id);
  remove("localStorage", PREFIX + id);
}

/** Offers the browser again what it had no room for. Returns whether any work is left that it does not hold. */
export const workAtRisk = () => [...unstored.values()].filter((kept) => !shelve(kept) && !isSpare(kept)).length > 0;

const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** The id of a game that holds just the same work, or else a new one. */
export function idFor(wanted) {
  const work = workIn(wanted);
  return allShelved().find((kept) => kept.game.start === wanted.game.start && workIn(kept) === work)?.id ?? newId();
}

/** A text that changes with what the user has done, but not with the cursor or the engine's estimates. */
export function workIn({ game, tree, undone, settings: { match, editing, report } }) {
  const steps = tree.nodes.map(([parent, step, , remark]) => [parent, step?.token, remark?.text]);
  return JSON.stringify([game.start, game.info, game.source, steps, undone, match ?? null, editing ?? null, report ?? null]);
}

/** Whether it is one line of steps, with nothing else done to it. */
function isPlain({ tree, undone, settings: { match, editing, report } }) {
  const isLine = tree.nodes.every(([parent, , , remark], index) => (parent ?? -1) === index - 1 && !remark);
  return isLine && !undone.length && !match && !editing && !report;
}

/** Whether New would give the same. */
export function isBlank(kept) {
  const { options, setup } = JSON.parse(kept.game.start);
  return kept.tree.nodes.length === 1 && !options && !setup && kept.game.info === "null" && isPlain(kept);
}

/** Whether New or its list of games would give the same, or it is a puzzle that was only tried. */
export function isSpare(kept) {
  if (kept.settings.exercise?.kind === "puzzle") return true;
  const moves = kept.tree.nodes.slice(1).map(([, step]) => step.token);
  return isBlank(kept) || (kept.game.source?.number > 0 && kept.game.source.moves === moves.join(" ") && isPlain(kept));
}

export function discardOldSpares() {
  for (const { id } of allShelved().filter(isSpare).slice(MAX_SPARE)) discard(id);
}
