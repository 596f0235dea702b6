// Steps by source words. A long source wraps into bands, as a score does, so that cells and
// labels keep their size.

import { fill, svg } from "../dom.js";
import { percent } from "../format.js";
import { drawing, measurer, shorten } from "./drawing.js";

const ROW = 19;
const NARROWEST_COLUMN = 17;
const WIDEST_COLUMN = 30;
const SWITCH_WIDTH = 44;
const LABEL_SLANT = 55;
const FAINTEST = 0.002;

// The root lets small weights show, as a linear scale would not.
const shade = (weight) => Math.sqrt(weight).toFixed(3);

function layOut(trace, width) {
  const measure = measurer(12, "sans");
  const widest = (texts) => Math.max(...texts.map(measure));
  const steps = trace.tokens.map(({ text }) => shorten(text, width < 500 ? 9 : 16));
  const words = trace.words.map((text) => shorten(text, 16));
  const labelsEnd = widest(steps) + 10;
  const left = labelsEnd + SWITCH_WIDTH + 10;
  const room = width - left - 36;
  const bandCount = Math.ceil(words.length / Math.max(1, Math.floor(room / NARROWEST_COLUMN)));
  const columns = Math.ceil(words.length / bandCount);
  const column = Math.min(WIDEST_COLUMN, Math.floor(room / columns));

  const bands = [];
  let bottom = 0;
  for (let first = 0; first < words.length; first += columns) {
    const labels = words.slice(first, first + columns);
    const top = bottom + Math.round(widest(labels) * Math.sin((LABEL_SLANT * Math.PI) / 180)) + 24;
    bands.push({ first, labels, top });
    bottom = top + steps.length * ROW;
  }
  return { steps, labelsEnd, left, column, columns, bands, bottom };
}

export class Heatmap {
  #element;
  #readout;
  #actions;
  #trace;
  #layout;
  #cursor;

  constructor(element, readout, actions) {
    this.#element = element;
    this.#readout = readout;
    this.#actions = actions;
  }

  /** `field` is the tokens' field to draw: "attention" or "pointer". */
  draw(trace, field) {
    const width = this.#element.clientWidth;
    this.#trace = trace;
    this.#layout = layOut(trace, width);
    this.#cursor = svg("g", { class: "heat-cursor" });
    const { bands, bottom } = this.#layout;
    const label = `The ${field} weight on each source word at each step. The step panel lists the largest.`;
    const map = drawing(
      width,
      bottom + 36,
      label,
      bands.map((band) => this.#band(band, field)),
      this.#scale(field),
      this.#cursor,
    );
    map.setAttribute("role", "img");
    map.classList.add(`heat-${field}`);
    fill(this.#element, map);
  }

  clear(...explanation) {
    this.#trace = null;
    fill(this.#element, explanation);
  }

  showStep(trace, step) {
    if (trace === this.#trace) this.#outline(step, null);
  }

  #outline(step, place) {
    const { left, column, bands, steps } = this.#layout;
    const outlines = bands.map(({ first, labels, top }) => [
      svg("rect", { x: 1, y: top + step * ROW, width: left + labels.length * column - 1, height: ROW, rx: 3 }),
      place !== null &&
        labels[place - first] !== undefined &&
        svg("rect", { x: left + (place - first) * column, y: top, width: column, height: steps.length * ROW }),
    ]);
    fill(this.#cursor, outlines);
  }

  #band({ first, labels, top }, field) {
    const { steps, labelsEnd, left, column } = this.#layout;
    const { tokens, answerPlaces, struck } = this.#trace;
    const height = steps.length * ROW;
    const columnLabels = labels.map((text, index) => {
      const [place, x] = [first + index, left + index * column];
      const isAnswer = answerPlaces.includes(place);
      const transform = `translate(${x + column / 2 + 2} ${top - 8}) rotate(${-LABEL_SLANT})`;
      const className = isAnswer ? "heat-answer" : struck.includes(place) ? "struck" : null;
      return [
        isAnswer && svg("rect", { x, y: top - 5, width: column, height: 5, class: "map-answer" }),
        svg("text", { transform, class: className }, text),
      ];
    });
    const rows = tokens.map((token, step) => {
      const y = top + step * ROW;
      const bar = { x: labelsEnd + 2, y: y + 5, height: ROW - 10, rx: 2 };
      const cells = (token[field] ?? []).slice(first, first + labels.length).map((weight, index) => {
        const cell = { x: left + index * column, y, width: column, height: ROW };
        return [
          weight > FAINTEST && svg("rect", { ...cell, class: "heat-cell", opacity: shade(weight) }),
          token.copied_from === first + index &&
            svg("circle", { cx: cell.x + column / 2, cy: y + ROW / 2, r: 3, class: "heat-origin" }),
        ];
      });
      return [
        svg("text", { x: labelsEnd - 4, y: y + 13.5, "text-anchor": "end" }, steps[step]),
        token.switch !== null && [
          svg("rect", { ...bar, width: SWITCH_WIDTH, class: "heat-ground" }),
          svg("rect", { ...bar, width: SWITCH_WIDTH * token.switch, class: "heat-switch" }),
        ],
        cells,
      ];
    });
    const area = { x: 0, y: top, width: left + labels.length * column, height };
    const cellAt = (event) => {
      const box = event.currentTarget.getBoundingClientRect();
      const within = (value, count) => Math.max(0, Math.min(Math.floor(value), count - 1));
      const x = event.clientX - box.left - left;
      return [within((event.clientY - box.top) / ROW, steps.length), x < 0 ? null : first + within(x / column, labels.length)];
    };
    return [
      svg("rect", { ...area, x: left, width: area.width - left, class: "heat-ground" }),
      tokens[0].switch !== null && svg("text", { x: labelsEnd + 2, y: top - 4, class: "caption" }, "switch"),
      columnLabels,
      rows,
      svg("rect", {
        ...area,
        class: "hit",
        onpointermove: (event) => this.#point(field, ...cellAt(event)),
        onpointerleave: () => this.#leave(),
        onclick: (event) => this.#actions.choose(this.#trace, cellAt(event)[0]),
      }),
    ];
  }

  #scale(field) {
    const y = this.#layout.bottom + 16;
    const swatches = [0.01, 0.1, 0.5, 1].map((weight, index) => [
      svg("rect", { x: 58 + index * 52, y, width: 13, height: 13, class: "heat-cell", opacity: shade(weight) }),
      svg("text", { x: 75 + index * 52, y: y + 11, class: "caption" }, percent(weight)),
    ]);
    return [svg("text", { x: 2, y: y + 11, class: "caption" }, field), swatches];
  }

  #point(field, step, place) {
    const token = this.#trace.tokens[step];
    const weight = token[field]?.[place];
    this.#actions.point({ trace: this.#trace, step });
    this.#outline(step, place);
    this.#readout.textContent =
      weight === undefined ? "" : `“${token.text}” gave “${this.#trace.words[place]}” ${percent(weight)} of its ${field}.`;
  }

  #leave() {
    this.#readout.textContent = "";
    this.#actions.point(null);
  }
}
