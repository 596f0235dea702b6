// The views of the chosen question, kept in step with each other. Pointing makes no request.

import { byId, html } from "../dom.js";
import { BeamTree } from "./beam-tree.js";
import { Board } from "./board.js";
import { CopyMap } from "./copy-map.js";
import { saveJson, saveSvg } from "./export.js";
import { Heatmap } from "./heatmap.js";
import { StepPanel } from "./step-panel.js";
import { counterpartOf } from "./traces.js";

// Where the step panel is not beside the views, redrawing it would move them under the pointer.
const panelIsBeside = matchMedia("(min-width: 64rem)");

const explain = (text) => html("p", { class: "empty" }, text);
const has = (trace, field) => trace.tokens.some((token) => token[field]);
const pick = (object, ...names) => Object.fromEntries(names.map((name) => [name, object[name]]));

export class Views {
  #board;
  #map;
  #heatmap;
  #tree;
  #panel;
  #state;
  #traces = [];
  #inPanel = {};
  trace = null;
  step = 0;

  constructor(pageActions) {
    const actions = { ...pageActions, point: (target) => this.#point(target) };
    this.#board = new Board(byId("board"), actions);
    this.#map = new CopyMap(byId("copy-map"), actions);
    this.#heatmap = new Heatmap(byId("heatmap"), byId("heat-readout"), actions);
    this.#tree = new BeamTree(byId("beam"), byId("beam-readout"), byId("bans"), actions);
    this.#panel = new StepPanel(byId("step"), actions);
    byId("show-pruned").addEventListener("change", () => this.#drawTree());
    this.#offerFiles();

    let width = 0;
    new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width === width || !contentRect.width) return;
      width = contentRect.width;
      requestAnimationFrame(() => this.trace && this.#drawToWidth());
    }).observe(byId("copy-map"));
  }

  /** Draw the list of questions. `choose` must follow. */
  show(traces, state) {
    this.#traces = traces;
    this.#state = state;
    this.trace = null;
    this.#board.draw(traces, state);
  }

  choose(trace, step) {
    const isNew = trace !== this.trace;
    [this.trace, this.step] = [trace, step];
    if (isNew) {
      this.#board.markChosen(trace);
      for (const label of document.querySelectorAll("[data-shows]")) label.textContent = trace.title;
      this.#drawToWidth();
      this.#drawTree();
    }
    this.#point(null);
  }

  drawHeatmap() {
    const { trace } = this;
    const fields = ["pointer", "attention"].filter((field) => has(trace, field));
    const field = fields.includes(this.#state.heat) ? this.#state.heat : fields[0];
    for (const button of document.querySelectorAll("[data-heat]")) {
      button.disabled = !fields.includes(button.dataset.heat);
      button.setAttribute("aria-pressed", button.dataset.heat === field);
    }
    byId("heat-note").textContent = fields.length === 1 ? `${trace.model} has no ${field === "pointer" ? "attention" : "pointer"}.` : "";
    byId("heatmap-svg").disabled = !field;
    if (field) this.#heatmap.draw(trace, field);
    else this.#heatmap.clear(explain(`${trace.model} has neither attention nor a pointer, so there are no weights to draw.`));
    this.#heatmap.showStep(trace, this.step);
  }

  #drawToWidth() {
    const { trace } = this;
    const copies = has(trace, "pointer") || trace.runs.length > 0;
    byId("map-note").textContent = copies ? "" : `${trace.model} has no pointer: it copies nothing.`;
    byId("source-tools").hidden = trace.side !== "model" || !has(trace, "pointer");
    this.#map.draw(trace, counterpartOf(trace, this.#traces));
    this.#map.showStep(trace, this.step);
    this.drawHeatmap();
  }

  #drawTree() {
    const { trace } = this;
    const fates = ["kept", "finished", "banned", byId("show-pruned").checked && "pruned"];
    byId("beam-key").hidden = !trace.beam?.length;
    if (trace.beam?.length) this.#tree.draw(trace, fates);
    else if (trace.role === "reference") this.#tree.clear(explain("A reference is scored word by word, with no search."));
    else this.#tree.clear(explain(`${trace.model} does not search, so it has no beam.`));
  }

  /** Preview a step ({trace, step}) or a source word ({start}); null shows the chosen step again. */
  #point(target) {
    if (!this.trace) return;
    if (target && !target.trace) return this.#map.showSourceWord(target.start);
    const { trace, step } = target ?? this;
    for (const view of [this.#board, this.#map, this.#heatmap]) view.showStep(trace, step);
    const wanted = panelIsBeside.matches ? { trace, step } : pick(this, "trace", "step");
    if (wanted.trace === this.#inPanel.trace && wanted.step === this.#inPanel.step) return;
    this.#inPanel = wanted;
    this.#panel.draw(wanted.trace, wanted.step, this.#state);
  }

  #offerFiles() {
    const about = () => pick(this.trace, "model", "text", "words");
    const tokens = (...names) => this.trace.tokens.map((token) => pick(token, "text", ...names));
    const contents = {
      questions: () => Object.fromEntries(this.#traces.map(({ key, reply }) => [key, reply])),
      step: () => ({ ...about(), step: this.step, token: this.trace.tokens[this.step] }),
      "copy-map": () => ({ ...about(), tokens: tokens("copied_from"), ...pick(this.trace, "runs", "occurrences", "flags") }),
      heatmap: () => ({ ...about(), tokens: tokens("switch", "pointer", "attention") }),
      beam: () => pick(this.trace, "model", "wordings", "beam"),
    };
    for (const [name, content] of Object.entries(contents)) {
      byId(`${name}-json`).addEventListener("click", () => saveJson(name, content()));
      byId(`${name}-svg`)?.addEventListener("click", () => saveSvg(name, byId(name).querySelector("svg")));
    }
  }
}
