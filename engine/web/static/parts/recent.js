// Lists the games on the shelf under Open.

import { $, button, h, patch } from "../core/dom.js";
import { capitalized, counted } from "../core/format.js";
import { load } from "../core/keeper.js";
import { entryOf, session } from "../core/session.js";
import { allShelved, discard, isBlank, shelved } from "../core/shelf.js";

const LONGEST = 40; // Characters of a name or of an option's value

const shortened = (text) => (text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text);

function title({ name, players, info }) {
  const given = JSON.parse(info)?.players;
  const names = players.map((side) => given?.[side]).filter((text) => ["string", "number"].includes(typeof text));
  return [entryOf(name)?.title ?? capitalized(name), names.map((text) => shortened(`${text}`)).join(" – ")].filter(Boolean).join(": ");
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

function entry(kept) {
  const name = title(kept.game);
  const playable = Boolean(entryOf(kept.game.name));
  const lines = [[...origin(kept.game), !playable && "serve its plug-in to open it"], contents(kept)];
  const about = lines.map((parts) => h("div", {}, parts.filter(Boolean).join(" · ")));
  const remove = () => {
    if (!confirm(`Remove "${name}" from this browser, with all the work on it?`)) return;
    discard(kept.id);
    showRecent();
  };
  return h(
    "div",
    { class: "kept" },
    button([h("b", {}, name), about], () => load(shelved(kept.id) ?? kept), { class: "reopen", disabled: !playable }),
    button("×", remove, { class: "remove", title: "Remove", "aria-label": `Remove ${name}` }),
  );
}

export function showRecent() {
  const others = allShelved().filter((kept) => kept.id !== session.id && !isBlank(kept));
  patch($("recent"), others.length && h("h3", {}, "Earlier on this board"), others.map(entry));
}
