// The steps that the user does not make: the engine's in a match, and those of chance.

import { pause, search, task } from "../core/api.js";
import { $, button, h, patch, playerDot } from "../core/dom.js";
import { capitalized, listed, sentence } from "../core/format.js";
import { load } from "../core/keeper.js";
import { address, change, configure, engineToAct, fresh, goTo, humanToAct, isEngine } from "../core/session.js";
import { notify, play, playerToAct, session, watch } from "../core/session.js";
import { CHANCE, NOBODY } from "../core/tree.js";
import { tutorHolds } from "./coach.js";
import { closeDialog, watchDialog } from "./notices.js";

const PAUSE = { reply: 350, roll: 250 }; // In milliseconds, so that the eye can follow

const levelName = (level) => `${level} · ${session.server.levels[level - 1]}`;

/** Draws outcomes by their probabilities until a player is to act. */
export function roll() {
  if (session.view?.actor !== CHANCE) return;
  const { steps } = session.view;
  let rest = Math.random();
  play((steps.find((step) => (rest -= step.probability) < 0) ?? steps.at(-1)).token, "roll");
}

/** Someone who looks back through the game, or at a variation of a match, does not want it to go on from there. */
function goesOn() {
  const { view, visit, cursor, settings } = session;
  if (!view || settings.editing || settings.exercise || tutorHolds()) return false;
  return visit.cause !== "look" || (!cursor.children.length && (!settings.match || cursor.onMainLine));
}

export const isThinking = () => engineToAct() && goesOn() && !session.stalled;

const isRolling = () => goesOn() && session.view.actor === CHANCE && (session.settings.autoRoll || session.visit.cause === "roll");

async function reply(signal) {
  const earliest = performance.now() + PAUSE.reply;
  for await (const { token } of search("reply", { ...address(), level: session.settings.level }, signal)) {
    await pause(earliest - performance.now(), signal);
    return play(token);
  }
}

async function rollSoon(signal) {
  await pause(session.visit.cause === "roll" ? 0 : PAUSE.roll, signal);
  roll();
}

/** From the position on the board or, with `anew`, from the start of its game. */
function begin(match, settings, anew) {
  const flipped = session.game.players.length === 2 && match.engines.join() === "0";
  const all = { match, flipped, analysing: false, ...settings };
  if (anew) load(fresh({ ...session.game, info: "null", details: [], warnings: [], recorded: null, lines: [] }));
  configure({ ...all, exercise: null });
  goTo(session.cursor, "play");
}

/** Everyone moves on by one seat. */
function rematch() {
  const { match, autoRoll } = session.settings;
  const engines = match.engines.map((player) => (player + 1) % session.game.players.length);
  begin({ ...match, engines }, { autoRoll }, true);
}

export const offerMatch = () => change({ dialog: { name: "challenge", anew: session.view?.actor === NOBODY } });

function showOffer({ anew }) {
  const { game, view, settings, server } = session;
  const own = game.players.length === 1 ? null : anew ? 0 : (view?.owner ?? 0);
  const type = game.players.length === 2 ? "radio" : "checkbox";
  const seat = (name, player) =>
    h("label", {}, h("input", { type, name: "own", defaultValue: player, checked: player === own }), playerDot(player), capitalized(name));
  patch($("challenge-title"), anew ? "Play the engine in a new game" : "Play the engine from this position");
  patch($("own-sides"), game.players.map(seat));
  patch($("level"), server.levels.map((_, index) => h("option", { value: index + 1 }, levelName(index + 1))));
  $("level").value = settings.level;
  $("match-rolls").parentNode.hidden = game.chance === false;
}

function acceptOffer() {
  const own = [...$("own-sides").querySelectorAll(":checked")].map((input) => Number(input.value));
  const engines = [...session.game.players.keys()].filter((player) => !own.includes(player));
  const autoRoll = session.game.chance !== false && $("match-rolls").checked;
  begin({ engines, tutor: $("tutor").checked }, { level: Number($("level").value), autoRoll }, session.dialog.anew);
  closeDialog();
}

/** The engine's last turn, for someone who did not see it happen. */
function lastReply() {
  const path = session.cursor.path().slice(1);
  const end = path.findLastIndex(({ step }) => step.actor !== CHANCE);
  const owner = path[end]?.step.owner;
  if (!isEngine(owner)) return null;
  const turn = path.slice(path.findLastIndex(({ step }, index) => index < end && step.owner !== owner) + 1, end + 1);
  const words = turn.filter(({ step }) => step.actor !== CHANCE).map((node) => node.words ?? node.step.token);
  return sentence(`${session.game.players[owner]}: ${words.join("; ")}`);
}

function showMatch() {
  const { view, game, settings } = session;
  const { match, level, exercise } = settings;
  $("match").hidden = !match || Boolean(exercise);
  if (!match || !view) return;
  const own = game.players.filter((_, player) => !isEngine(player));
  const over = view.actor === NOBODY;
  patch($("match-title"), `${own.length ? `You play ${listed(own)}` : "You watch"}. Level ${levelName(level)}`);
  patch($("last-reply"), lastReply());
  patch(
    $("match-buttons"),
    over && button("Rematch", rematch, { id: "rematch", class: "primary" }),
    !over && button("Hint", hint, { id: "hint", title: "Show a good turn (H)", disabled: !humanToAct() || !playerToAct() }),
    engineToAct() && !isThinking() && !tutorHolds() && button("Let the engine move", resume, { id: "resume" }),
    button("Stop playing", () => configure({ match: null, analysing: true }), { id: "leave" }),
  );
}

const resume = () => change({ stalled: false, visit: { cause: "play" } });

export const hint = () => humanToAct() && playerToAct() && change({ hinted: true });

$("challenge").onclick = offerMatch;
$("begin").onclick = acceptOffer;
watchDialog("challenge", showOffer);
watch(showMatch);
task(() => isRolling() && [session.visit], rollSoon);
task(
  () => isThinking() && [session.visit, session.settings.level],
  reply,
  (problem) => (change({ stalled: true }), notify(problem)),
);
