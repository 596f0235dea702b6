// The page of one quiz: its questions as they arrive, beside the document.

import { request, url } from "../api.js";
import { byId, fill, html, notice, pageData } from "../dom.js";
import { plural } from "../format.js";
import { isActive, showJob } from "../jobs.js";
import { picker } from "../picker.js";
import { Surface } from "../surface.js";
import { Card } from "./card.js";
import { Store } from "./store.js";

const store = new Store(pageData());
const { editable } = store.quiz;
const text = pageData("document-data");
const surface = new Surface(byId("document"));
const list = byId("questions");
const cards = new Map();

const inDocument = ({ offset }, { start, end }) => ({ start: offset + start, end: offset + end });
const place = (item) => item.offset + item.span.start;

function toast(tone, message, action) {
  const dismiss = { type: "button", class: "quiet small", onclick: () => fill(byId("toast")) };
  fill(byId("toast"), notice(tone, message, action, html("button", dismiss, "Dismiss")));
}

/** An action whose failure is shown to the user. */
const reporting = (act) => async (...given) => {
  fill(byId("toast"));
  try {
    await act(...given);
  } catch (error) {
    toast("error", error.message);
  }
};

const restore = reporting(async (item) => {
  await store.change(item, { removed: false });
  cards.get(item.id).focus("remove");
});

const actions = {
  save: (item, fields) => store.change(item, fields),
  reword: reporting(async (item) => {
    await store.send("POST", `/questions/${item.id}/reword`, { model: picker.name });
    const onclick = reporting(() => store.change(item, { question: item.question }));
    toast("neutral", "The wording was changed.", html("button", { class: "small", onclick }, "Undo"));
  }),
  move: reporting(async (item, step) => {
    const { questions } = store.quiz;
    const other = questions[questions.findIndex(({ id }) => id === item.id) + step];
    if (other) await store.reorder(step < 0 ? [item, other] : [other, item]);
    cards.get(item.id).focus(step < 0 ? "up" : "down");
  }),
  remove: reporting(async (item) => {
    const { nextElementSibling: next, previousElementSibling: previous } = cards.get(item.id).element;
    await store.change(item, { removed: true });
    const undo = { type: "button", class: "small", onclick: () => restore(item) };
    toast("neutral", "The question was removed.", html("button", undo, "Undo"));
    (next ?? previous)?.focus({ preventScroll: true });
  }),
};

function pointAt(item) {
  surface.mark("answer", [inDocument(item, item.span)]);
  surface.reveal(inDocument(item, item.span));
}

function cardFor({ id }) {
  if (!cards.has(id)) {
    const card = new Card(editable ? actions : null);
    for (const type of ["click", "focusin"]) {
      card.element.addEventListener(type, () => pointAt(card.item));
    }
    cards.set(id, card);
  }
  return cards.get(id);
}

function* notes({ job, questions }) {
  if (job?.state === "failed") yield notice("error", job.message);
  if (job?.state === "cancelled") yield notice("neutral", "Stopped. What was written is kept.");
  if (job?.state === "done" && job.result.written < job.result.wanted) {
    const found = `${plural(job.result.written, "good question")} of the ${job.result.wanted}`;
    yield notice("neutral", `This text gave ${found} that you asked for.`);
  }
  if (questions.some(({ found }) => found === null)) {
    const models = html("a", { href: url("/models") }, "Get the reader");
    const message = "Unchecked questions have not been tried on the reader, so read them with care. ";
    yield notice("warning", message, models, " to have new ones checked.");
  }
  if (!questions.length && !isActive(job)) {
    const advice = editable && "Select an answer in the document, or write more questions.";
    yield html("div", { class: "empty" }, html("strong", {}, "No questions"), advice);
  }
}

function draw() {
  const { title, questions, job } = store.quiz;
  byId("title").textContent = title;
  byId("count").textContent = plural(questions.length, "question");
  const fresh = fill(html("div"), [...notes(store.quiz)]);
  if (fresh.textContent !== byId("notes").textContent) fill(byId("notes"), [...fresh.children]);
  if (editable) byId("more").hidden = isActive(job);

  // Moving an element takes its focus away, so only those out of place are moved.
  const wanted = questions.map((item) => cardFor(item).element);
  for (const element of [...list.children]) if (!wanted.includes(element)) element.remove();
  questions.forEach((item, index) => {
    cardFor(item).show(item);
    if (list.children[index] !== wanted[index]) list.insertBefore(wanted[index], list.children[index]);
  });
  surface.mark("asked", questions.map((item) => inDocument(item, item.span)));
}

const follow = reporting(async () => {
  if (!isActive(store.quiz.job)) return;
  await showJob(byId("job"), store.quiz.job.id, {
    label: "Writing questions",
    cancellable: editable,
    onUpdate: (job) => JSON.stringify(job) !== JSON.stringify(store.quiz.job) && store.refresh(),
  });
});

function offerHighlights() {
  const [button, hint] = [byId("add"), byId("selected")];
  const invitation = hint.textContent;
  let selected = null;
  const choose = (span) => {
    selected = span;
    button.disabled = !span;
    hint.textContent = span ? `Answer: “${surface.offsets.slice(span).slice(0, 80)}”` : invitation;
  };
  const add = reporting(async () => {
    const body = { answer_start: selected.start, answer_end: selected.end, model: picker.name };
    choose(null);
    hint.textContent = "Writing a question…";
    const { added } = await store.send("POST", "/questions", body).finally(() => choose(selected));
    cards.get(added).focus("edit");
  });
  surface.addEventListener("select", ({ detail }) => choose(detail));
  button.addEventListener("click", add);
}

function offerChanges() {
  const onClick = (id, act) => byId(id).addEventListener("click", reporting(act));
  const sortBy = (key) => store.reorder(store.quiz.questions.toSorted((a, b) => key(a) - key(b)));
  onClick("by-place", () => sortBy(place));
  onClick("by-score", () => sortBy(({ score }) => -(score ?? 1)));
  onClick("rename", () => {
    const title = prompt("The quiz's title", store.quiz.title);
    return title && store.send("PATCH", "", { title });
  });
  onClick("delete", async () => {
    if (!confirm("Delete this quiz and its document for good?")) return;
    await request("DELETE", store.path);
    location.assign(url("/quiz"));
  });
  const writeMore = reporting(async (count) => {
    await store.send("POST", "/more", { count, model: picker.name });
    byId("count").scrollIntoView({ block: "center" });
    await follow();
  });
  byId("more").addEventListener("submit", (event) => {
    event.preventDefault();
    writeMore(Number(event.target.elements.count.value));
  });
}

surface.text = text;
// A read-only textarea has no caret to select with by keyboard, so edits are refused instead.
surface.textarea.inputMode = "none";
surface.textarea.setAttribute("aria-readonly", "true");
surface.textarea.addEventListener("beforeinput", (event) => event.preventDefault());
surface.addEventListener("edit", () => {
  surface.text = text;
  draw();
});
store.addEventListener("change", draw);
draw();
if (editable) {
  offerHighlights();
  offerChanges();
}
follow();
