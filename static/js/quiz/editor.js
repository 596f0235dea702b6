// The page of one quiz: its questions as they arrive, beside the document.

import { request, url } from "../api.js";
import { byId, fill, html, notice, pageData } from "../dom.js";
import { plural } from "../format.js";
import { isActive, showJob } from "../jobs.js";
import { recall, remember } from "../storage.js";
import { Surface } from "../surface.js";
import { Card, isQuestion } from "./card.js";
import { History } from "./history.js";
import { modelName } from "./model.js";
import { ignoreDoublePresses } from "./presses.js";
import { drawTerms, explainExports, offerSharing } from "./side.js";
import { places } from "./source.js";
import { Store } from "./store.js";

const store = new Store(pageData());
const { editable } = store.quiz;
const { text, structure } = pageData("document-data");
const surface = new Surface(byId("document"));
const list = byId("questions");
const cards = new Map();
const changes = new History(byId("toast"));
const reporting = (act) => changes.reporting(act);
const current = ({ id }) => store.quiz.questions.find((item) => item.id === id);
const DRAFTS = `quiz-edits:${store.quiz.id}`;

async function reorder(questions) {
  const before = store.quiz.questions;
  await store.reorder(questions);
  changes.record("The order was changed.", () => store.reorder(before));
}

const actions = {
  draft: ({ id }) => recall(DRAFTS)?.[id],
  keepDraft: ({ id }, draft) => remember(DRAFTS, { ...recall(DRAFTS), [id]: draft ?? undefined }),
  save: (item, fields) => store.edit(item, fields),
  reword: reporting(async (item) => {
    await store.send("POST", `/questions/${item.id}/reword`, { model: await modelName() });
    const reworded = current(item);
    changes.record("The wording was changed.", () => store.edit(reworded, { question: item.question }));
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
    changes.record("The question was removed.", async () => {
      await store.change(item, { removed: false });
      cards.get(item.id).focus("remove");
    });
    (next ?? previous)?.focus({ preventScroll: true });
  }),
};

function pointAt(item) {
  const spans = places(item);
  surface.mark("answer", spans);
  if (spans.length) surface.reveal(spans[0]);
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
  if (questions.some((item) => isQuestion(item) && item.found === null)) {
    yield notice("warning", "Unchecked questions have not been tried on a reader, so read them with care.");
  }
  if (questions.some((item) => item.reader === "qanet")) {
    const better = html("a", { href: url("/models#model-reader") }, "The larger reader");
    yield notice("neutral", "QANet, a small reader, checked these questions. ", better, " makes fewer mistakes.");
  }
  if (!questions.length && !isActive(job)) {
    const advice = editable && "Select an answer in the document, or write more questions.";
    yield html("div", { class: "empty" }, html("strong", {}, "No questions"), advice);
  }
}

function draw() {
  const { title, questions, terms, job } = store.quiz;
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
  surface.mark("asked", questions.flatMap(places));
  drawTerms(terms, editable && !isActive(job) ? (term) => writeMore(1, [term]) : null);
  if (isActive(job) && !isFollowing) follow();
}

let isFollowing = false;

const follow = reporting(async () => {
  isFollowing = true;
  await showJob(byId("job"), store.quiz.job.id, {
    label: "Writing questions",
    cancellable: editable,
    onUpdate: (job) => JSON.stringify(job) !== JSON.stringify(store.quiz.job) && store.refresh(),
  }).finally(() => {
    isFollowing = false;
  });
});

const writeMore = reporting(async (count, terms = []) => {
  await store.send("POST", "/more", { count, terms, model: await modelName() });
  byId("count").scrollIntoView({ block: "center" });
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
    const answer = { answer_start: selected.start, answer_end: selected.end };
    choose(null);
    const body = { ...answer, model: await modelName() };
    hint.textContent = "Writing a question…";
    const { added } = await store.send("POST", "/questions", body).finally(() => choose(selected));
    cards.get(added).focus("edit");
  });
  surface.addEventListener("select", ({ detail }) => choose(detail));
  button.addEventListener("click", add);
}

function offerRenaming() {
  const dialog = byId("renaming");
  const [input, status] = ["input", ".quiz-status"].map((part) => dialog.querySelector(part));
  byId("rename").addEventListener("click", () => {
    input.value = store.quiz.title;
    fill(status);
    dialog.showModal();
  });
  dialog.addEventListener("submit", (event) => {
    if (event.submitter?.formMethod === "dialog") return;
    event.preventDefault();
    store.send("PATCH", "", { title: input.value }).then(
      () => dialog.close(),
      (error) => fill(status, notice("error", error.message)),
    );
  });
}

function offerChanges() {
  const onClick = (id, act) => byId(id).addEventListener("click", reporting(act));
  const sortBy = (key) => reorder(store.quiz.questions.toSorted((a, b) => key(a) - key(b)));
  onClick("by-place", () => sortBy(({ offset, span }) => offset + span.start));
  onClick("by-score", () => sortBy(({ score }) => -(score ?? 1)));
  onClick("delete", async () => {
    if (!confirm("Delete this quiz and its document for good?")) return;
    await request("DELETE", store.path);
    location.assign(url("/quiz"));
  });
  byId("more").addEventListener("submit", (event) => {
    event.preventDefault();
    writeMore(Number(event.target.elements.count.value));
  });
}

surface.show(text, structure);
// A read-only textarea has no caret to select with by keyboard, so edits are refused instead.
surface.textarea.inputMode = "none";
surface.textarea.setAttribute("aria-readonly", "true");
surface.textarea.addEventListener("beforeinput", (event) => event.preventDefault());
surface.addEventListener("edit", () => {
  surface.show(text, structure);
  draw();
});
store.addEventListener("change", draw);
draw();
if (editable) {
  offerHighlights();
  offerChanges();
  offerRenaming();
  offerSharing(store.quiz.practice_url);
}
explainExports(() => store.quiz);
ignoreDoublePresses(document.body);

// Another tab may have changed the quiz. Without a connection, the page stays as it was.
const catchUp = () => document.hidden || store.refresh().catch(() => {});
for (const type of ["focus", "online", "visibilitychange"]) addEventListener(type, catchUp);
addEventListener("pageshow", ({ persisted }) => persisted && catchUp());
addEventListener("beforeunload", (event) => {
  if (store.quiz.questions.some(({ id }) => cards.get(id).isUnsaved)) event.preventDefault();
});
