// The position editor. The game's own files say which tools and settings it has, and what they do.

import { ask } from "./api.js";
import { cellAt, showBoard } from "./board.js";
import { $, capitalized, element, icon } from "./dom.js";
import { address, configure, fresh, load, on, session } from "./session.js";
import { showPanels } from "./table.js";
import { cancelEditing } from "./undo.js";

let draft = null; // The server's view of the edits so far
let queue = Promise.resolve();
let waiting = 0;

/** Changes the edits, and those undone, once the earlier changes are through. One that the game refuses is not kept. */
function revise(change) {
  const attempt = async () => {
    const { editing } = session.settings;
    if (!editing) return;
    const [edits, undone] = change(editing.edits, editing.undone ?? []);
    const answer = await ask("edit", { ...address(), edits });
    if (session.settings.editing !== editing) return;
    draft = answer;
    configure({ editing: Object.assign(editing, { edits, undone }) });
  };
  waiting += 1;
  $("editor").ariaBusy = "true";
  const result = queue.then(attempt).finally(() => {
    waiting -= 1;
    $("editor").ariaBusy = String(waiting > 0);
    showEditor();
  });
  queue = result.catch(() => {});
  return result;
}

const add = (edit) => revise((edits) => [[...edits, edit], []]);
const chosenTool = () => draft.tools.find((tool) => tool.name === session.settings.editing.tool) ?? draft.tools[0];

function toolButton(tool) {
  const choose = () => {
    session.settings.editing.tool = tool.name;
    configure({ editing: session.settings.editing });
    showEditor();
  };
  const properties = { className: "tool", name: tool.name, ariaPressed: tool === chosenTool(), onclick: choose };
  return element("button", properties, icon(tool.icon), tool.label);
}

function settingField({ name, label, value, choices, range }) {
  let input;
  if (choices) {
    input = element("select", {}, ...choices.map((choice) => new Option(choice.replaceAll("_", " "), choice)));
    input.value = value;
  } else if (range) {
    input = element("input", { type: "number", min: range[0], max: range[1], value });
  } else {
    input = element("input", { type: "checkbox", checked: value });
  }
  input.name = name;
  input.onchange = () => add({ setting: name, value: choices || range ? input.value : input.checked });
  return element("label", { className: "setting" }, label, input);
}

function showEditor() {
  const { editing } = session.settings;
  if (!editing || !draft) return;
  showBoard(draft);
  showPanels(draft.scene);

  const sections = new Map(draft.settings.slice(0, 1).map(({ section }) => [section, []]));
  for (const [parts, build] of [[draft.tools, toolButton], [draft.settings, settingField]]) {
    for (const part of parts) sections.set(part.section, [...(sections.get(part.section) ?? []), build(part)]);
  }
  const focused = document.activeElement.name;
  const fieldset = ([title, parts]) => element("fieldset", {}, element("legend", {}, title), ...parts);
  $("editor-parts").replaceChildren(...[...sections].map(fieldset));
  if (focused) document.getElementsByName(focused)[0]?.focus({ preventScroll: true });

  const verdict = element("b", {}, draft.problem ? "Not legal yet" : "This position is legal");
  const remark = draft.problem ?? (chosenTool()?.advice || "Choose a tool, then click on the board.");
  $("status").className = draft.problem ? "problem" : "";
  $("status").replaceChildren(verdict, element("span", {}, capitalized(remark)));
  $("actions").replaceChildren();
  $("editor-done").disabled = !draft.game;
  $("editor-undo").disabled = !editing.edits.length;
  $("editor-redo").disabled = !editing.undone?.length;
}

export const undoEdit = () => revise((edits, undone) => [edits.slice(0, -1), [...edits.slice(-1), ...undone]]);
export const redoEdit = () => revise((edits, undone) => [[...edits, ...undone.slice(0, 1)], undone.slice(1)]);

/** The edits become a new game, which inherits the notes of the old one. */
function useDraft() {
  if (!draft?.game) return;
  const { info, details } = session.game;
  const edited = fresh({ ...draft.game, info, details }, { name: "edited position" });
  configure({ editing: null });
  load(edited);
}

export function setUpEditor() {
  $("edit").onclick = () => configure({ editing: { edits: [], tool: null } });
  $("editor-undo").onclick = undoEdit;
  $("editor-redo").onclick = redoEdit;
  $("editor-clear").onclick = () => add({ clear: true });
  $("editor-done").onclick = () => queue.then(useDraft);
  $("editor-cancel").onclick = () => queue.then(cancelEditing);
  $("board").addEventListener("click", (event) => {
    const cell = session.settings.editing && draft && cellAt(event);
    if (cell && chosenTool()) add({ tool: chosenTool().name, cell });
  });
  on("game", () => (draft = null));
  on("view", () => ($("edit").disabled = !session.view.editable || Boolean(session.settings.editing)));
  on("settings", () => {
    const editing = Boolean(session.settings.editing);
    document.body.classList.toggle("editing", editing);
    $("challenge").disabled = $("save").disabled = editing;
    if (editing) $("edit").disabled = true;
    if (!editing) draft = null;
    else if (!draft) revise((edits, undone) => [edits, undone]);
  });
}
