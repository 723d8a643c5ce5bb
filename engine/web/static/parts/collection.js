// Lists the games of a tournament, a page at a time. The page holds the served list and the last few that were opened.

import { ask, Refusal } from "../core/api.js";
import { $, h, patch } from "../core/dom.js";
import { capitalized, counted } from "../core/format.js";
import { load, storeNow } from "../core/keeper.js";
import { change, fresh, notify, session, watch } from "../core/session.js";
import { allShelved, isSpare } from "../core/shelf.js";
import { asPuzzle } from "./exercise.js";
import { watchDialog } from "./notices.js";

const MAX_OPENED = 4; // As many as the server keeps
const NO_LISTING = { total: 0, columns: [], rows: [], page: 1, pages: 1 };

/** Makes a list the one that Games shows. */
function bringForward(list) {
  const lists = [list, ...session.lists.filter(({ key }) => key !== list.key)];
  const dropped = lists.filter(({ key }) => key !== session.server.collection?.key).slice(MAX_OPENED);
  change({ lists: lists.filter((other) => !dropped.includes(other)) });
}

/** Puts a list's game on the board, with any work that was done on it before. */
export function openListed(list, number, game) {
  const moves = game.lines[0].map((step) => step.token).join(" ");
  const name = list.name.split(/[\\/]/).slice(-2).join("/"); // Every tournament's file has the same name.
  const original = fresh(game, { name, number, moves, ...(game.puzzle && { key: list.key }) }, asPuzzle(game));
  const isSame = ({ start, info, source }) => start === game.start && info === game.info && source?.moves === moves;
  storeNow();
  const worked = !game.puzzle && allShelved().find((kept) => isSame(kept.game) && !isSpare(kept));
  bringForward({ ...list, current: number });
  load(worked || original);
  if (worked) notify("This is the game as you left it.", "Open the original", () => load(original));
}

export const openNumbered = async (list, number) => openListed(list, number, await ask(`collections/${list.key}/${number}`));

/** The dialog opens even if the list cannot be had, since it is the way to the others. */
export async function browse(list = session.lists[0], page = list.page ?? 1) {
  const listing = await ask(`collections/${list.key}?page=${page}`).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    return { ...NO_LISTING, problem: error.message };
  });
  bringForward({ ...list, page: listing.page });
  change({ dialog: { name: "browse", listing } });
}

function gameRow(list, { number, cells }) {
  const attributes = { class: number === list.current && "current", onclick: () => openNumbered(list, number) };
  return h("tr", attributes, h("td", {}, h("button", {}, `${number}`)), cells.map((text) => h("td", {}, text)));
}

function showListing({ listing: { total, columns, rows, page, pages, problem } }) {
  const { lists } = session;
  const [list] = lists;
  const headings = ["#", ...columns].map((text) => h("th", {}, capitalized(text)));
  patch($("browse-title"), problem ? list.name : `${list.name}: ${counted(total, "game")}`);
  patch($("browse-problem"), problem && capitalized(problem));
  patch($("listing"), rows.length && h("tr", {}, headings), rows.map((row) => gameRow(list, row)));
  patch($("page"), `${page} of ${pages}`);
  $("earlier").disabled = page === 1;
  $("later").disabled = page === pages;
  $("list-choice").hidden = lists.length < 2;
  patch($("lists"), lists.map(({ key, name }) => h("option", { value: key }, name)));
  $("lists").value = list.key;
}

const turn = (pages) => () => browse(session.lists[0], session.lists[0].page + pages);

$("browse").onclick = () => browse();
$("earlier").onclick = turn(-1);
$("later").onclick = turn(1);
$("lists").onchange = ({ target }) => browse(session.lists.find(({ key }) => key === target.value));
watchDialog("browse", showListing);
watch(() => ($("browse").hidden = !session.lists.length));
