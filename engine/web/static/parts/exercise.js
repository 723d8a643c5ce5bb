// Puzzles, and learning from one's mistakes. In both the user is to find a turn, with the engine and the moves hidden.
//
// `settings.exercise` is {kind, at, solution, played, player, task, why}: "puzzle" or "mistake"; the tokens that lead to its
// position, those of the turn to find and those of the game's own; whose turn it is; and the words for before and after.

import { ask, Refusal, search, task } from "../core/api.js";
import { $, button } from "../core/dom.js";
import { capitalized, sentence } from "../core/format.js";
import { load } from "../core/keeper.js";
import { advance, attempted, change, configure, fresh, goTo, notify, session, watch } from "../core/session.js";
import { revealBoard } from "./board.js";
import { openNumbered } from "./collection.js";
import { mistakes } from "./review.js";

const tokensOf = (steps) => steps.map((step) => step.token);

/** The settings in which a game opens if its file holds a solution. */
export function asPuzzle({ puzzle, lines, players }) {
  if (!puzzle) return {};
  const { owner: player } = puzzle.solution[0];
  const exercise = { kind: "puzzle", at: tokensOf(lines[0]), solution: tokensOf(puzzle.solution), player, task: puzzle.task };
  return { exercise, flipped: players.length === 2 && player === 1 };
}

/** In the order of the game. */
const lessonsOf = (player) => mistakes().filter((node) => node.step.owner === player);

/** Sets the player's first mistake after so many steps. */
export function learnFrom(player, after = -1) {
  dropAttempts();
  const node = lessonsOf(player).find(({ remark }) => remark.from > after);
  if (!node) return leave(), notify(`That was the last of ${session.game.players[player]}'s mistakes.`);
  const { from, better, played, why } = node.remark;
  const start = node.path()[from];
  const task = `${played ? `In the game: ${played.words}. ` : ""}Find a better turn.`;
  configure({ exercise: { kind: "mistake", at: start.tokens(), solution: tokensOf(better), played: played?.tokens, player, task, why } });
  change({ dialog: null });
  goTo(start);
  revealBoard();
}

/** A turn that solves the exercise stays in the game as a variation. Others leave no trace. */
function dropAttempts() {
  const kept = session.answer?.solved ? session.cursor.path() : [];
  const { exercise } = session.settings;
  for (const node of session.tried.filter((node) => !kept.includes(node))) node.remove();
  if (exercise && !kept.length) goTo(session.root.find(exercise.at));
  change({ tried: [] });
}

export function retry() {
  dropAttempts();
  goTo(session.root.find(session.settings.exercise.at));
}

async function reveal() {
  const { exercise } = session.settings;
  const steps = await ask("steps", { start: session.game.start, moves: exercise.at, text: exercise.solution.join(" ") });
  if (session.settings.exercise !== exercise) return;
  retry();
  advance(steps, "shown");
}

function leave() {
  dropAttempts();
  configure({ exercise: null });
  goTo(session.cursor);
}

function next() {
  const { kind, player, at } = session.settings.exercise;
  const { source } = session.game;
  const list = session.lists.find(({ key }) => key === source?.key);
  if (kind === "mistake") learnFrom(player, at.length);
  else if (list) return openNumbered(list, source.number + 1);
  else change({ seeking: true });
}

async function seek(signal) {
  const request = { start: session.game.start, seed: Math.floor(Math.random() * 2 ** 31) };
  for await (const { game } of search("puzzle", request, signal)) return load(fresh(game, { name: "puzzle" }, asPuzzle(game)));
  throw new Refusal("No puzzle was found in the time of one search. Try again, or start the server with a longer --time.");
}

function heading({ kind, player, at }) {
  const name = session.game.players[player];
  if (kind === "puzzle") return `Puzzle: ${name} to move`;
  const lessons = lessonsOf(player);
  return `${capitalized(name)}'s mistake ${lessons.findIndex(({ remark }) => remark.from === at.length) + 1} of ${lessons.length}`;
}

export function exerciseCard() {
  const { settings, answer, visit, seeking } = session;
  const { exercise } = settings;
  if (seeking) return { title: "Looking for a puzzle…", buttons: [button("Cancel", () => change({ seeking: false }))] };
  const solved = attempted() && answer?.solved;
  const failed = attempted() && answer && !solved;
  const buttons = [
    !solved && button("Try again", retry, { id: "retry", class: failed && "primary", disabled: session.cursor.tokens().length === exercise.at.length }),
    !solved && button("Show the solution", reveal, { id: "reveal" }),
    button(solved ? "Next" : "Skip", next, { id: "next", class: solved && "primary" }),
    button("Analyse", leave, { id: "leave-exercise" }),
  ];
  if (solved) return { title: visit.cause === "shown" ? `The solution: ${answer.words}` : "Right!", tone: "solved", text: answer.why || exercise.why, buttons };
  if (failed) return { title: answer.problem ?? "That is not it", tone: "problem", text: answer.why, buttons };
  return { title: heading(exercise), text: attempted() ? "Checking…" : sentence(exercise.task), buttons };
}

$("puzzles").onclick = () => change({ seeking: true });
watch(() => document.body.classList.toggle("exercising", Boolean(session.settings.exercise)));
task(
  () => session.seeking && [session.root],
  seek,
  (problem) => (change({ seeking: false }), notify(problem)),
);
