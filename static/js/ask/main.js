// The Ask page: selecting asks, and only the newest request may answer.

import { latestOnly, pause, post, wasAborted } from "../api.js";
import { byId, fill, html, notice, pageData } from "../dom.js";
import { plural } from "../format.js";
import { guessHeadings } from "../headings.js";
import { picker } from "../picker.js";
import { recall, remember } from "../storage.js";
import { Surface } from "../surface.js";
import { acceptFiles } from "../upload.js";
import { Draft } from "./draft.js";
import { Panel } from "./panel.js";
import { watchPreparation } from "./preparation.js";
import { offerRecent } from "./recent.js";
import { Replies } from "./replies.js";
import { Suggestions } from "./suggestions.js";
import { showVerdict } from "./verdict.js";

const TYPING_PAUSE_MS = 600;
// Someone who selects the whole of a longer text means to copy or replace it, not to ask.
const LONGEST_WHOLE_ANSWER = 200;
const BUSY = "The server is busy. Trying again…";

const examples = pageData();
const exampleButtons = document.querySelectorAll("[data-example]");
const status = byId("document-status");
const rerank = byId("rerank");
const surface = new Surface(byId("document"));
const draft = new Draft(surface, examples);
const panel = new Panel(surface);
const suggestions = new Suggestions(surface);
const replies = new Replies();
const nextSignal = latestOnly();
const showRecent = offerRecent(draft, (text, id) => {
  replaceDraft(text, id);
  surface.textarea.focus({ preventScroll: true });
});
/** The question word that the user chose for this answer. */
let prefix;

function requestFor({ start, end }, firstWord) {
  return {
    document: surface.text,
    answer_start: start,
    answer_end: end,
    model: picker.name,
    prefix: firstWord,
    rerank: rerank.checked,
  };
}

/** Get the questions of the suggestions in view, beginning with the next one. */
async function workAhead() {
  await picker.ready;
  const { inView } = suggestions;
  const next = Math.max(0, inView.findIndex(({ start }) => start >= draft.answer?.end));
  replies.workAhead([...inView.slice(next), ...inView.slice(0, next)].map((span) => requestFor(span)));
}

/** Ask about the draft's answer. Resolves with whether a question came. */
async function ask(delay = 0) {
  const signal = nextSignal();
  const { answer } = draft;
  if (!answer) {
    if (surface.text.trim()) {
      panel.showEmpty("Highlight an answer", "Select a name, a number or a phrase in your text.");
    } else {
      panel.showEmpty("Start with some text", "Paste it, open a file, or try an example.");
    }
    return false;
  }
  panel.showWaiting(answer);
  try {
    await Promise.all([picker.ready, pause(delay, signal)]);
    const onWait = () => panel.showWaiting(answer, BUSY);
    const generation = await replies.get(requestFor(answer, prefix), { signal, onWait });
    draft.answer = generation.answer;
    panel.showReply(generation, prefix);
    workAhead();
    return true;
  } catch (error) {
    const isRefusal = error.status === 413 || error.status === 422;
    if (!wasAborted(error)) panel.showError(error.message, isRefusal ? null : () => ask());
    return false;
  }
}

function choose(span) {
  draft.answer = span;
  steer(undefined);
}

function steer(word) {
  prefix = word;
  ask();
}

function showDraftControls() {
  showRecent();
  exampleButtons.forEach((button, index) => (button.ariaPressed = index === draft.example));
}

async function openDraft() {
  showDraftControls();
  suggestions.reset();
  if (draft.answer) surface.reveal(draft.answer);
  if ((await ask()) && draft.example >= 0) panel.demonstrate();
}

function replaceDraft(next, id) {
  fill(status);
  prefix = undefined;
  draft.replace(next, id);
  openDraft();
}

async function askNextSuggestion() {
  try {
    const isFound = await suggestions.chooseAfter(draft.answer?.end ?? surface.visible.start);
    fill(status, !isFound && notice("neutral", "There is nothing to suggest in this text."));
  } catch (error) {
    if (!wasAborted(error)) fill(status, notice("error", error.message));
  }
}

async function addToQuiz() {
  const { shown } = panel;
  const button = byId("add-to-quiz");
  if (button.ariaDisabled === "true") return;
  button.ariaDisabled = true;
  try {
    const onWait = () => fill(byId("quiz-status"), notice("neutral", BUSY));
    const quiz = await post("/quiz/add", shown, { onWait });
    if (shown !== panel.shown) return;
    const link = html("a", { href: quiz.url }, quiz.title);
    const size = `, which now has ${plural(quiz.count, "question")}.`;
    fill(byId("quiz-status"), notice("good", "Added to ", link, size));
  } catch (error) {
    button.ariaDisabled = false;
    fill(byId("quiz-status"), notice("error", error.message));
  }
}

surface.addEventListener("select", ({ detail: span }) => {
  const isWhole = span.start === 0 && span.end === surface.offsets.length;
  if (!isWhole || span.end <= LONGEST_WHOLE_ANSWER) choose(span);
});
surface.addEventListener("edit", () => {
  fill(status);
  showDraftControls();
  replies.workAhead([]);
  ask(TYPING_PAUSE_MS);
});
suggestions.addEventListener("choose", ({ detail }) => {
  surface.reveal(detail);
  choose(detail);
});
suggestions.addEventListener("shown", workAhead);
draft.addEventListener("saved", showRecent);
draft.addEventListener("unsaved", () => {
  const advice = draft.others.length ? " Forget a recent text to make room." : "";
  fill(status, notice("warning", `This browser cannot keep the text, so a reload would lose it.${advice}`));
});
panel.addEventListener("wording", () => {
  fill(byId("quiz-status"));
  byId("add-to-quiz").ariaDisabled = false;
  showVerdict(panel.shown);
});
panel.addEventListener("steer", ({ detail }) => steer(detail ?? undefined));
picker.addEventListener("change", () => steer(undefined));
rerank.addEventListener("change", () => {
  remember("rerank", rerank.checked);
  ask();
});

exampleButtons.forEach((button, index) => {
  button.addEventListener("click", () => replaceDraft(examples[index]));
});
byId("clear").addEventListener("click", () => {
  replaceDraft({ text: "" });
  surface.textarea.focus();
});
byId("next-suggestion").addEventListener("click", askNextSuggestion);
byId("add-to-quiz").addEventListener("click", addToQuiz);
guessHeadings(surface);
acceptFiles({ button: byId("upload"), surface, status, onText: (text) => replaceDraft({ text }) });

rerank.checked = recall("rerank") === true;
openDraft();
await picker.ready;
watchPreparation(byId("preparation"), async () => {
  await picker.refresh();
  showVerdict(panel.shown);
});
