// One question in the editor: shown, or open for editing.

import { inspectUrl } from "../api.js";
import { badge, field, fill, html, notice } from "../dom.js";
import { sourceSentence } from "./source.js";

const WRONG_ANSWER_FIELDS = [0, 1, 2];

function verdict({ found, reading }) {
  if (found === null) return badge("neutral", "Unchecked");
  if (found) return badge("good", "Checked");
  return badge("warning", `The reader answers “${reading}”`);
}

function answers({ answer, choices }) {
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

  /** `actions` has save, reword, move and remove, each taking the question; null if read-only. */
  constructor(actions) {
    this.#actions = actions;
  }

  /** Redraws only what changed, and never under the user's typing. */
  show(item) {
    this.item = item;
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
      sourceSentence(item),
      html(
        "div",
        { class: "row spread" },
        verdict(item),
        html(
          "div",
          { class: "row quiz-actions" },
          html("a", { class: "button quiet small", href }, "Inspect"),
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
      button("reword", "Another wording", () => reword(this.item)),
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

  #edit() {
    const { question, answer, wrong_answers: wrongAnswers } = this.item;
    const questionField = html("textarea", { name: "question", rows: 2, required: true }, question);
    const answerField = html("input", { value: answer, required: true });
    const wrongFields = WRONG_ANSWER_FIELDS.map((index) =>
      html("input", { value: wrongAnswers[index], "aria-label": `Wrong answer ${index + 1}` }),
    );
    const status = html("div", { class: "quiz-status" });
    const close = () => {
      this.#isEditing = false;
      this.#draw();
      this.focus("edit");
    };
    const onsubmit = async (event) => {
      event.preventDefault();
      try {
        await this.#actions.save(this.item, {
          question: questionField.value,
          answer: answerField.value,
          wrong_answers: wrongFields.map(({ value }) => value.trim()).filter(Boolean),
        });
        close();
      } catch (error) {
        fill(status, notice("error", error.message));
      }
    };
    const onkeydown = ({ key }) => key === "Escape" && close();
    const form = html(
      "form",
      { class: "stack", onsubmit, onkeydown },
      field("Question", questionField),
      field("Answer", answerField),
      html(
        "fieldset",
        {},
        html("legend", {}, "Wrong answers (leave them empty for an open question)"),
        html("div", { class: "quiz-wrong-fields" }, wrongFields),
      ),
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
    questionField.focus();
  }
}
