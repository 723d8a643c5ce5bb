// Numbers, names and lists as the page writes them.

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const sentence = (text) => capitalized(text) + (/[.!?…]$/.test(text) ? "" : ".");

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const listed = (words) => new Intl.ListFormat("en-GB").format(words);

export const compact = (number) => number.toLocaleString("en", { notation: "compact" });

/** 0% and 100% are kept for what is proven. */
export function percent(value, exact = true) {
  const rounded = Math.round(100 * value);
  if (exact && (value === 0 || value === 1)) return `${rounded}%`;
  return rounded === 100 ? ">99%" : rounded === 0 ? "<1%" : `${rounded}%`;
}

export const GLYPHS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** A map from each key to its items, in their order. */
export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}
