// The editor's copy of a quiz. Every change is saved at once, and its reply is the whole quiz.

import { request } from "../api.js";

/** Dispatches "change" with each new state. */
export class Store extends EventTarget {
  #last = Promise.resolve();

  constructor(quiz) {
    super();
    this.quiz = quiz;
    this.path = `/quiz/${quiz.id}`;
  }

  /** Requests go one at a time, so an older reply never replaces a newer one. */
  send(method, path, body) {
    const sent = this.#last.then(async () => {
      this.quiz = await request(method, this.path + path, { body });
      this.dispatchEvent(new Event("change"));
      return this.quiz;
    });
    this.#last = sent.catch(() => {});
    return sent;
  }

  refresh() {
    return this.send("GET", "/questions");
  }

  change({ id }, fields) {
    return this.send("PATCH", `/questions/${id}`, fields);
  }

  reorder(questions) {
    return this.send("PATCH", "", { order: questions.map(({ id }) => id) });
  }
}
