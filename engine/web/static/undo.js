// Taking back, and restoring. Whatever leaves the game goes on the stack `session.undone`, which is stored with it:
//
//   {at, place, tree, joined}  steps. `joined` says that they go on with the undo before, and come back with it.
//   {at, editing}              the edits of a cancelled editor
//
// `at` holds the tokens that lead to where they were. The last to go is the first to come back, so that place exists.

import { $, toast, withdrawOffer } from "./dom.js";
import { configure, goTo, on, session } from "./session.js";
import { CHANCE, pack, unpack } from "./tree.js";

const placeOf = (node) => node.tokens().join(" ");

/** The latest step that the user made, as any later one would at once be made again. */
function stepToUndo() {
  const { match, autoRoll } = session.settings;
  const isOwn = ({ actor }) => (actor === CHANCE ? !autoRoll : actor !== match?.engine);
  return session.cursor.path().findLast((node) => node.step && isOwn(node.step));
}

/** The entries that the next Restore brings back, the latest first. */
function nextRestored() {
  const { undone } = session;
  return undone.slice(undone.findLastIndex((entry) => !entry.joined)).reverse();
}

export function undo() {
  const node = stepToUndo();
  if (!node) return;
  const { cursor, undone } = session;
  const { parent } = node;
  const place = parent.children.indexOf(node);
  const joined = Boolean(undone.at(-1)?.tree) && undone.at(-1).at === placeOf(cursor);
  undone.push({ at: placeOf(parent), place, tree: pack(node, cursor), joined });
  parent.children.splice(place, 1);
  withdrawOffer();
  goTo(parent);
  // Steps beyond the cursor were not on the board, so their loss could go unnoticed.
  const run = nextRestored();
  if (run.some(({ tree }) => tree.nodes.some(([above]) => above === tree.cursor))) {
    toast(`${run.reduce((sum, { tree }) => sum + tree.nodes.length, 0)} steps were taken back.`, "Restore", restore);
  }
}

export function cancelEditing() {
  const { editing } = session.settings;
  if (!editing) return;
  const hasWork = editing.edits.length > 0 || editing.undone?.length > 0;
  if (hasWork) session.undone.push({ at: placeOf(session.cursor), editing });
  configure({ editing: null });
  goTo(session.cursor);
  if (hasWork) toast("The edits were set aside.", "Restore", restore);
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

function showButtons() {
  $("undo").disabled = !stepToUndo();
  $("restore").disabled = !session.undone.length;
}

export function setUpUndo() {
  $("undo").onclick = undo;
  $("restore").onclick = restore;
  on("settings", ({ editing }) => editing && withdrawOffer());
  for (const event of ["cursor", "settings"]) on(event, showButtons);
}
