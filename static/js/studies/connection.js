// A rater's calls to the server. They are tried until they get through, and a response stays in
// the browser's storage until the server has it, so that even a reload cannot lose it.

import { pause, request } from "../api.js";
import { recall, remember } from "../storage.js";

const TIMEOUT_MS = 20_000;
const LONGEST_PAUSE_MS = 8000;

/** Lost, slow, overloaded, or answered by a proxy or a captive portal: worth another try. */
const mayPass = ({ status }) => !(status >= 400 && status < 500) || status === 408 || status === 429;

export class Connection {
  #root;
  #key;
  #onTrouble;

  constructor({ invitation, link_id: linkId }, onTrouble) {
    this.#root = `/rate/${invitation}`;
    this.#key = `unsent:${invitation}:${linkId ?? ""}`;
    this.#onTrouble = onTrouble;
  }

  get hasUnsent() {
    return recall(this.#key) !== null;
  }

  /** The question to rate now, after sending any response that an earlier visit left behind. */
  async next(name = "") {
    const unsent = recall(this.#key);
    if (unsent) await this.respond(unsent.id, unsent.response);
    return this.#call("POST", "next", { name });
  }

  earlier(id) {
    return this.#call("GET", `questions/${id}`);
  }

  async respond(id, response) {
    remember(this.#key, { id, response });
    try {
      await this.#call("PUT", `questions/${id}`, response);
    } finally {
      remember(this.#key, null);
    }
  }

  async #call(method, path, body) {
    for (let wait = 500; ; wait = Math.min(2 * wait, LONGEST_PAUSE_MS)) {
      try {
        const signal = AbortSignal.timeout(TIMEOUT_MS);
        // The link's parameters say who is rating.
        return await request(method, `${this.#root}/${path}${location.search}`, { body, signal });
      } catch (error) {
        if (!mayPass(error)) throw error;
        this.#onTrouble();
        await pause(wait);
      }
    }
  }
}
