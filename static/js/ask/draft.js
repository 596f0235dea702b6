// The text on the page and its answer: they follow edits, and outlive a reload.

import { recall, remember } from "../storage.js";

const SAVE_PAUSE_MS = 400;

/** Where a span lies after an edit, or null if the edit touched it. Both texts are `Offsets`. */
function follow(span, before, after) {
  const head = before.text.slice(0, before.toUnits(span.end));
  if (after.text.startsWith(head)) return span;
  const tail = before.text.slice(before.toUnits(span.start));
  if (!after.text.endsWith(tail)) return null;
  const shift = after.length - before.length;
  return { start: span.start + shift, end: span.end + shift };
}

/** Dispatches "unsaved" when the browser refuses to keep the text. */
export class Draft extends EventTarget {
  #surface;
  #examples;
  #offsets;
  #answer = null;
  #timer = null;
  /** The user's own text and answer that an example, a file or "New text" replaced. */
  previous = null;

  constructor(surface, examples) {
    super();
    this.#surface = surface;
    this.#examples = examples;
    const saved = recall("draft") ?? examples[0];
    this.#load(saved);
    this.previous = saved.previous ?? null;
    surface.addEventListener("edit", () => {
      this.answer = this.answer && follow(this.answer, this.#offsets, surface.offsets);
      this.#offsets = surface.offsets;
    });
    addEventListener("pagehide", () => this.#save());
  }

  get answer() {
    return this.#answer;
  }

  set answer(span) {
    this.#answer = span && { start: span.start, end: span.end };
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#save(), SAVE_PAUSE_MS);
  }

  /** The index of the example that is showing unchanged, or -1. */
  get example() {
    return this.#examples.findIndex(({ text }) => text === this.#surface.text);
  }

  replace(next) {
    const { text } = this.#surface;
    if (text.trim() && this.example < 0) this.previous = { text, answer: this.answer };
    else if (next === this.previous) this.previous = null;
    this.#load(next);
  }

  #load({ text, answer = null }) {
    this.#surface.text = text;
    this.#offsets = this.#surface.offsets;
    this.answer = answer;
  }

  #save() {
    // An idle tab must not overwrite what another tab has saved since.
    if (this.#timer === null) return;
    this.#timer = null;
    const draft = { text: this.#surface.text, answer: this.answer };
    const kept = remember("draft", { ...draft, previous: this.previous }) || remember("draft", draft);
    if (!kept) this.dispatchEvent(new Event("unsaved"));
  }
}
