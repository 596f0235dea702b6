// A model's training curves, one small chart for each measure.

import { html, svg } from "../dom.js";

const WIDTH = 320;
const HEIGHT = 180;
const PLOT = { left: 40, right: WIDTH - 26, top: 10, bottom: HEIGHT - 24 };
const MOST_DOTS = 30;

const figure = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });
const readable = (name) => name.replaceAll("_", " ");

/** Round values that span some numbers, about four of them. */
function ticks(values) {
  const low = values.reduce((least, value) => Math.min(least, value));
  const high = values.reduce((most, value) => Math.max(most, value));
  const rough = (high - low || Math.abs(high) || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.floor(low / gap);
  const count = Math.max(Math.ceil(high / gap) - first, 1) + 1;
  return Array.from({ length: count }, (_, index) => (first + index) * gap);
}

const scale = (marks, from, to) => (value) =>
  from + ((value - marks[0]) / (marks.at(-1) - marks[0])) * (to - from);

/** Curves of one measure share a chart: "train_loss" and "dev_loss" are both "loss". */
function groupByMeasure(curves) {
  const drawable = Object.entries(curves)
    .map(([name, points]) => [name, points.filter(([, value]) => value !== null)])
    .filter(([, points]) => points.length > 0);
  return Map.groupBy(drawable, ([name]) => readable(name).replace(/^(train|training|dev|val) /, ""));
}

function drawChart(measure, series) {
  const points = series.flatMap(([, own]) => own);
  const steps = ticks([0, ...points.map(([step]) => step)]);
  const values = ticks(points.map(([, value]) => value));
  const x = scale(steps, PLOT.left, PLOT.right);
  const y = scale(values, PLOT.bottom, PLOT.top);
  const seriesClass = (index) => `series-${(index % 6) + 1}`;
  const dashes = (index) => (index % 2 ? "dashed" : "");
  const summaries = series.map(([name, own]) => {
    const [first, last] = [own[0], own.at(-1)].map(([, value]) => figure.format(value));
    return own.length > 1 ? `${readable(name)} from ${first} to ${last}` : `${readable(name)} ${last}`;
  });

  const chart = svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": summaries.join("; ") },
    values.map((value) => [
      svg("line", { class: "grid", x1: PLOT.left, x2: PLOT.right, y1: y(value), y2: y(value) }),
      svg("text", { x: PLOT.left - 8, y: y(value) + 4, "text-anchor": "end" }, figure.format(value)),
    ]),
    steps.map((step) =>
      svg("text", { x: x(step), y: HEIGHT - 4, "text-anchor": "middle" }, figure.format(step)),
    ),
    series.map(([, own], index) =>
      svg(
        "g",
        { class: seriesClass(index) },
        svg("polyline", {
          class: `line ${dashes(index)}`,
          points: own.map(([step, value]) => `${x(step)},${y(value)}`).join(" "),
        }),
        own.length <= MOST_DOTS &&
          own.map(([step, value]) => svg("circle", { cx: x(step), cy: y(value), r: 2.5, fill: "currentColor" })),
      ),
    ),
  );
  const key = summaries.map((summary, index) =>
    html("li", {}, html("span", { class: `curve-key ${seriesClass(index)} ${dashes(index)}` }), summary),
  );
  return html(
    "figure",
    { class: "stack tight model-curve" },
    html("figcaption", { class: "eyebrow" }, `${measure} by training step`),
    chart,
    html("ul", { class: "legend" }, key),
  );
}

export function drawCurves(curves) {
  return Array.from(groupByMeasure(curves), ([measure, series]) => drawChart(measure, series));
}
