// Describes elements, and brings the page in line with a description. What is already there is changed in place, so
// that the focus, a half-typed field and the target of a click survive. Text only ever becomes text nodes.

export const $ = (id) => document.getElementById(id);

/** Describes an element. A child is a description, a text, or a list of them; anything else holds an empty place. */
export const h = (tag, attributes = {}, ...children) => ({ tag, attributes, children });

export const button = (label, onclick, attributes) => h("button", { type: "button", onclick, ...attributes }, label);

export const classes = (...names) => names.filter(Boolean).join(" ");

const shapes = new WeakMap();

/** Describes a shape of a scene. */
export function shape(data) {
  const [tag, attributes, content] = data;
  if (!shapes.has(data)) shapes.set(data, h(tag, attributes, typeof content === "string" ? content : content.map(shape)));
  return shapes.get(data);
}

/** A shape that was drawn around the origin, as a small picture. */
export const icon = (figure) =>
  figure && h("svg", { class: "icon", viewBox: "-.56 -.56 1.12 1.12", "aria-hidden": "true" }, shape(figure));

/** A board of its own, from shapes that lie one over another. */
export const picture = (size, label, ...layers) =>
  h("svg", { class: "picture", viewBox: `0 0 ${size.join(" ")}`, role: "img", "aria-label": label }, layers.map(shape));

export const playerDot = (player) => h("i", { class: `dot player-${player}` });

const described = new WeakMap(); // What each element was last made to match

/** Makes these the children of an element. One whose tag or `key` differs is made anew. */
export function patch(parent, ...children) {
  let node = parent.firstChild;
  for (const child of children.flat(Infinity)) {
    const wanted = child?.tag || typeof child === "string" ? child : "";
    if (!node || !fits(node, wanted)) {
      const made = create(parent, wanted);
      if (node) node.replaceWith(made);
      else parent.append(made);
      node = made;
    }
    if (wanted.tag) update(node, wanted);
    else if (node.data !== wanted) node.data = wanted;
    node = node.nextSibling;
  }
  for (let next; node; node = next) {
    next = node.nextSibling;
    node.remove();
  }
}

function fits(node, wanted) {
  const old = described.get(node);
  return wanted.tag ? old?.tag === wanted.tag && old.attributes.key === wanted.attributes.key : node instanceof Text;
}

function create(parent, { tag }) {
  if (!tag) return new Text();
  const drawn = tag === "svg" || parent instanceof SVGElement;
  return drawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
}

function update(node, wanted) {
  const old = described.get(node);
  if (old === wanted) return;
  described.set(node, wanted);
  patch(node, wanted.children);
  for (const name in old?.attributes) if (!(name in wanted.attributes)) assign(node, name, null);
  for (const [name, value] of Object.entries(wanted.attributes)) {
    if (value !== old?.attributes[name] || name === "value" || name === "checked") assign(node, name, value);
  }
}

const isBeingTyped = (node) => node instanceof HTMLInputElement && node === document.activeElement;

function assign(node, name, value) {
  if (name.startsWith("on") || name === "checked" || name.startsWith("default")) node[name] = value;
  else if (name === "style") Object.entries(value ?? {}).forEach((entry) => node.style.setProperty(...entry));
  else if (name === "value" && node.matches("input, select")) isBeingTyped(node) || (node.value = value);
  else if (value === false || value === null || value === undefined) node.removeAttribute(name);
  else if (name !== "key") node.setAttribute(name, value === true ? "" : value);
}
