// Taking back, and restoring. Whatever leaves the game goes on the stack `session.undone`, which is stored with it:
//
//   {at, place, tree, joined}  steps. `joined` says that they go on with the undo before, and come back with it.
//   {at, editing}              the edits of a cancelled editor
//
// `at` holds the tokens that lead to where they were. The last to go is the first to come back, so that place exists.

import { $ } from "../core/dom.js";
import { configure, goTo, isEngine, notify, session, watch, withdrawOffer } from "../core/session.js";
import { CHANCE, pack, unpack } from "../core/tree.js";

const placeOf = (node) => node.tokens().join(" ");

/** The latest step that the user made, as any later one would at once be made again. */
function stepToUndo() {
  const isOwn = ({ actor, owner }) => (actor === CHANCE ? !session.settings.autoRoll : !isEngine(owner));
  return session.cursor.path().findLast((node) => node.step && isOwn(node.step));
}

/** The entries that the next Restore brings back, the latest first. */
function nextRestored() {
  const { undone } = session;
  return undone.slice(undone.findLastIndex((entry) => !entry.joined)).reverse();
}

/** Takes back the step of this node, with all that follows it. */
export function undo(node = stepToUndo()) {
  if (!node) return;
  const { cursor, undone } = session;
  const { parent } = node;
  const joined = Boolean(undone.at(-1)?.tree) && undone.at(-1).at === placeOf(cursor);
  undone.push({ at: placeOf(parent), place: parent.children.indexOf(node), tree: pack(node, cursor), joined });
  node.remove();
  withdrawOffer();
  goTo(parent);
  // Steps beyond the cursor were not on the board, so their loss could go unnoticed.
  const run = nextRestored();
  if (run.some(({ tree }) => tree.nodes.some(([above]) => above === tree.cursor))) {
    notify(`${run.reduce((sum, { tree }) => sum + tree.nodes.length, 0)} steps were taken back.`, "Restore", restore);
  }
}

export function cancelEditing() {
  const { editing } = session.settings;
  const hasWork = editing.edits.length > 0 || editing.undone?.length > 0;
  if (hasWork) session.undone.push({ at: placeOf(session.cursor), editing });
  configure({ editing: null });
  goTo(session.cursor);
  if (hasWork) notify("The edits were set aside.", "Restore", restore);
}

export function restore() {
  withdrawOffer();
  let [cursor, editing] = [null, null];
  for (const entry of nextRestored()) {
    session.undone.pop();
    cursor = session.root.find(entry.at.split(" ").filter(Boolean));
    editing = entry.editing;
    if (editing) break;
    const top = cursor.child(entry.tree.nodes[0][1]);
    top.moveTo(entry.place);
    cursor = unpack(entry.tree, top);
  }
  goTo(cursor);
  if (editing) configure({ editing });
}

$("undo").onclick = () => undo();
$("restore").onclick = restore;
watch(() => {
  $("undo").disabled = !stepToUndo();
  $("restore").disabled = !session.undone.length;
});
