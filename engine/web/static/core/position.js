// Fetches the position at the cursor, and the words for the steps of the tree.

import { ask, task } from "./api.js";
import { address, change, configure, notify, session } from "./session.js";
import { Node } from "./tree.js";

const LINES_AT_ONCE = 200;

/** Nothing that was found under a plug-in's earlier rules can be trusted. */
function adoptRevision(revision) {
  const known = session.game.revision;
  change({ game: { ...session.game, revision } });
  if (known === undefined && !revision) return;
  for (const node of session.root.all()) node.estimate = null;
  if (known === undefined) return; // An earlier release did not note it, and its review may be right.
  for (const node of session.root.all()) node.annotate({ remark: null, words: null });
  change({ comparisons: {}, guide: null });
  configure({ report: null });
  notify("The rules of this game have changed, so its values and its review were dropped.");
}

let flight = null;

// One request at a time, so that a held arrow key queues nothing on the server.
async function fetchView(signal) {
  await flight?.catch(() => {});
  signal.throwIfAborted();
  const view = await (flight = ask("view", address()));
  signal.throwIfAborted();
  if (view.revision !== session.game.revision) adoptRevision(view.revision);
  if (view.estimate) session.cursor.learn(view.estimate);
  change({ view, failure: null });
}

async function fetchWords(signal) {
  const firsts = session.root.all().filter(({ parent, words }) => {
    return parent && !words && (!parent.step || parent.words || parent.children[0].words || parent.children.length > 1);
  });
  const lines = firsts.slice(0, LINES_AT_ONCE).map((first) => ({ skip: first.path().length - 2, end: first.end() }));
  if (!lines.length) return;
  const asked = lines.map(({ skip, end }) => ({ skip, moves: end.tokens() }));
  const answers = await ask("words", { start: session.game.start, lines: asked }, signal);
  lines.forEach(({ skip, end }, line) => {
    const nodes = end.path().slice(skip + 1);
    nodes.forEach((node, index) => node.annotate({ words: answers[line][index] || node.step.token }));
  });
  change();
}

task(
  () => [session.visit],
  fetchView,
  (failure) => change({ failure }),
);
task(() => [Node.edition], fetchWords);
