// Starting a new game, and opening, pasting and saving files.

import { ask, download, Refusal } from "./api.js";
import { browse } from "./collection.js";
import { $, capitalized, element } from "./dom.js";
import { showRecent } from "./recent.js";
import { address, fresh, load, session } from "./session.js";

function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
}

/** Opens a position or a list of games. The server reads the bytes, so the command line's rules hold. */
async function openBlob(blob, name) {
  const answer = await ask(`open?name=${encodeURIComponent(name)}`, blob);
  closeDialogs();
  if (answer.game) load(fresh(answer.game, { name }));
  else await browse(answer.collection);
}

export async function startGame(name) {
  const { game } = await ask("open", { game: name });
  closeDialogs();
  load(fresh(game));
}

async function openInDialog(blob, name) {
  try {
    await openBlob(blob, name);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    $("open-problem").textContent = error.message;
  }
}

function offerOpening(games) {
  showRecent(games);
  $("open-problem").textContent = $("file").value = "";
  $("open-dialog").showModal();
}

function wholeGame() {
  const [main, ...others] = session.root.all().filter((node) => !node.children.length);
  return { ...address(main), info: session.game.info, variations: others.map((node) => node.tokens()) };
}

async function save(path, body, suffix) {
  const href = URL.createObjectURL(await download(path, body));
  element("a", { href, download: `${session.game.name}.${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  closeDialogs();
}

export function setUpFiles(games) {
  const starter = ({ name, summary }) =>
    element("button", { name, onclick: () => startGame(name) }, element("b", {}, capitalized(name)), summary);
  $("games").append(...games.map(starter));
  $("new").onclick = () => $("new-dialog").showModal();
  for (const button of document.querySelectorAll("[data-close]")) button.onclick = closeDialogs;

  $("open").onclick = () => offerOpening(games);
  $("file").onchange = ({ target: { files } }) => files.length && openInDialog(files[0], files[0].name);
  $("load").onclick = () => openInDialog(new Blob([$("pasted").value]), "pasted text");
  addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text");
    if (!event.target.closest?.("input, textarea") && text.trim()) openBlob(new Blob([text]), "pasted text");
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    openBlob(file, file.name);
  });

  $("save").onclick = async () => {
    $("saved").value = await (await download("file", wholeGame())).text();
    $("save-dialog").showModal();
  };
  $("saved").onfocus = () => $("saved").select();
  $("save-game").onclick = () => save("file", wholeGame(), "json");
  $("save-position").onclick = () => save("file", { ...address(), info: session.game.info }, "json");
  for (const kind of ["png", "svg"]) $(`save-${kind}`).onclick = () => save("picture", { ...address(), kind }, kind);
}
