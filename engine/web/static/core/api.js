// Talks to the server, and waits for it when it has gone.

import { change, notify, session, watch } from "./session.js";

const RETRY = 1000; // Milliseconds between attempts to reach the server

/** A failure whose message is meant for the user. */
export class Refusal extends Error {}

class Unreachable extends Refusal {}

function lost(error) {
  if (error?.name === "AbortError") throw error;
  change({ offline: true });
  throw new Unreachable("That needs the server, which does not answer. Try again when it is back.");
}

async function request(path, body, signal) {
  const sent = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(`api/${path}`, { ...sent, signal }).catch(lost);
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  throw new Refusal(answer.error ?? `The server failed (${response.status}); its terminal shows why.`);
}

export async function ask(path, body, signal) {
  const answer = await (await request(path, body, signal)).json().catch(lost);
  signal?.throwIfAborted();
  return answer;
}

export const download = async (path, body) => (await request(path, body)).blob().catch(lost);

/** The messages of a search. Closing the connection is what stops it. */
export async function* search(path, body, signal) {
  const reader = (await request(path, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read().catch((error) => lost(signal.reason ?? error));
    signal.throwIfAborted();
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const message of lines.map((line) => JSON.parse(line))) {
      signal.throwIfAborted();
      if (message.closing) lost();
      if (message.error) throw new Refusal(message.error);
      yield message;
    }
  }
}

export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/**
 * Work that the state calls for. `wanted` lists what it depends on, or is false while there is none to do. It is
 * aborted when that changes, and begun again when a server that had gone is back. `failed` gets a refusal's message.
 */
export function task(wanted, work, failed = notify) {
  let controller;
  const inputs = () => (!session.offline && wanted()) || [];
  watch(() => {
    controller?.abort();
    const { signal } = (controller = new AbortController());
    if (!inputs().length) return;
    work(signal).catch((error) => {
      if (signal.aborted || error instanceof Unreachable) return;
      if (!(error instanceof Refusal)) throw error;
      failed(error.message);
    });
  }, inputs);
}

async function reconnect() {
  const server = await ask("launch").catch(() => null);
  if (server) change({ server, offline: false });
  else setTimeout(reconnect, RETRY);
}

watch(
  () => session.offline && setTimeout(reconnect, RETRY),
  () => [session.offline],
);
