// Opening a file, a folder, pasted text or a link. The server reads the bytes, so the command line's rules hold.

import { ask, Refusal } from "../core/api.js";
import { $, patch } from "../core/dom.js";
import { load } from "../core/keeper.js";
import { change, fresh, session } from "../core/session.js";
import { browse } from "./collection.js";
import { asPuzzle } from "./exercise.js";
import { changeDialog, watchDialog } from "./notices.js";
import { showRecent } from "./recent.js";

const RUN_GAMES = "games.jsonl";

export const openGame = (game, source) => load(fresh(game, source, asPuzzle(game)));

async function openBlob(blob, name) {
  // If the browser cannot read it, a request would fail as though the server had gone.
  await blob.slice(0, 1).arrayBuffer().catch(() => Promise.reject(new Refusal(`${name} cannot be read.`)));
  const { game, collection } = await ask(`open?name=${encodeURIComponent(name)}`, blob);
  if (game) openGame(game, { name });
  else await browse(collection);
}

async function openFolder(folder) {
  const file = await new Promise((resolve, reject) => {
    const refuse = () => reject(new Refusal(`The folder ${folder.name} holds no ${RUN_GAMES}. Drop a file, or a tournament's folder.`));
    folder.getFile(RUN_GAMES, {}, (entry) => entry.file(resolve, refuse), refuse);
  });
  await openBlob(file, `${folder.name}/${RUN_GAMES}`);
}

/** A link holds a position file's keys after its `#`, so the position never reaches a log. */
export function linkTo(node) {
  const { game, options, setup } = JSON.parse(session.game.start);
  const parts = { game, options: JSON.stringify(options), setup: JSON.stringify(setup), moves: node.tokens().join(" ") };
  return `${location.origin}${location.pathname}#${new URLSearchParams(Object.entries(parts).filter(([, text]) => text))}`;
}

export async function openLink() {
  const parts = [...new URLSearchParams(location.hash.slice(1))];
  history.replaceState(null, "", location.pathname); // A reload goes on with the game, not with the link.
  const member = ([key, text]) => `${JSON.stringify(key)}: ${["options", "setup"].includes(key) ? text : JSON.stringify(text)}`;
  if (parts.length) await openBlob(new Blob([`{${parts.map(member).join(", ")}}`]), "the link");
}

async function openInDialog(blob, name) {
  try {
    await openBlob(blob, name);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    changeDialog({ problem: error.message });
  }
}

$("open").onclick = () => {
  $("file").value = "";
  change({ dialog: { name: "open" } });
};
$("file").onchange = ({ target: { files } }) => files.length && openInDialog(files[0], files[0].name);
$("load").onclick = () => openInDialog(new Blob([$("pasted").value]), "pasted text");
addEventListener("hashchange", openLink);
addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  if (!event.target.closest?.("input, textarea") && text.trim()) openBlob(new Blob([text]), "pasted text");
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const { files, items } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault();
  const entry = [...items].find((item) => item.kind === "file").webkitGetAsEntry();
  if (entry?.isDirectory) openFolder(entry);
  else openBlob(files[0], files[0].name);
});
watchDialog("open", ({ problem }) => {
  patch($("open-problem"), problem);
  showRecent();
});
