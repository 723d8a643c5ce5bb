// The move list: a row for each pair of turns, variations below their row, and the ways to move through it.

import { ask } from "./api.js";
import { $, element } from "./dom.js";
import { humanToAct } from "./match.js";
import { address, advance, goTo, on, session } from "./session.js";
import { CHANCE } from "./tree.js";

export const GLYPHS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** Such as "draw:", which a run of chance steps shows only once. */
const prefix = (step) => (step?.actor === CHANCE && step.token.match(/^[^:]+:(?=.)/)?.[0]) || "";

function stepElement(node) {
  const { step, remark } = node;
  const classes = ["step", step.actor === CHANCE && "chance", node === session.cursor && "current", remark?.mark];
  const properties = { className: classes.filter(Boolean).join(" "), onclick: () => goTo(node) };
  const kind = prefix(step) === prefix(node.parent.step) && step.owner === node.parent.step?.owner ? prefix(step) : "";
  const repeated = kind && element("span", { className: "repeated" }, kind);
  return element("span", properties, repeated, step.token.slice(kind.length) + (GLYPHS[remark?.mark] ?? ""));
}

/** A click on it plays the better steps as a variation. */
function comment(node) {
  const { mark, text, from, better } = node.remark;
  const onclick = () => goTo(node.path()[from].follow(better));
  return element("p", { className: `comment ${mark}`, title: "Show the better turn", onclick }, text);
}

/** The other steps that were tried where this one was played. */
const alternatives = (node) => (node.parent.children[0] === node ? node.parent.children.slice(1) : []);

function variation(first) {
  const parts = [];
  for (let node = first; node; node = node.children[0]) {
    if (node === first || node.step.owner !== node.parent.step.owner) {
      parts.push(element("i", { className: `dot player-${node.step.owner}` }));
    }
    parts.push(stepElement(node));
    for (const other of alternatives(node)) parts.push("(", ...variation(other), ")");
  }
  return parts;
}

/** The main line as rows, each of which holds the nodes of the first and of the second player's turn. */
function rows() {
  const result = [];
  for (const node of session.root.end().path().slice(1)) {
    if (!result.length || (node.step.owner === 0 && result.at(-1)[1].length)) result.push([[], []]);
    result.at(-1)[node.step.owner].push(node);
  }
  return result;
}

function showMoves() {
  const list = $("moves");
  const parts = rows().flatMap((turns, index) => [
    element("span", { className: "number" }, `${index + 1}`),
    ...turns.map((turn) => element("div", { className: "turn" }, ...turn.map(stepElement))),
    ...turns.flat().flatMap((node) => [
      ...(node.remark ? [comment(node)] : []),
      ...alternatives(node).map((other) => element("div", { className: "variation" }, ...variation(other))),
    ]),
  ]);
  list.replaceChildren(...parts);

  const current = list.querySelector(".current");
  list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
  const { cursor } = session;
  $("first").disabled = $("back").disabled = !cursor.parent;
  $("forward").disabled = $("last").disabled = !cursor.children.length;
  $("promote").hidden = cursor.onMainLine;
}

/** Goes to the next or previous variation of the step at the cursor. */
export function switchVariation(direction) {
  const siblings = session.cursor.parent?.children ?? [];
  goTo(siblings.at((siblings.indexOf(session.cursor) + direction) % siblings.length));
}

async function playTyped(event) {
  const field = event.target;
  if (event.key !== "Enter" || !field.value.trim() || !humanToAct()) return;
  const { cursor } = session;
  const steps = await ask("steps", { ...address(), text: field.value });
  field.value = "";
  if (cursor === session.cursor && humanToAct()) advance(steps);
}

export function setUpMoves() {
  $("first").onclick = () => goTo(session.root);
  $("back").onclick = () => goTo(session.cursor.parent);
  $("forward").onclick = () => goTo(session.cursor.children[0]);
  $("last").onclick = () => goTo(session.cursor.end());
  $("promote").onclick = () => (session.cursor.promote(), goTo(session.cursor));
  $("typed").onkeydown = playTyped;
  on("cursor", showMoves);
  on("settings", showMoves);
  on("view", () => $("tokens").replaceChildren(...session.view.steps.map((step) => new Option(step.token))));
}
