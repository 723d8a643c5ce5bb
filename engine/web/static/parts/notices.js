// What lies over the page: the open dialog, messages, and the sign that the server has gone. No failure goes unsaid.

import { Refusal } from "../core/api.js";
import { $, button, h, patch } from "../core/dom.js";
import { capitalized } from "../core/format.js";
import { change, notify, session, watch } from "../core/session.js";

const READING = 2500; // Milliseconds for which a message stays, whatever the user does
const OFFLINE = "The server does not answer. Start `trellis serve` again, and the page goes on by itself.";

export const closeDialog = () => change({ dialog: null });

/** Changes what the open dialog shows. */
export const changeDialog = (fields) => change({ dialog: session.dialog && { ...session.dialog, ...fields } });

/** Draws a dialog while it is open. */
export function watchDialog(name, show, inputs = () => []) {
  watch(
    () => {
      if (session.dialog?.name === name) show(session.dialog);
      showDialog(name);
    },
    () => (session.dialog?.name === name ? [session.dialog, ...inputs()] : [null]),
  );
}

function showDialog(name) {
  const dialog = $(`${name}-dialog`);
  const wanted = session.dialog?.name === name;
  if (wanted && !dialog.open) dialog.showModal();
  if (!wanted && dialog.open) dialog.close();
}

watch(() => {
  const { notice, offline, dialog } = session;
  // A dialog dims and disables all that is outside it.
  const home = dialog ? $(`${dialog.name}-dialog`) : document.body;
  if ($("notices").parentNode !== home) home.append($("notices"));
  const act = () => (change({ notice: null }), notice.action());
  $("toast").hidden = !notice;
  patch($("toast"), notice && [h("span", {}, capitalized(notice.text)), notice.action && button(notice.label, act)]);
  $("offline").hidden = !offline;
  patch($("offline"), offline && OFFLINE);
});

for (const dialog of document.querySelectorAll("dialog")) {
  dialog.oncancel = closeDialog;
  dialog.onclose = () => dialog.id === `${session.dialog?.name}-dialog` && !dialog.open && closeDialog();
}
for (const closer of document.querySelectorAll("[data-close]")) closer.onclick = closeDialog;

// A message waits for someone who has looked away, and goes with what they do next.
function dismiss({ target, key, timeStamp }) {
  const headsForIt = $("notices").contains(target) || key === "Tab" || key === "Shift";
  if (timeStamp - session.notice?.time > READING && !headsForIt) change({ notice: null });
}

for (const event of ["pointerdown", "keydown"]) addEventListener(event, dismiss, { capture: true });

const said = new Set(); // A view that fails would fail again in showing the message, without end.

function reportFault(error) {
  if (!said.has(`${error}`)) notify(`The page has failed (${error}). Your game is kept: reload to go on.`);
  said.add(`${error}`);
}

addEventListener("error", (event) => reportFault(event.message));
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return reportFault(event.reason);
  event.preventDefault();
  notify(event.reason.message);
});
