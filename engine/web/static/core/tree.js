// A game with its variations. A node is the position after its step; its first child continues the line.

export const CHANCE = 2;
export const NOBODY = 3;

export class Node {
  static edition = 0; // Grows when the steps of a tree change, or what is said of them

  children = [];
  estimate = null; // {value, values, exact, seconds}: the players' expected returns, and the search behind them
  remark = null; // {mark, text, from, better, ...}: what the review said of the decision that went wrong at this step
  words = null; // For the step, or for the run of chance steps up to it. They are not stored.

  /** `step` is {token, actor, owner}, and null at the root. */
  constructor(parent = null, step = null) {
    this.parent = parent;
    this.step = step;
    Node.edition += 1;
  }

  /** The child for a step, which is added as the last variation if it is new. */
  child({ token, actor, owner }) {
    const known = this.children.find((child) => child.step.token === token);
    if (!known) this.children.push(new Node(this, { token, actor, owner }));
    return known ?? this.children.at(-1);
  }

  follow(steps) {
    return steps.reduce((node, step) => node.child(step), this);
  }

  /** The nodes from the root to this one. */
  path() {
    const nodes = [];
    for (let node = this; node; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  tokens() {
    return this.path().slice(1).map((node) => node.step.token);
  }

  end() {
    let node = this;
    while (node.children.length) node = node.children[0];
    return node;
  }

  /** The node that these tokens lead to, if there is one. */
  find(tokens) {
    return tokens.reduce((node, token) => node?.children.find((child) => child.step.token === token), this);
  }

  get onMainLine() {
    return this.path().every((node) => !node.parent || node.parent.children[0] === node);
  }

  /** Takes this place among its siblings; the first continues the line. */
  moveTo(place) {
    const siblings = this.parent.children;
    siblings.splice(place, 0, ...siblings.splice(siblings.indexOf(this), 1));
    Node.edition += 1;
  }

  remove() {
    this.parent.children = this.parent.children.filter((child) => child !== this);
    Node.edition += 1;
  }

  annotate(notes) {
    Object.assign(this, notes);
    Node.edition += 1;
  }

  promote() {
    for (const node of this.path().slice(1)) node.moveTo(0);
  }

  /** Keeps the estimate that rests on more. */
  learn({ value, values, exact, seconds }) {
    const old = this.estimate;
    if (!old || exact || (!old.exact && seconds >= old.seconds)) this.estimate = { value, values, exact, seconds };
  }

  /** This node and all below it, parents before children and main lines before variations. */
  all() {
    const nodes = [];
    for (const waiting = [this]; waiting.length; ) {
      nodes.push(waiting.pop());
      waiting.push(...[...nodes.at(-1).children].reverse());
    }
    return nodes;
  }
}

/** A node and all below it as flat data, with the index of one of them. */
export function pack(top, marked) {
  const indexes = new Map(top.all().map((node, index) => [node, index]));
  const row = (node) => [indexes.get(node.parent) ?? null, node.step, node.estimate, node.remark];
  return { nodes: [...indexes.keys()].map(row), cursor: indexes.get(marked) };
}

/** Adds what was packed to `top`, ahead of any steps that are there already. Returns the node that was marked. */
export function unpack(packed, top) {
  const nodes = [];
  const placed = []; // For each node, how many of its children are unpacked
  for (const [parent, step, estimate, remark] of packed.nodes) {
    const node = parent === null ? top : nodes[parent].child(step);
    if (parent !== null) node.moveTo(placed[parent]++);
    if (estimate) node.learn(estimate);
    node.remark ??= remark;
    nodes.push(node);
    placed.push(0);
  }
  return nodes[packed.cursor] ?? top.end();
}
