// The three plots of a run's copy profile, each with its figures as a table.

import { html, svg } from "../dom.js";
import { percent } from "../format.js";

const [WIDTH, HEIGHT] = [360, 190];
const [LEFT, RIGHT, TOP, BOTTOM] = [42, 8, 10, 40];
const FARTHEST = 30;
const LONGEST_RUN = 12;
const LAST_STEP = 20;

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** Each value's share of the tallies. Values beyond the ends are counted at the ends. */
function shares(tallies, first, last) {
  const total = tallies.reduce((sum, { count }) => sum + count, 0);
  const counts = range(first, last).map(() => 0);
  for (const { value, count } of tallies) counts[Math.min(last, Math.max(first, value)) - first] += count;
  return counts.map((count, index) => ({ position: first + index, count, height: count / total }));
}

function plot({ title, axis, headings, bars, name, isTick, classOf = () => "copied" }) {
  const tallest = Math.max(...bars.map(({ height }) => height));
  const gridStep = [0.01, 0.02, 0.05, 0.1, 0.25].find((step) => tallest <= step * 4) ?? 0.25;
  const gridLines = Math.max(1, Math.ceil(tallest / gridStep));
  const slot = (WIDTH - LEFT - RIGHT) / bars.length;
  const y = (height) => HEIGHT - BOTTOM - (height / (gridLines * gridStep)) * (HEIGHT - TOP - BOTTOM);
  const grid = range(0, gridLines).map((line) => [
    svg("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(line * gridStep), y2: y(line * gridStep), class: line ? "grid" : "axis" }),
    svg("text", { x: LEFT - 6, y: y(line * gridStep) + 4, "text-anchor": "end" }, percent(line * gridStep)),
  ]);
  const marks = bars.map(({ position, height, count }, index) => [
    svg(
      "rect",
      { x: LEFT + (index + 0.1) * slot, y: y(height), width: slot * 0.8, height: y(0) - y(height), class: `plot-bar ${classOf(position)}` },
      svg("title", {}, `${name(position)}: ${percent(height)} (${count.toLocaleString("en")})`),
    ),
    isTick(position) && svg("text", { x: LEFT + (index + 0.5) * slot, y: y(0) + 15, "text-anchor": "middle" }, name(position)),
  ]);
  const rows = bars.map(({ position, height, count }) =>
    html("tr", {}, [name(position), percent(height), count.toLocaleString("en")].map((cell) => html("td", {}, cell))),
  );
  return html(
    "figure",
    { class: "stack tight" },
    html("figcaption", { class: "small" }, html("b", {}, title)),
    svg(
      "svg",
      { class: "chart", viewBox: `0 0 ${WIDTH + 10} ${HEIGHT}`, role: "img", "aria-label": title },
      grid,
      marks,
      svg("text", { x: (LEFT + WIDTH) / 2, y: HEIGHT - 4, "text-anchor": "middle" }, axis),
    ),
    html(
      "details",
      {},
      html("summary", {}, "As a table"),
      html("table", {}, html("thead", {}, html("tr", {}, headings.map((text) => html("th", {}, text)))), html("tbody", {}, rows)),
    ),
  );
}

export function drawPlots({ offsets, run_lengths: runLengths, switch_by_step: switches }) {
  const beyond = (value) => `${value < 0 ? "≤−" : "≥"}${Math.abs(value)}`;
  return [
    offsets.length > 0 &&
      plot({
        title: "Distance from each copy to the answer",
        axis: "words before (−) or after the answer",
        headings: ["Distance", "Share", "Copies"],
        bars: shares(offsets, -FARTHEST, FARTHEST),
        name: (value) => (Math.abs(value) === FARTHEST ? beyond(value) : String(value).replace("-", "−")),
        isTick: (value) => value % 10 === 0,
        classOf: (value) => (value ? "copied" : "on-answer"),
      }),
    runLengths.length > 0 &&
      plot({
        title: "Lengths of copied runs",
        axis: "words copied in one piece",
        headings: ["Length", "Share", "Runs"],
        bars: shares(runLengths, 1, LONGEST_RUN),
        name: (value) => (value === LONGEST_RUN ? beyond(value) : String(value)),
        isTick: () => true,
      }),
    switches.length > 0 &&
      plot({
        title: "Mean switch by step",
        axis: "step of the question",
        headings: ["Step", "Mean switch", "Questions"],
        bars: switches.slice(0, LAST_STEP).map(({ step, mean, count }) => ({ position: step + 1, height: mean, count })),
        name: String,
        isTick: (value) => value === 1 || value % 5 === 0,
      }),
  ].filter(Boolean);
}
