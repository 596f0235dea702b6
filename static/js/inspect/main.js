// The debugger: from the address to a state, from a state to traces, and from a click to the next.

import { byId, fill, html, notice, pageData } from "../dom.js";
import { Offsets } from "../offsets.js";
import { picker } from "../picker.js";
import { Surface } from "../surface.js";
import { goOnFrom, pin, toggleStrike } from "./changes.js";
import { Controls } from "./controls.js";
import { addressOf, FRESH_VIEW, keepIfLong, NO_CHANGES, readAddress } from "./state.js";
import { byKey, loadTraces, tellingStep } from "./traces.js";
import { Views } from "./views.js";

const START_AFRESH = { ...NO_CHANGES, ...FRESH_VIEW, question: undefined };

let state = { ...NO_CHANGES, document: "" };
let traces = [];

const actions = {
  ask: (fields) => visit({ ...state, ...fields }),
  change: (fields) => actions.ask({ show: "changed", ...fields }),
  swapModels: () => actions.ask({ ...START_AFRESH, model: state.compare, compare: state.model }),

  goOnFrom(words) {
    if (views.trace.side === "model") actions.change(goOnFrom(words));
  },

  choose(trace, step) {
    views.choose(trace, step);
    note({ show: trace.key, step });
  },

  /** Where the word at this offset stands in the window that changes apply to, or -1. */
  placeToChange(start) {
    const { source } = byKey(traces, "changed") ?? byKey(traces, "written");
    return source.findIndex((span) => span.start === start);
  },

  useSourceWord(start) {
    const place = actions.placeToChange(start);
    if (byId("source-tools").hidden || place < 0) return;
    const pins = byId("tool-pin").checked;
    actions.change(pins ? pin(state, views.trace, views.step, place) : toggleStrike(state, place));
  },
};

const surface = new Surface(byId("document"));
const views = new Views(actions);
const controls = new Controls(actions);

/** Keep a choice of view in the address, without a new entry in the history. */
function note(fields) {
  Object.assign(state, fields);
  history.replaceState(null, "", addressOf(state));
}

/** Going to a new state adds to the history, so the browser's Back undoes a change. */
function visit(next) {
  history.pushState(null, "", addressOf(next));
  return show(next);
}

async function show(next) {
  state = next;
  picker.name = next.model;
  showDocument();
  byId("bench").setAttribute("aria-busy", true);
  byId("status").textContent = "Running the decoder…";
  const loaded = next.start === undefined ? [] : await loadTraces(next);
  if (state !== next) return;
  traces = loaded;
  byId("bench").setAttribute("aria-busy", false);
  keepingFocus(draw);
  if (!byKey(traces, "written")) return;
  try {
    await keepIfLong(next.document);
  } catch (error) {
    byId("messages").append(notice("warning", `This page’s link holds the whole document, and may be too long to send. ${error.message}`));
  }
  if (state === next) note({});
}

/** A textarea reads CRLF back as LF, so its offsets may differ from those of a link's document. */
function onSurface({ start, end }) {
  const offsets = new Offsets(state.document);
  const move = (offset) => offset - offsets.slice({ start: 0, end: offset }).split("\r\n").length + 1;
  return { start: move(start), end: move(end) };
}

function showDocument() {
  if (surface.text !== state.document.replace(/\r\n?/g, "\n")) surface.text = state.document;
  surface.dimOutside(null);
  surface.mark("answer", state.start === undefined ? [] : [onSurface(state)]);
}

function showOnly(...messages) {
  fill(byId("messages"), messages);
  byId("bench").classList.add("unanswered");
  byId("status").textContent = "";
}

const invitation = () =>
  html("div", { class: "empty" }, html("strong", {}, "Select an answer"), "Highlight a few words of the document, and the model asks about them.");

function draw() {
  const written = byKey(traces, "written");
  if (!traces.length) return showOnly(invitation());
  if (!written) {
    const retry = html("button", { type: "button", class: "small", onclick: () => show({ ...state }) }, "Try again");
    return showOnly(notice("error", html("div", { class: "row spread" }, traces[0].error.message, retry)));
  }
  const changed = byKey(traces, "changed");
  const { answer, source, warnings, text } = changed ?? written;
  fill(byId("messages"), warnings.map(({ message }) => notice("warning", message)));
  byId("bench").classList.remove("unanswered");
  byId("status").textContent = text;
  surface.mark("answer", [onSurface(answer)]);
  surface.dimOutside(onSurface({ start: source[0].start, end: source.at(-1).end }));
  surface.reveal(onSurface(answer));

  controls.show(state, written, changed);
  views.show(traces, state);
  const trace = byKey(traces, state.show) ?? changed ?? written;
  views.choose(trace, trace.tokens[state.step] ? state.step : tellingStep(trace));
}

/** Redrawing replaces the control that was used. Its successor has the same `data-key`. */
function keepingFocus(redraw) {
  const focused = document.activeElement;
  redraw();
  if (focused.isConnected) return;
  const successor = document.querySelector(`[data-key="${CSS.escape(focused.dataset.key)}"]`);
  (successor ?? byId("board")).focus({ preventScroll: true });
}

async function followAddress() {
  try {
    const [linked] = await Promise.all([readAddress(), picker.ready]);
    if (!linked && state.document) return; // An anchor, such as the link that skips to the content.
    await show({ model: picker.name, ...NO_CHANGES, ...(linked ?? pageData()) });
  } catch (error) {
    byId("bench").setAttribute("aria-busy", false);
    showOnly(notice("error", `This link cannot be opened. ${error.message}`), invitation());
  }
}

async function copyLink() {
  const field = byId("link");
  field.value = location.href;
  try {
    await navigator.clipboard.writeText(field.value);
    byId("link-status").textContent = "Copied. Whoever has the link can read the document.";
  } catch {
    // Browsers have no clipboard for a page that is served over plain HTTP.
    field.hidden = false;
    field.select();
  }
  setTimeout(() => fill(byId("link-status")), 5000);
}

surface.addEventListener("select", ({ detail: span }) => {
  actions.ask({ ...START_AFRESH, ...span, document: surface.text, model: picker.name, reference: undefined });
});
surface.addEventListener("edit", () => {
  state = { ...state, ...START_AFRESH, document: surface.text, start: undefined, end: undefined };
  traces = [];
  byId("bench").setAttribute("aria-busy", false);
  draw();
});
picker.addEventListener("change", () => {
  const compare = state.compare === picker.name ? state.model : state.compare;
  actions.ask({ ...START_AFRESH, model: picker.name, compare });
});
for (const button of document.querySelectorAll("[data-heat]")) {
  button.addEventListener("click", () => {
    note({ heat: button.dataset.heat });
    views.drawHeatmap();
  });
}
byId("copy-link").addEventListener("click", copyLink);
addEventListener("pagehide", () => note({}));
addEventListener("popstate", followAddress);
followAddress();
