// The browser's storage. Each value is JSON that carries the version of its format.

export const FORMAT = 2;

/** `area` is "localStorage" or "sessionStorage". Either may be switched off, in which case it holds nothing. */
function using(area, action, otherwise) {
  try {
    return action(window[area]);
  } catch {
    return otherwise;
  }
}

export const keys = (area) => using(area, Object.keys, []);

export const remove = (area, key) => using(area, (storage) => storage.removeItem(key));

export function read(area, key, format = FORMAT) {
  const stored = using(area, (storage) => JSON.parse(storage.getItem(key)));
  return stored?.format === format ? stored.data : null;
}

/** Whether there was room. */
export function write(area, key, data) {
  return using(area, (storage) => (storage.setItem(key, JSON.stringify({ format: FORMAT, data })), true), false);
}
