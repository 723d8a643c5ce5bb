// The steps that the user does not make: the engine's in a match, and those of chance.

import { Search } from "./api.js";
import { $, capitalized, element, playerDot } from "./dom.js";
import { address, configure, goTo, on, play, session } from "./session.js";
import { CHANCE, NOBODY } from "./tree.js";

const PAUSE = { reply: 350, roll: 250 }; // In milliseconds, so that the eye can follow

const search = new Search();
let timer;

const engineToAct = () => session.view !== null && session.settings.match?.engine === session.view.actor;

export function humanToAct() {
  return session.view !== null && session.view.actor !== NOBODY && !session.settings.editing && !engineToAct();
}

/** Draws outcomes by their probabilities until a player is to act. */
export function roll() {
  if (session.view?.actor !== CHANCE) return;
  const { steps } = session.view;
  let rest = Math.random();
  play((steps.find((step) => (rest -= step.probability) < 0) ?? steps.at(-1)).token, "roll");
}

async function reply() {
  const earliest = performance.now() + PAUSE.reply;
  $("resume").hidden = true;
  await search.run("reply", { ...address(), level: session.settings.level }, ({ token }) => {
    timer = setTimeout(() => play(token), earliest - performance.now());
  });
}

function halt() {
  search.stop();
  clearTimeout(timer);
}

// Someone who looks back through the game, or at a variation of a match, does not want it to go on from there.
function proceed(cause) {
  halt();
  const { view, cursor, settings } = session;
  if (!view || settings.editing) return;
  const goesOn = cause !== "look" || (!cursor.children.length && (!settings.match || cursor.onMainLine));
  $("resume").hidden = !engineToAct();
  $("hint").disabled = !humanToAct() || view.actor === CHANCE;
  if (view.actor === CHANCE && cause === "roll") timer = setTimeout(roll);
  else if (view.actor === CHANCE && settings.autoRoll && goesOn) timer = setTimeout(roll, PAUSE.roll);
  else if (engineToAct() && goesOn) reply();
}

function offerMatch() {
  const sides = session.game.players.map((name, index) => element("option", { value: index }, capitalized(name)));
  $("own-side").replaceChildren(...sides);
  $("own-side").value = session.view?.owner ?? 0;
  $("level").value = session.settings.level;
  $("challenge-dialog").showModal();
}

function beginMatch() {
  const own = Number($("own-side").value);
  const level = Number($("level").value);
  $("challenge-dialog").close();
  configure({ match: { engine: 1 - own }, level, flipped: own === 1, analysing: false, autoRoll: true });
  goTo(session.cursor, "play");
}

export function setUpMatch(levels) {
  const describe = (level) => `${level} · ${levels[level - 1]}`;
  $("level").append(...levels.map((_, index) => element("option", { value: index + 1 }, describe(index + 1))));
  $("challenge").onclick = offerMatch;
  $("begin").onclick = beginMatch;
  $("resume").onclick = reply;
  $("leave").onclick = () => configure({ match: null, analysing: true });
  $("auto-roll").onchange = (event) => configure({ autoRoll: event.target.checked });
  on("cursor", halt);
  on("view", proceed);
  on("settings", (changes) => {
    const { match, level, autoRoll } = session.settings;
    $("auto-roll").checked = autoRoll;
    $("match").hidden = !match;
    if (match) $("match-title").replaceChildren(playerDot(match.engine), `Engine, level ${describe(level)}`);
    if (["match", "autoRoll", "editing"].some((name) => name in changes)) proceed("look");
  });
}
