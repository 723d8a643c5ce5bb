// Builds elements. Text only ever becomes text nodes: nothing on this page is parsed as markup.

export const $ = (id) => document.getElementById(id);

/** An HTML element. `properties` are assigned to it; children that are null or false are left out. */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children) node.append(child);
  return node;
}

/** The element for a shape of a scene. */
export function shape([tag, attributes, content]) {
  return svg(tag, attributes, ...(typeof content === "string" ? [content] : content.map(shape)));
}

/** A shape that was drawn around the origin, as a small picture. */
export function icon(figure) {
  return figure && svg("svg", { class: "icon", viewBox: "-.56 -.56 1.12 1.12", "aria-hidden": true }, shape(figure));
}

export function playerDot(player) {
  return element("i", { className: `dot player-${player}` });
}

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** 0% and 100% are kept for what is proven. */
export function percent(value, exact = true) {
  const rounded = Math.round(100 * value);
  if (exact && (value === 0 || value === 1)) return `${rounded}%`;
  return rounded === 100 ? ">99%" : rounded === 0 ? "<1%" : `${rounded}%`;
}

let toastTimer;

/** Ends a message that offers an action, once that action no longer fits. */
export function withdrawOffer() {
  if ($("toast").querySelector("button")) $("toast").hidden = true;
}

/** Shows a message for a few seconds, perhaps with a button. */
export function toast(message, label, action) {
  const box = $("toast");
  const hide = () => (box.hidden = true);
  const button = label && element("button", { onclick: () => (hide(), action()) }, label);
  box.replaceChildren(element("span", {}, message), button ?? "");
  box.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(hide, 7000);
}
