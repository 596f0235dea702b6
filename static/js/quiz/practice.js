// Practice: one question at a time, then another round with those that were missed.

import { byId, field, fill, html, notice, pageData } from "../dom.js";
import { sourceSentence } from "./source.js";

const { questions } = pageData();
const view = byId("practice");

const newRound = (items) => ({ ids: items.map((item) => item.id), done: 0, missed: [] });
const withIds = (ids) => questions.filter((item) => ids.includes(item.id));

/** The round lives in the history, so it outlasts a reload but not the visit. */
function savedRound() {
  const saved = history.state;
  return saved && withIds(saved.ids).length === saved.ids.length ? saved : newRound(questions);
}

const plain = (text) =>
  text.toLowerCase().replace(/\b(an?|the)\b/g, "").replace(/[\s,"'‘’“”]|\.$/g, "");

const button = (text, onclick, style = "") =>
  html("button", { type: "button", class: style, onclick }, text);

function show(round) {
  history.replaceState(round, "");
  const item = questions.find((each) => each.id === round.ids[round.done]);
  if (item) ask(round, item);
  else finish(round);
}

function ask(round, item) {
  const total = round.ids.length;
  const reply = html("div", { class: "stack" });
  const next = (isRight) => () =>
    show({ ...round, done: round.done + 1, missed: round.missed.concat(isRight ? [] : item.id) });

  function reveal(given) {
    const isChoice = item.choices.length > 0;
    const isRight = isChoice ? given === item.answer : plain(given) === plain(item.answer);
    const yours = given.trim() && `You said “${given.trim()}”. `;
    const message = isRight ? "Right. The answer is " : `${yours}The answer is `;
    const verdict = notice(isRight ? "good" : "warning", message, html("strong", {}, item.answer));
    verdict.tabIndex = -1;
    fill(
      reply,
      verdict,
      sourceSentence(item),
      html(
        "div",
        { class: "row" },
        button("Next", next(isRight), "primary"),
        !isRight && !isChoice && yours && button("That is what I meant", next(true)),
      ),
    );
    verdict.focus();
  }

  const typed = html("input", { autocomplete: "off" });
  const onsubmit = (event) => {
    event.preventDefault();
    reveal(typed.value);
  };
  const heading = html("h2", { tabindex: -1 }, item.question);
  fill(
    reply,
    item.choices.map((choice) => button(choice, () => reveal(choice), "quiz-option")),
    !item.choices.length &&
      html(
        "form",
        { class: "stack", onsubmit },
        field("Your answer", typed),
        html("div", { class: "row" }, html("button", { class: "primary" }, "Check")),
      ),
  );
  fill(
    view,
    html("progress", { max: total, value: round.done, "aria-label": "Questions answered" }),
    html("p", { class: "eyebrow" }, `Question ${round.done + 1} of ${total}`),
    heading,
    reply,
  );
  heading.focus();
}

function finish({ ids, missed }) {
  const heading = html("h2", { tabindex: -1 }, `${ids.length - missed.length} of ${ids.length} right`);
  const again = (items) => () => show(newRound(items));
  const recap = ({ question, answer }) => html("li", {}, question, " ", html("strong", {}, answer));
  fill(
    view,
    heading,
    missed.length > 0 && html("ul", { class: "plain-list stack tight" }, withIds(missed).map(recap)),
    html(
      "div",
      { class: "row" },
      missed.length > 0 && button("Try the missed ones again", again(withIds(missed)), "primary"),
      button("Start again", again(questions)),
    ),
  );
  heading.focus();
}

show(savedRound());
