// Lists the games of a tournament, a page at a time. The page holds the served list and the last few that were opened.

import { ask, Refusal } from "./api.js";
import { $, capitalized, element, toast } from "./dom.js";
import { storeNow } from "./keeper.js";
import { announce, fresh, load, on, session } from "./session.js";
import { allShelved, isSpare } from "./shelf.js";

const MAX_OPENED = 4; // As many as the server keeps

let served = null;

/** Makes a list the one that Games shows. */
function bringForward(list) {
  const lists = [list, ...session.lists.filter(({ key }) => key !== list.key)];
  const dropped = lists.filter(({ key }) => key !== served?.key).slice(MAX_OPENED);
  session.lists = lists.filter((other) => !dropped.includes(other));
  announce("lists");
}

/** Puts a list's game on the board, with any work that was done on it before. */
export function openListed(list, number, game) {
  const moves = game.lines[0].map((step) => step.token).join(" ");
  const name = list.name.split(/[\\/]/).slice(-2).join("/"); // Every tournament's file has the same name.
  const original = fresh(game, { name, number, moves });
  const isSame = ({ start, info, source }) => start === game.start && info === game.info && source?.moves === moves;
  storeNow();
  const worked = allShelved().find((kept) => isSame(kept.game) && !isSpare(kept));
  bringForward({ ...list, current: number });
  load(worked ?? original);
  if (worked) toast("This is the game as you left it.", "Open the original", () => load(original));
}

function gameRow(list, { number, cells }) {
  const open = async () => {
    const game = await ask(`collections/${list.key}/${number}`);
    $("browse-dialog").close();
    openListed(list, number, game);
  };
  const className = number === list.current ? "current" : "";
  const first = element("td", {}, element("button", {}, `${number}`));
  return element("tr", { className, onclick: open }, first, ...cells.map((text) => element("td", {}, text)));
}

function showListing(list, { total, columns, rows, page, pages }) {
  const headings = ["#", ...columns].map((text) => element("th", {}, capitalized(text)));
  $("browse-title").textContent = `${list.name}: ${total} games`;
  $("listing").replaceChildren(element("tr", {}, ...headings), ...rows.map((row) => gameRow(list, row)));
  $("page").textContent = `${page} of ${pages}`;
  $("earlier").disabled = page === 1;
  $("later").disabled = page === pages;
}

/** The dialog opens even if the list cannot be had, since it is the way to the others. */
export async function browse(list = session.lists[0], page = list.page ?? 1) {
  try {
    const listing = await ask(`collections/${list.key}?page=${page}`);
    list = { ...list, page: listing.page };
    showListing(list, listing);
    $("browse-problem").textContent = "";
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    showListing(list, { total: 0, columns: [], rows: [], page: 1, pages: 1 });
    $("browse-title").textContent = list.name;
    $("browse-problem").textContent = capitalized(error.message);
  }
  bringForward(list);
  if (!$("browse-dialog").open) $("browse-dialog").showModal();
}

function showLists() {
  const { lists } = session;
  $("browse").hidden = !lists.length;
  $("list-choice").hidden = lists.length < 2;
  $("lists").replaceChildren(...lists.map(({ key, name }) => new Option(name, key)));
}

/** `named` is the list from the command line, and `lists` those that the tab held in this run of the server. */
export function setUpCollection(named, lists) {
  served = named;
  session.lists = lists.length || !named ? lists : [named];
  const turn = (pages) => () => browse(session.lists[0], session.lists[0].page + pages);
  $("browse").onclick = () => browse();
  $("earlier").onclick = turn(-1);
  $("later").onclick = turn(1);
  $("lists").onchange = ({ target }) => browse(session.lists.find(({ key }) => key === target.value));
  on("lists", showLists);
  showLists();
}
