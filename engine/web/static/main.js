// Loads the page's parts, each of which watches the state in core/session.js, and puts the first game on the board.

import "./core/position.js";
import "./parts/analysis.js";
import "./parts/board.js";
import "./parts/clicks.js";
import "./parts/coach.js";
import "./parts/editor.js";
import "./parts/exercise.js";
import "./parts/graph.js";
import "./parts/keys.js";
import "./parts/match.js";
import "./parts/moves.js";
import "./parts/notices.js";
import "./parts/review.js";
import "./parts/rules.js";
import "./parts/saving.js";
import "./parts/table.js";

import { ask } from "./core/api.js";
import { lastTab, load } from "./core/keeper.js";
import { migrate } from "./core/migration.js";
import { change, entryOf } from "./core/session.js";
import { shelved } from "./core/shelf.js";
import { browse, openListed } from "./parts/collection.js";
import { offerGames, startGame } from "./parts/gallery.js";
import { openGame, openLink } from "./parts/opening.js";

const server = await ask("launch");
const { launch, games, game, file, collection } = server;
migrate();
const tab = lastTab();
const reloaded = tab?.launch === launch;
change({ server, lists: reloaded && tab.lists.length ? tab.lists : collection ? [collection] : [] });

// After a reload the page goes on where it was. A new run of the server first shows what its command line named.
const last = tab && shelved(tab.id);
if (last && (reloaded || !game) && entryOf(last.game.name)) {
  load(last);
} else if (game && collection) {
  openListed(collection, 1, game);
} else if (game) {
  openGame(game, { name: file });
} else {
  await startGame(games[0].name);
  if (!collection) offerGames();
}
if (location.hash) await openLink();
else if (collection && !reloaded) await browse();
