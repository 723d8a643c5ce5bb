// The state of the page. Its parts change it through the functions here, and follow it by listening to events:
//
//   leaving    the game on the board is about to be replaced
//   game       another game is on the board. The listener gets its snapshot.
//   cursor     the cursor has moved or the tree has changed; `session.view` is null until...
//   view       ...the position has arrived. The listener gets the cause: "play", "roll" or "look".
//   estimates  win chances in the tree have changed
//   settings   one of `session.settings` has changed
//   lists      `session.lists` has changed
//
// A snapshot is a game with all the work on it, as plain data. Only `load` replaces the game on the board, and only
// undo.js takes anything out of it.

import { ask } from "./api.js";
import { Node, pack, unpack } from "./tree.js";

const OF_ONE_GAME = { match: null, editing: null, report: null, flipped: false };

export const session = {
  game: null, // {name, players, start, info, details, warnings, source}
  root: null,
  cursor: null,
  view: null,
  undone: [], // What was taken back; see undo.js
  settings: { analysing: true, autoRoll: false, level: 2, ...OF_ONE_GAME },
  lists: [], // The lists of games, each {key, name, page, current}; the one last shown comes first
};

const listeners = {};

export function on(event, listener) {
  (listeners[event] ??= []).push(listener);
}

export function announce(event, detail) {
  for (const listener of listeners[event] ?? []) listener(detail);
}

export function configure(changes) {
  Object.assign(session.settings, changes);
  announce("settings", changes);
}

/** How requests name a position. */
export function address(node = session.cursor) {
  return { start: session.game.start, moves: node.tokens() };
}

/** The snapshot of a game from the server, at the end of its main line. */
export function fresh({ lines, ...game }, source = null) {
  const root = new Node();
  for (const line of lines) root.follow(line);
  return { game: { ...game, source }, tree: pack(root, root.end()), undone: [], settings: OF_ONE_GAME };
}

export function snapshot() {
  const { game, root, cursor, undone, settings } = session;
  return structuredClone({ game, tree: pack(root, cursor), undone, settings });
}

export function load(wanted) {
  if (session.game) announce("leaving");
  const { game, tree, undone, settings } = structuredClone(wanted);
  const root = new Node();
  Object.assign(session, { game, root, cursor: unpack(tree, root), view: null, undone });
  Object.assign(session.settings, settings);
  announce("game", wanted);
  announce("settings", {});
  goTo(session.cursor);
}

/** Plays steps from the cursor. In a match, the line that is being played is the main line. */
export function advance(steps, cause = "play") {
  const node = session.cursor.follow(steps);
  if (session.settings.match) node.promote();
  goTo(node, cause);
}

export function play(token, cause = "play") {
  const { view } = session;
  if (view) advance([{ token, actor: view.actor, owner: view.owner }], cause);
}

let wanted = null;
let fetching = false;

export function goTo(node, cause = "look") {
  if (!node) return;
  session.cursor = node;
  session.view = null;
  wanted = { node, cause };
  announce("cursor");
  if (!fetching) fetchView();
}

// One request at a time, and then one for where the cursor is by then, so that a held arrow key queues nothing.
async function fetchView() {
  let asked, view;
  fetching = true;
  try {
    while (asked !== wanted) {
      asked = wanted;
      view = await ask("view", address(asked.node));
    }
  } finally {
    fetching = false;
  }
  session.view = view;
  if (view.score !== null) asked.node.learn({ value: view.score, exact: true, seconds: 0 });
  announce("view", asked.cause);
}
