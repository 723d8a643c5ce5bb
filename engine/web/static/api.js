// Talks to the server.

/** A failure whose message is meant for the user. */
export class Refusal extends Error {}

const UNREACHABLE = "The server does not answer. Is `trellis serve` still running?";

function unreachable(error) {
  throw error.name === "AbortError" ? error : new Refusal(UNREACHABLE);
}

async function request(path, body, signal) {
  const sent = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(`api/${path}`, { ...sent, signal }).catch(unreachable);
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  throw new Refusal(answer.error ?? `The server failed (${response.status}); its terminal shows why.`);
}

export async function ask(path, body) {
  return (await request(path, body)).json();
}

export async function download(path, body) {
  return (await request(path, body)).blob();
}

/** A search on the server, of which at most one runs. Closing the connection is what stops it. */
export class Search {
  #controller = null;

  get running() {
    return this.#controller !== null;
  }

  stop() {
    this.#controller?.abort();
    this.#controller = null;
  }

  /** Calls `receive` with each message. Resolves to true if the search came to its end, and false if stopped. */
  async run(path, body, receive) {
    this.stop();
    const controller = (this.#controller = new AbortController());
    try {
      const response = await request(path, body, controller.signal);
      for await (const message of messages(response)) {
        if (controller.signal.aborted) break;
        if (message.error) throw new Refusal(message.error);
        receive(message);
      }
    } catch (error) {
      if (!controller.signal.aborted) throw error;
    } finally {
      if (this.#controller === controller) this.#controller = null;
    }
    return !controller.signal.aborted;
  }
}

async function* messages(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read().catch(unreachable);
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const line of lines) yield JSON.parse(line);
  }
}
