// The state of the page. Its parts change it through the functions here, and follow it by listening to events:
//
//   game       another game is on the board
//   cursor     the cursor has moved or the tree has changed; `session.view` is null until...
//   view       ...the position has arrived. The listener gets the cause: "play", "roll" or "look".
//   estimates  win chances in the tree have changed
//   settings   one of `session.settings` has changed

import { ask } from "./api.js";
import { Node, pack, unpack } from "./tree.js";

const OF_ONE_GAME = { match: null, editing: null, report: null, flipped: false };

export const session = {
  game: null, // {name, players, start, info, details}
  root: null,
  cursor: null,
  view: null,
  settings: { analysing: true, autoRoll: false, level: 2, collection: null, ...OF_ONE_GAME },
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

/** Puts a game from the server on the board, at the end of its main line. */
export function openGame({ lines, ...game }) {
  const root = new Node();
  for (const line of lines) root.follow(line);
  restore({ game, tree: pack(root, root.end()), settings: OF_ONE_GAME });
}

export function snapshot() {
  return { game: session.game, tree: pack(session.root, session.cursor), settings: session.settings };
}

export function restore({ game, tree, settings }) {
  const replaced = session.game && structuredClone(snapshot());
  [session.root, session.cursor] = unpack(tree);
  session.game = game;
  session.view = null;
  Object.assign(session.settings, settings);
  announce("game", replaced);
  announce("settings", {});
  goTo(session.cursor);
}

export function play(token, cause = "play") {
  const { view, cursor } = session;
  if (view) goTo(cursor.child({ token, actor: view.actor, owner: view.owner }), cause);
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
