// Lists the games of a tournament, a page at a time.

import { ask } from "./api.js";
import { $, capitalized, element } from "./dom.js";
import { configure, on, openGame, session } from "./session.js";

function gameRow(collection, { number, cells }) {
  const open = async () => {
    const game = await ask(`collections/${collection.key}/${number}`);
    $("browse-dialog").close();
    configure({ collection: { ...collection, current: number } });
    openGame(game);
  };
  const className = number === collection.current ? "current" : "";
  const first = element("td", {}, element("button", {}, `${number}`));
  return element("tr", { className, onclick: open }, first, ...cells.map((text) => element("td", {}, text)));
}

export async function browse(page = session.settings.collection.page ?? 1) {
  const listing = await ask(`collections/${session.settings.collection.key}?page=${page}`);
  const collection = { ...session.settings.collection, page: listing.page };
  configure({ collection });
  const headings = ["#", ...listing.columns].map((text) => element("th", {}, capitalized(text)));
  $("browse-title").textContent = `${listing.name}: ${listing.total} games`;
  $("listing").replaceChildren(element("tr", {}, ...headings), ...listing.rows.map((row) => gameRow(collection, row)));
  $("page").textContent = `${listing.page} of ${listing.pages}`;
  $("earlier").disabled = listing.page === 1;
  $("later").disabled = listing.page === listing.pages;
  if (!$("browse-dialog").open) $("browse-dialog").showModal();
}

export function setUpCollection() {
  $("browse").onclick = () => browse();
  $("earlier").onclick = () => browse(session.settings.collection.page - 1);
  $("later").onclick = () => browse(session.settings.collection.page + 1);
  on("settings", () => ($("browse").hidden = !session.settings.collection));
}
