// Sets up the page's parts, and puts the first game on the board.

import { setUpAnalysis } from "./analysis.js";
import { ask, Refusal } from "./api.js";
import { setUpClicks } from "./clicks.js";
import { browse, openListed, setUpCollection } from "./collection.js";
import { $, toast } from "./dom.js";
import { setUpEditor } from "./editor.js";
import { setUpFiles, startGame } from "./files.js";
import { setUpGraph } from "./graph.js";
import { lastTab, setUpKeeper } from "./keeper.js";
import { setUpKeys } from "./keys.js";
import { setUpMatch } from "./match.js";
import { migrate } from "./migration.js";
import { setUpMoves } from "./moves.js";
import { setUpReview } from "./review.js";
import { configure, fresh, load, session } from "./session.js";
import { shelved } from "./shelf.js";
import { setUpTable } from "./table.js";
import { setUpUndo } from "./undo.js";

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message);
});

const { launch, games, levels, game, file, collection } = await ask("launch");
migrate();
const tab = lastTab();
const reloaded = tab?.launch === launch;

setUpKeeper(launch);
setUpTable(games);
setUpClicks();
setUpMatch(levels);
setUpAnalysis();
setUpMoves();
setUpUndo();
setUpGraph();
setUpReview();
setUpEditor();
setUpFiles(games);
setUpCollection(collection, reloaded ? tab.lists : []);
setUpKeys();
$("flip").onclick = () => configure({ flipped: !session.settings.flipped });

// After a reload the page goes on where it was. A new run of the server first shows what its command line named.
const last = tab && shelved(tab.id);
if (last && (reloaded || !game) && games.some(({ name }) => name === last.game.name)) {
  load(last);
} else if (game && collection) {
  openListed(collection, 1, game);
} else if (game) {
  load(fresh(game, { name: file }));
} else {
  await startGame(games[0].name);
  if (!collection) $("new-dialog").showModal();
}
if (collection && !reloaded) await browse();
