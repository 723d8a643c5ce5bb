// Sets up the page's parts, and puts the first game on the board.

import { setUpAnalysis } from "./analysis.js";
import { ask, Refusal } from "./api.js";
import { setUpClicks } from "./clicks.js";
import { browse, setUpCollection } from "./collection.js";
import { $, toast } from "./dom.js";
import { setUpEditor } from "./editor.js";
import { setUpFiles, startGame } from "./files.js";
import { setUpGraph } from "./graph.js";
import { setUpKeys } from "./keys.js";
import { setUpMatch } from "./match.js";
import { setUpMoves } from "./moves.js";
import { setUpReview } from "./review.js";
import { configure, openGame, restore, session } from "./session.js";
import { keepSession, shelve, storedSession } from "./storage.js";
import { setUpTable } from "./table.js";

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message);
});

const { launch, games, levels, game, collection } = await ask("launch");
setUpTable(games);
setUpClicks();
setUpMatch(levels);
setUpAnalysis();
setUpMoves();
setUpGraph();
setUpReview();
setUpEditor();
setUpFiles(games);
setUpCollection();
setUpKeys();
keepSession(launch);
$("flip").onclick = () => configure({ flipped: !session.settings.flipped });

// After a reload the page goes on where it was. A new run of the server first shows what its command line named.
const stored = storedSession();
if (stored?.launch === launch) {
  restore(stored);
} else if (!game && games.some(({ name }) => name === stored?.game.name)) {
  restore({ ...stored, settings: { ...stored.settings, collection } });
} else {
  shelve(stored);
  session.settings.collection = collection;
  if (game) openGame(game);
  else await startGame(games[0].name);
  if (!game && !collection) $("new-dialog").showModal();
}
if (collection && stored?.launch !== launch) await browse();
