// The move list: a row for each turn, comments and variations below it, and the ways to move through it.

import { ask } from "../core/api.js";
import { $, button, classes, h, patch, playerDot } from "../core/dom.js";
import { GLYPHS } from "../core/format.js";
import { address, advance, goTo, humanToAct, isAlone, notify, session, watch } from "../core/session.js";
import { CHANCE, Node } from "../core/tree.js";
import { revealBoard } from "./board.js";
import { showSteps } from "./coach.js";

/** Nodes in runs, in each of which a node goes with the one before it. */
function runs(nodes, together) {
  const found = [];
  for (const node of nodes) {
    if (found.length && together(node.parent.step, node.step)) found.at(-1).push(node);
    else found.push([node]);
  }
  return found;
}

const turnsIn = (nodes) => runs(nodes, (one, next) => one.owner === next.owner && (!isAlone() || next.actor === CHANCE));
const phrasesIn = (turn) => runs(turn, (one, next) => one.actor === CHANCE && next.actor === CHANCE);

/** One step, or a run of chance steps. */
function phrase(nodes) {
  const last = nodes.at(-1);
  const { step, remark, words } = last;
  const tokens = nodes.map((node) => node.step.token).join(" ");
  const kinds = [step.actor === CHANCE && "chance", nodes.includes(session.cursor) && "current", remark?.mark, !words && "unsaid"];
  const attributes = { class: classes("step", ...kinds), title: tokens, onclick: () => (goTo(last), revealBoard()) };
  return h("span", attributes, words ?? tokens, remark && ` ${GLYPHS[remark.mark]}`);
}

function comment(node) {
  const { mark, text, why, from, better } = node.remark;
  const content = h("span", {}, h("b", { class: mark }, text), why && ` ${why}`);
  return button(content, () => showSteps(node, from, better), { class: "comment", title: "Show the better turn" });
}

/** The other steps that were tried where this one was played. */
const alternatives = (node) => (node.parent.children[0] === node ? node.parent.children.slice(1) : []);

function variation(first) {
  const nodes = first.end().path().slice(first.path().length - 1);
  const inner = (run) => run.flatMap(alternatives).map((other) => ["(", variation(other), ")"]);
  return turnsIn(nodes).map((turn) => [playerDot(turn[0].step.owner), phrasesIn(turn).map((run) => [phrase(run), inner(run)])]);
}

function row(turn, index) {
  return h(
    "li",
    {},
    h("span", { class: "number" }, `${index + 1}`, playerDot(turn[0].step.owner)),
    h("div", { class: "turn" }, phrasesIn(turn).map(phrase)),
    turn.filter((node) => node.remark).map(comment),
    turn.flatMap(alternatives).map((other) => h("div", { class: "variation" }, variation(other))),
  );
}

function showMoves() {
  const { root, cursor } = session;
  patch($("moves"), turnsIn(root.end().path().slice(1)).map(row));
  $("first").disabled = $("back").disabled = !cursor.parent;
  $("forward").disabled = $("last").disabled = !cursor.children.length;
  $("promote").hidden = cursor.onMainLine;
}

function scrollToCursor() {
  const list = $("moves");
  const current = list.querySelector(".current");
  const top = current?.offsetTop ?? 0;
  if (top < list.scrollTop || top + 40 > list.scrollTop + list.clientHeight) list.scrollTop = top - list.clientHeight / 2;
}

/** Goes to the next or previous variation of the step at the cursor. */
export function switchVariation(direction) {
  const siblings = session.cursor.parent?.children ?? [];
  goTo(siblings.at((siblings.indexOf(session.cursor) + direction) % siblings.length));
}

async function playTyped({ key, target }) {
  if (key !== "Enter" || !target.value.trim() || !session.view) return;
  if (!humanToAct()) return notify(session.view.estimate ? "The game is over." : "It is the engine's turn.");
  const { cursor } = session;
  const steps = await ask("steps", { ...address(), text: target.value });
  target.value = "";
  if (cursor === session.cursor && humanToAct() && steps.length) advance(steps);
}

$("first").onclick = () => goTo(session.root);
$("back").onclick = () => goTo(session.cursor.parent);
$("forward").onclick = () => goTo(session.cursor.children[0]);
$("last").onclick = () => goTo(session.cursor.end());
$("promote").onclick = () => (session.cursor.promote(), goTo(session.cursor));
$("typed").onkeydown = playTyped;
watch(showMoves, () => [Node.edition, session.cursor]);
watch(scrollToCursor, () => [session.cursor, session.cursor.words, session.settings.report]);
new ResizeObserver(scrollToCursor).observe($("moves"));
watch(
  () => session.view && patch($("tokens"), session.view.steps.map(({ token }) => h("option", { value: token }))),
  () => [session.view],
);
