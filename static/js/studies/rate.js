// The rater's page: one question at a time.

import { byId, fill, html, notice, pageData, spinner } from "../dom.js";
import { Offsets } from "../offsets.js";
import { Connection } from "./connection.js";
import { describeEnding } from "./ending.js";
import { Scores } from "./scores.js";

const SLOW_MS = 400;

const brief = pageData();
const form = byId("rating");
const skipping = byId("skipping");
const skipDialog = byId("skip-dialog");
const scores = new Scores(form);
const connection = new Connection(brief, () => {
  const kept = connection.hasUnsent ? "Your rating is kept. " : "";
  showWaiting("warning", `The server cannot be reached. ${kept}Trying again…`);
});
// What the rater had entered on a question when they went back from it.
const drafts = new Map();

let screen = null;
let isBusy = false;
let shownAt = 0;
let hiddenAt = 0;

function showWaiting(tone, message) {
  const status = byId("connection");
  if (status.textContent.trim() === message) return;
  fill(status, notice(tone, spinner(), ` ${message}`));
}

/** Show the screen that `fetchScreen` resolves with. Until then, nothing else can be started. */
async function go(fetchScreen) {
  if (isBusy) return;
  isBusy = true;
  const status = fill(byId("connection"));
  const slow = setTimeout(() => status.hasChildNodes() || showWaiting("", "One moment…"), SLOW_MS);
  try {
    show(await fetchScreen());
    fill(status);
  } catch (error) {
    const retry = html("button", { type: "button", class: "small", onclick: () => goOn() }, "Go on");
    fill(status, notice("error", `${error.message} `, retry));
  } finally {
    clearTimeout(slow);
    isBusy = false;
  }
}

const goOn = (name) => go(() => connection.next(name));

function goBack() {
  drafts.set(screen.id, { scores: scores.values, comment: form.elements.comment.value });
  go(() => connection.earlier(screen.previous));
}

function respond(response) {
  go(async () => {
    await connection.respond(screen.id, { ...response, seconds: (performance.now() - shownAt) / 1000 });
    drafts.delete(screen.id);
    return connection.next();
  });
}

function show(next) {
  screen = next;
  byId("welcome").hidden = true;
  byId("task").hidden = screen.state !== "question";
  byId("ending").hidden = screen.state === "question";
  if (screen.state === "question") {
    showQuestion();
  } else {
    fill(byId("ending"), describeEnding(screen, brief, { onBack: goBack, onRetry: () => goOn() }));
    byId("ending").firstChild.focus();
  }
  window.scrollTo(0, 0);
}

function showQuestion() {
  const text = new Offsets(screen.document);
  const { start, end } = screen.answer;
  const mark = html("mark", {}, text.slice(screen.answer));
  const page = byId("document");
  fill(page, text.slice({ start: 0, end: start }), mark, text.slice({ start: end, end: text.length }));
  page.scrollTop = mark.offsetTop - page.clientHeight / 2;
  fill(byId("answer"), mark.textContent);
  fill(byId("position"), `Question ${screen.number} of about ${screen.total}`);
  fill(byId("rater"), `Rating as ${screen.rater}`);
  Object.assign(byId("progress"), { max: screen.total, value: screen.number - 1 });

  const response = drafts.get(screen.id) ?? screen.response;
  scores.values = response.scores;
  form.elements.comment.value = response.comment;
  fill(byId("remark"), screen.response.skip_reason ? `You skipped this: ${screen.response.skip_reason}.` : null);
  byId("back").disabled = !screen.previous;
  fill(byId("question"), screen.question).focus({ preventScroll: true });
  shownAt = hiddenAt = performance.now();
}

byId("start")?.addEventListener("submit", (event) => {
  event.preventDefault();
  goOn(event.target.elements.rater_name?.value);
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const missing = scores.values.indexOf(null);
  if (missing < 0) {
    respond({ scores: scores.values, comment: form.elements.comment.value });
  } else {
    fill(byId("remark"), `Give a score for ${brief.criteria[missing].name} first, or skip the question.`);
    scores.focus(missing);
  }
});

byId("back").addEventListener("click", goBack);
byId("cancel-skip").addEventListener("click", () => skipDialog.close());
byId("skip").addEventListener("click", () => {
  skipping.reset();
  skipping.elements.details.value = form.elements.comment.value;
  skipDialog.showModal();
});
skipping.addEventListener("submit", (event) => {
  event.preventDefault();
  skipDialog.close();
  respond({ skip_reason: skipping.elements.reason.value, comment: skipping.elements.details.value });
});

document.addEventListener("keydown", (event) => {
  const isModified = event.ctrlKey || event.metaKey || event.altKey;
  if (screen?.state !== "question" || isBusy || skipDialog.open || isModified || event.repeat) return;
  if (event.target === form.elements.comment) return;
  if (event.key === "Enter" && !event.target.matches("button, a, summary")) {
    event.preventDefault();
    form.requestSubmit();
  } else if (scores.press(event.key)) {
    event.preventDefault();
  }
});

// Time in another tab is not time spent on the question.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) hiddenAt = performance.now();
  else shownAt += performance.now() - hiddenAt;
});

if (brief.started) goOn();
