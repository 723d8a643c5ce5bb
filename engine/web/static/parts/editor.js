// The position editor. The game's own files say which tools and settings it has, and what they do.
//
// What the user does joins `session.orders`, and is carried out in that order, each after the server has answered the last.

import { ask, task } from "../core/api.js";
import { $, button, h, icon, patch } from "../core/dom.js";
import { grouped, sentence } from "../core/format.js";
import { load } from "../core/keeper.js";
import { address, change, configure, fresh, session, watch, withdrawOffer } from "../core/session.js";
import { useBoard } from "./pointer.js";
import { cancelEditing } from "./undo.js";

const OPENING = { revise: (edits, undone) => [edits, undone] };

/** `revise` gives the new edits and undone edits; `finish` ends the editing instead. */
const order = (wanted) => change({ orders: [...session.orders, wanted] });
const add = (edit) => order({ revise: (edits) => [[...edits, edit], []], edit });

export const undoEdit = () => order({ revise: (edits, undone) => [edits.slice(0, -1), [...edits.slice(-1), ...undone]] });
export const redoEdit = () => order({ revise: (edits, undone) => [[...edits, ...undone.slice(0, 1)], undone.slice(1)] });

const nextOrder = () => (session.draft ? session.orders[0] : OPENING);
const chosenTool = () => session.draft?.tools.find(({ name }) => name === session.settings.editing.tool) ?? session.draft?.tools[0];
const refusedField = () => Object.values(session.typed).find(({ problem }) => problem);

function setField(name, value) {
  change({ typed: { ...session.typed, [name]: { value } } });
  add({ setting: name, value });
}

/** Ends the first order. A field that was refused keeps its text, so that the user can see and mend it. */
function settle(problem) {
  const { edit } = nextOrder();
  const typed = { ...(edit ? session.typed : {}) };
  if (edit?.setting && typed[edit.setting]?.value === edit.value) {
    if (problem) typed[edit.setting] = { value: edit.value, problem };
    else delete typed[edit.setting];
  }
  const refusal = problem && !edit?.setting ? { text: problem } : null;
  change({ orders: session.orders.filter((other) => other !== nextOrder()), typed, refusal });
}

async function carryOut(signal) {
  const { revise, finish } = nextOrder();
  if (finish) return change({ orders: [] }), finish();
  const [edits, undone] = revise(session.settings.editing.edits, session.settings.editing.undone ?? []);
  const draft = await ask("edit", { ...address(), edits }, signal);
  settle();
  change({ draft });
  configure({ editing: { ...session.settings.editing, edits, undone } });
}

/** The edits become a new game, which inherits the notes of the old one. */
function useDraft() {
  if (!session.draft.game || refusedField()) return;
  const { info, details, results, recorded } = session.game;
  const edited = fresh({ ...session.draft.game, info, details, results, recorded }, { name: "edited position" });
  configure({ editing: null });
  load(edited);
}

function cancel() {
  change({ draft: null, orders: [], typed: {} });
  cancelEditing();
}

function toolButton(tool) {
  const choose = () => configure({ editing: { ...session.settings.editing, tool: tool.name } });
  return button([icon(tool.icon), tool.label], choose, { class: "tool", name: tool.name, "aria-pressed": `${tool === chosenTool()}` });
}

function settingField({ name, label, choices, range, ...setting }) {
  const { value, problem } = session.typed[name] ?? setting;
  const onchange = ({ target }) => setField(name, choices || range ? target.value : target.checked);
  const shared = { key: name, name, onchange, "aria-invalid": problem && "true" };
  let input = h("input", { ...shared, type: "checkbox", checked: value });
  if (range) input = h("input", { ...shared, type: "number", min: range[0], max: range[1], value });
  if (choices) input = h("select", { ...shared, value }, choices.map((value) => h("option", { value }, value.replaceAll("_", " "))));
  return h("label", { class: "setting" }, label, input);
}

function showEditor() {
  const { draft, refusal, orders, view, settings } = session;
  const { editing } = settings;
  document.body.classList.toggle("editing", Boolean(editing));
  for (const id of ["challenge", "save", "puzzles"]) $(id).disabled = Boolean(editing);
  if (view) $("edit").disabled = Boolean(editing) || !view.editable;
  $("editor").ariaBusy = String(!draft || orders.length > 0);
  if (!editing) return;
  if (!draft) return refusal && patch($("status"), h("b", {}, "The edits cannot be shown"), h("span", { class: "problem" }, refusal.text));

  const parts = [...draft.tools, ...draft.settings];
  const sections = grouped([...parts.filter(({ section }) => section === draft.settings[0]?.section), ...parts], (part) => part.section);
  const control = (part) => (draft.tools.includes(part) ? toolButton(part) : settingField(part));
  const fieldset = ([title, own]) => h("fieldset", { key: title }, h("legend", {}, title), [...new Set(own)].map(control));
  patch($("editor-parts"), [...sections].map(fieldset));

  const refused = refusal?.text ?? refusedField()?.problem;
  const verdict = refused ? "That cannot be done" : draft.problem ? "Not legal yet" : "This position is legal";
  const advice = chosenTool()?.advice || "Choose a tool and click on the board, or drag a piece.";
  const problem = refused ?? draft.problem;
  patch($("status"), h("b", {}, verdict), h("span", { class: problem && "problem" }, sentence(problem ?? advice)));
  patch($("actions"));
  $("editor-done").disabled = !draft.game || Boolean(refusedField());
  $("editor-undo").disabled = !editing.edits.length;
  $("editor-redo").disabled = !editing.undone?.length;
}

useBoard({
  active: () => session.settings.editing,
  press: (cell) => cell && chosenTool() && add({ tool: chosenTool().name, cell }),
  drag: (cell, to) => add({ cell, to }),
  grips: () => true,
});
$("edit").onclick = () => (withdrawOffer(), configure({ editing: { edits: [], tool: null } }), change({ chosen: [], menu: null, refusal: null }));
$("editor-undo").onclick = undoEdit;
$("editor-redo").onclick = redoEdit;
$("editor-clear").onclick = () => add({ clear: true });
$("editor-done").onclick = () => order({ finish: useDraft });
$("editor-cancel").onclick = () => (session.offline || !session.draft ? cancel() : order({ finish: cancel }));
watch(showEditor);
task(() => session.settings.editing && nextOrder() && [session.root, nextOrder()], carryOut, settle);
