// Lists the games on the shelf under Open.

import { $, capitalized, counted, element } from "./dom.js";
import { idOnBoard } from "./keeper.js";
import { load } from "./session.js";
import { allShelved, discard, isBlank, shelved } from "./shelf.js";

const LONGEST = 40; // Characters of a name or of an option's value

const shortened = (text) => (text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text);

function title({ name, players, info }) {
  const given = JSON.parse(info)?.players;
  const names = players.map((side) => given?.[side]).filter((text) => ["string", "number"].includes(typeof text));
  return [capitalized(name), names.map((text) => shortened(`${text}`)).join(" – ")].filter(Boolean).join(": ");
}

function origin({ source, start }) {
  const { options = {}, setup } = JSON.parse(start);
  const option = ([name, value]) => (typeof value === "object" ? `own ${name}` : `${name} ${shortened(`${value}`)}`);
  const file = source?.number ? `game ${source.number} of ${source.name}` : source?.name;
  return [file, ...Object.entries(options).map(option), setup && "own setup"];
}

function contents({ tree, undone, settings: { match, editing, report }, time }) {
  const parents = new Set(tree.nodes.map(([parent]) => parent));
  const [steps, ...variations] = [...tree.nodes.keys()].filter((index) => !parents.has(index));
  return [
    counted(steps, "step"),
    variations.length && counted(variations.length, "variation"),
    report && "reviewed",
    match && "against the engine",
    editing && "unfinished edits",
    undone.length && "more to restore",
    new Date(time).toLocaleString(),
  ];
}

function entry(kept, playable) {
  const name = title(kept.game);
  const lines = [[...origin(kept.game), !playable && "serve its plug-in to open it"], contents(kept)];
  const about = lines.map((parts) => element("div", {}, parts.filter(Boolean).join(" · ")));
  const reopen = () => {
    $("open-dialog").close();
    load(shelved(kept.id) ?? kept);
  };
  const remove = () => {
    if (!confirm(`Remove "${name}" from this browser, with all the work on it?`)) return;
    discard(kept.id);
    row.remove();
  };
  const row = element(
    "div",
    { className: "kept" },
    element("button", { className: "reopen", disabled: !playable, onclick: reopen }, element("b", {}, name), ...about),
    element("button", { className: "remove", title: "Remove", ariaLabel: `Remove ${name}`, onclick: remove }, "×"),
  );
  return row;
}

export function showRecent(games) {
  const others = allShelved().filter((kept) => kept.id !== idOnBoard() && !isBlank(kept));
  const entries = others.map((kept) => entry(kept, games.some(({ name }) => name === kept.game.name)));
  $("recent").replaceChildren(...(entries.length ? [element("h3", {}, "Earlier on this board"), ...entries] : []));
}
