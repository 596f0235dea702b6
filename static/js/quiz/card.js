// One item in the editor: shown, or open for editing.

import { inspectUrl } from "../api.js";
import { badge, fill, html, notice } from "../dom.js";
import { readerName } from "../readers.js";
import { editable, itemFields } from "./form.js";
import { sourceSentence } from "./source.js";
import { pick } from "./store.js";

const KINDS = { blank: "Fill in the blank", "true-false": "True or false", matching: "Matching" };

export const isQuestion = ({ kind }) => !(kind in KINDS);

/** The reader knows whether it finds the answer, and not whether the question is true. */
function verdict({ kind, found, reading, reader, is_located: isLocated }) {
  if (!isLocated) return badge("warning", "This answer is not marked in the text");
  if (kind in KINDS) return badge("neutral", KINDS[kind]);
  if (found === null) return badge("neutral", "Unchecked");
  if (found) return badge("good", `${readerName(reader)} finds this answer`);
  return badge("warning", `${readerName(reader)} answers “${reading}”`);
}

function answers({ answer, choices, pairs }) {
  const pair = ({ term, definition }) => [html("dt", {}, term), html("dd", {}, definition)];
  if (pairs.length) return html("dl", { class: "facts" }, pairs.map(pair));
  const right = [html("span", { class: "visually-hidden" }, "Right answer: "), answer];
  const entry = (choice) =>
    choice === answer ? html("li", { class: "right" }, right) : html("li", {}, choice);
  return html("ul", { class: "quiz-choices" }, (choices.length ? choices : [answer]).map(entry));
}

export class Card {
  element = html("li", { class: "card stack tight quiz-question", tabindex: -1 });
  #actions;
  #drawn = "";
  #isEditing = false;
  isUnsaved = false;

  /** `actions` each take the item first. They are null if the quiz is read-only. */
  constructor(actions) {
    this.#actions = actions;
  }

  /** Redraws only what changed, and never under the user's typing. */
  show(item) {
    const draft = !this.item && this.#actions?.draft(item);
    this.item = item;
    if (draft) this.#edit(draft);
    if (this.#isEditing || JSON.stringify(item) === this.#drawn) return;
    const focused = this.element.contains(document.activeElement) && document.activeElement.name;
    this.#draw();
    if (focused) this.focus(focused);
  }

  focus(name) {
    (this.element.querySelector(`[name=${name}]`) ?? this.element).focus();
  }

  #draw() {
    const { item } = this;
    const { context, span, model, question } = item;
    const href = inspectUrl({ document: context, ...span, model, question });
    this.#drawn = JSON.stringify(item);
    fill(
      this.element,
      html("h3", {}, question),
      answers(item),
      item.correction && html("p", { class: "hint" }, `Correction: ${item.correction}`),
      sourceSentence(item),
      html(
        "div",
        { class: "row spread" },
        verdict(item),
        html(
          "div",
          { class: "row quiz-actions" },
          Boolean(model) && item.is_located && html("a", { class: "button quiet small", href }, "Inspect"),
          this.#actions && this.#buttons(),
        ),
      ),
    );
  }

  #buttons() {
    const { reword, move, remove } = this.#actions;
    const button = (name, text, act, label) => {
      const onclick = () => this.#whileBusy(act);
      const attributes = { type: "button", class: "quiet small", name, onclick };
      return html("button", { ...attributes, "aria-label": label, title: label }, text);
    };
    return [
      button("edit", "Edit", () => this.#edit()),
      isQuestion(this.item) && button("reword", "Another wording", () => reword(this.item)),
      button("remove", "Remove", () => remove(this.item)),
      button("up", "↑", () => move(this.item, -1), "Move up"),
      button("down", "↓", () => move(this.item, 1), "Move down"),
    ];
  }

  async #whileBusy(act) {
    if (this.element.hasAttribute("aria-busy")) return;
    this.element.setAttribute("aria-busy", "true");
    try {
      await act();
    } finally {
      this.element.removeAttribute("aria-busy");
    }
  }

  /** `draft` is an edit that was left open: its `values`, and the item that it started `from`. */
  #edit(draft) {
    let from = draft?.from ?? this.item;
    const fields = itemFields(from.kind, draft?.values ?? editable(from));
    const changes = () => {
      const before = editable(from);
      const differs = ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]);
      return Object.fromEntries(Object.entries(fields.read()).filter(differs));
    };
    const status = html("div", { class: "quiz-status" });
    const keepDraft = () => {
      this.isUnsaved = Object.keys(changes()).length > 0;
      this.#actions.keepDraft(this.item, this.isUnsaved ? { from, values: fields.read() } : null);
      fill(status, this.isUnsaved && html("span", { class: "hint" }, "Not saved yet."));
    };
    const close = () => {
      this.#isEditing = this.isUnsaved = false;
      this.#actions.keepDraft(this.item, null);
      this.#draw();
      this.focus("edit");
    };
    const save = async () => {
      try {
        await this.#actions.save(from, changes());
        close();
      } catch (error) {
        const isConflict = error.code === "changed_elsewhere";
        const [mine, { question, answer }] = [changes(), this.item];
        // A second Save is a choice to replace what was changed, and only that.
        if (isConflict) from = { ...from, ...pick(this.item, Object.keys(mine)) };
        const theirs = ` It now reads “${question}” (${answer}). Save again to replace that.`;
        fill(status, notice("error", error.message, isConflict && theirs));
      }
    };
    const onsubmit = (event) => {
      event.preventDefault();
      this.#whileBusy(save);
    };
    const onkeydown = ({ key }) => key === "Escape" && close();
    const form = html(
      "form",
      { class: "stack", onsubmit, onkeydown, oninput: keepDraft },
      fields.elements,
      sourceSentence(this.item),
      status,
      html(
        "div",
        { class: "row" },
        html("button", { class: "primary small" }, "Save"),
        html("button", { type: "button", class: "small", onclick: close }, "Cancel"),
      ),
    );
    this.#isEditing = true;
    fill(this.element, form);
    if (draft) keepDraft();
    else this.focus("question");
  }
}
