// All the state of the page. A part changes it through `change` or the functions here, and never calls another part's
// view. After any change each watcher runs: a view draws what the state says, and a task asks the server for what the
// state lacks.
//
// A snapshot is a game with all the work on it, as plain data. Only `load` in keeper.js replaces the game on the board,
// and only undo.js takes the user's steps out of it.

import { CHANCE, NOBODY, Node, pack, unpack } from "./tree.js";

/** The settings that belong to a game, and are stored with it. */
const GAME_SETTINGS = {
  match: null, // {engines, tutor}: the players whose steps the engine makes
  exercise: null, // See exercise.js
  editing: null, // {edits, undone, tool}
  report: null, // The totals of a review, with the tokens that it covers
  flipped: false,
  autoRoll: false,
};

/** What is forgotten when another game comes on the board. */
const OF_ONE_GAME = {
  draft: null, // The server's view of the edits so far
  orders: [], // What the editor has yet to do
  typed: {}, // For a field of the editor, {value, problem} until the game has accepted it
  reviewing: null, // {fraction}
  comparisons: {}, // Pictures of a played and a better turn
  guide: null,
  seeking: false, // For a puzzle
  tried: [], // The nodes that attempts at an exercise have added
};

/** What is forgotten when the cursor moves. */
const OF_ONE_VISIT = {
  view: null, // The position, once it has arrived
  failure: null, // Why it cannot
  chosen: [], // The cells clicked so far
  menu: null, // {cell, steps}
  ghost: null, // The step that the pointer would make
  refusal: null, // {cells, text}: why a click or an edit did nothing
  analysis: null,
  search: null, // {running, problem}
  hinted: false,
  pointed: null, // {line, rank, length}: the engine's line under the pointer, and how far into it
  preview: null, // The view of that position
  reasons: null, // {turn, why}
  question: null, // "threat", or "turn" for the coach's opinion of the last one
  answer: null,
  waived: false, // The tutor's offer
  stalled: false, // The engine's search for a step has failed.
};

export const session = {
  server: null, // {launch, games, levels, ...}
  offline: false,
  id: null, // Of the game on the shelf
  game: null, // {name, players, start, info, details, warnings, source, ...}
  root: null,
  cursor: null,
  visit: null, // {cause}: what brought the cursor here, "play", "roll" or "look"
  undone: [], // What was taken back; see undo.js
  settings: { analysing: true, level: 2, ...GAME_SETTINGS },
  lists: [], // The lists of games, each {key, name, page, current}; the one last shown comes first
  dialog: null, // {name, ...what it shows}
  notice: null, // {text, label, action, time}
  keyed: null, // The cell that the keyboard is on
  ...OF_ONE_GAME,
  ...OF_ONE_VISIT,
};

// ---- Changing and watching

const watchers = [];
let due = false;

/** Several changes in a row are seen as one. */
export function change(fields = {}) {
  Object.assign(session, fields);
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    for (const watcher of session.game ? watchers : []) {
      try {
        watcher();
      } catch (error) {
        reportError(error); // The others still run.
      }
    }
  });
}

/** Calls `update` after each change or, given `inputs`, whenever one of the values that it lists is another. */
export function watch(update, inputs) {
  let last = [];
  watchers.push(() => {
    const now = inputs?.();
    if (now && now.length === last.length && now.every((input, index) => input === last[index])) return;
    last = now;
    update();
  });
}

export const configure = (changes) => change({ settings: { ...session.settings, ...changes } });

/** Shows a message, perhaps with a button. */
export const notify = (text, label, action) => change({ notice: { text, label, action, time: performance.now() } });

/** Ends a message that offers an action, once that action no longer fits. */
export const withdrawOffer = () => session.notice?.action && change({ notice: null });

// ---- The game

/** How requests name a position. */
export const address = (node = session.cursor) => ({ start: session.game.start, moves: node.tokens() });

/** The snapshot of a game from the server, at the end of its main line. */
export function fresh({ lines, ...game }, source = null, settings = {}) {
  const root = new Node();
  for (const line of lines) root.follow(line);
  return { game: { ...game, source }, tree: pack(root, root.end()), undone: [], settings };
}

export function snapshot() {
  const { game, root, cursor, undone, settings } = session;
  return structuredClone({ game, tree: pack(root, cursor), undone, settings });
}

export function install(kept, id) {
  const { game, tree, undone, settings } = structuredClone(kept);
  const root = new Node();
  change({ ...OF_ONE_GAME, id, game, root, undone });
  configure({ ...GAME_SETTINGS, ...settings });
  goTo(unpack(tree, root));
}

export function goTo(cursor, cause = "look") {
  if (cursor) change({ ...OF_ONE_VISIT, cursor, visit: { cause } });
}

/** Plays steps from the cursor. In a match, the line that is being played is the main line. */
export function advance(steps, cause = "play") {
  const { cursor, settings, tried } = session;
  const isNew = !cursor.find(steps.slice(0, 1).map((step) => step.token));
  const node = cursor.follow(steps);
  if (settings.exercise && isNew) change({ tried: [...tried, cursor.child(steps[0])] });
  else if (settings.match && !settings.exercise) node.promote();
  goTo(node, cause);
}

export function play(token, cause = "play") {
  const { view } = session;
  if (view) advance([{ token, actor: view.actor, owner: view.owner }], cause);
}

// ---- What follows from the state

/** One who plays alone has a turn for each step. */
export const isAlone = () => session.game.players.length === 1;

export const playerToAct = ({ actor } = session.view) => actor !== CHANCE && actor !== NOBODY;

export const isEngine = (player) => !session.settings.exercise && Boolean(session.settings.match?.engines.includes(player));

export const engineToAct = () => session.view !== null && playerToAct() && isEngine(session.view.owner);

/** Whether the cursor is just past a player's decision: the steps up to chance, the next player or the end. */
export function decisionIsOver() {
  const { view, cursor } = session;
  return Boolean(view && cursor.step) && cursor.step.actor !== CHANCE && (cursor.step.actor !== view.actor || isAlone());
}

/** The node before the decision that ends with this one. */
export const decisionStart = (node) => (isAlone() ? node.parent : node.path().findLast(({ step }) => step?.actor !== node.step.actor));

/** Whether a whole turn has been tried in an exercise. */
export function attempted() {
  const { exercise } = session.settings;
  return Boolean(exercise) && session.cursor.tokens().length > exercise.at.length && decisionIsOver();
}

export function humanToAct() {
  const { view, settings } = session;
  return view !== null && view.actor !== NOBODY && !settings.editing && !engineToAct() && !attempted();
}

export const showsAnalysis = () => session.settings.analysing && !session.settings.editing && !session.settings.exercise;

/** A player's expected return by an estimate. One without `values` is of a duel, and holds the first player's. */
export const valueFor = (player, { value, values }) => values?.[player] ?? (player === 0 ? value : 1 - value);

export const entryOf = (name) => session.server.games.find((game) => game.name === name);
