// Saving the game, the position, a picture or a link.

import { download } from "../core/api.js";
import { $ } from "../core/dom.js";
import { address, change, notify, session } from "../core/session.js";
import { closeDialog, watchDialog } from "./notices.js";
import { linkTo } from "./opening.js";

/** `recorded` tells the server which steps the result in `info` is about. */
const line = (node) => ({ ...address(node), info: session.game.info, recorded: session.game.recorded });

function wholeGame() {
  const [main, ...others] = session.root.all().filter((node) => !node.children.length);
  return { ...line(main), variations: others.map((node) => node.tokens()) };
}

async function save(path, body, suffix) {
  const href = URL.createObjectURL(await download(path, body));
  Object.assign(document.createElement("a"), { href, download: `${session.game.name}.${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  closeDialog();
}

async function copyLink() {
  $("link").select();
  const copied = await navigator.clipboard?.writeText($("link").value).then(() => true, () => false);
  notify(copied ? "The link is copied." : "The link is selected: copy it with the keyboard or the menu.");
}

$("save").onclick = async () => change({ dialog: { name: "save", text: await (await download("file", wholeGame())).text() } });
$("saved").onfocus = () => $("saved").select();
$("copy-link").onclick = copyLink;
$("save-game").onclick = () => save("file", wholeGame(), "json");
$("save-position").onclick = () => save("file", line(session.cursor), "json");
for (const kind of ["png", "svg"]) $(`save-${kind}`).onclick = () => save("picture", { ...address(), kind }, kind);
watchDialog("save", ({ text }) => {
  $("saved").value = text;
  $("link").value = linkTo(session.cursor);
});
