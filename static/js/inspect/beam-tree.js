// The search as a tree, one column for each step. Children follow their parents' order, so no
// two branches cross.

import { badge, fill, html, svg } from "../dom.js";
import { percent } from "../format.js";
import { asButtons, drawing, measurer, onPointing, rectangle, shorten } from "./drawing.js";

const NODE_HEIGHT = 24;
const ROW = 29;
const BRANCH = 30;
const FATES = { kept: "kept", pruned: "pruned: others scored higher", finished: "finished" };

const nodeName = ({ text, starts_word: startsWord }) =>
  text === "" ? "end" : `${startsWord ? "" : "‑"}${shorten(text, 18)}`;

const standing = (node) => node.log_prob - node.focus_cost;

function pathTo(node, nodes) {
  const path = [];
  for (let next = node; next; next = nodes.get(next.parent)) path.unshift(next);
  return path;
}

/** The words along a path. A sub-word model's nodes are pieces, which are joined. */
function wordsOn(path) {
  const words = [];
  for (const { text, starts_word: startsWord } of path.filter((node) => node.text)) {
    if (startsWord || !words.length) words.push(text);
    else words[words.length - 1] += text;
  }
  return words;
}

function describe(node, nodes) {
  const fate = node.fate === "banned" ? `banned: ${node.reason}` : FATES[node.fate];
  const copied = node.copy_share ? `, ${percent(node.copy_share)} of it by copying` : "";
  const cost = node.focus_cost ? `, less ${node.focus_cost.toFixed(2)} for words beside the answer that it lacks` : "";
  return `“${wordsOn(pathTo(node, nodes)).join(" ")}”${node.text ? "" : " and the end"}: ${percent(node.prob)} likely${copied}. Log-probability ${node.log_prob.toFixed(2)}${cost}; ${fate}`;
}

function layOut(shown) {
  const measure = measurer(13, "sans");
  const boxes = new Map();
  let x = 2;
  for (const [, column] of [...Map.groupBy(shown, (node) => node.step)].sort(([a], [b]) => a - b)) {
    const parentTop = (node) => boxes.get(node.parent)?.y ?? 0;
    column.sort((a, b) => parentTop(a) - parentTop(b) || standing(b) - standing(a));
    const width = Math.max(...column.map((node) => measure(nodeName(node)))) + 52;
    column.forEach((node, row) => {
      boxes.set(node.id, { node, x, y: 2 + row * ROW, width, height: NODE_HEIGHT });
    });
    x += width + BRANCH;
  }
  return boxes;
}

function drawBranch(from, to, className) {
  const [x, y, end] = [from.x + from.width, from.y + NODE_HEIGHT / 2, to.y + NODE_HEIGHT / 2];
  const d = `M${x},${y} C${x + BRANCH / 2},${y} ${x + BRANCH / 2},${end} ${to.x},${end}`;
  return svg("path", { d, class: `beam-branch ${className}` });
}

function drawNode(box, className, label) {
  const { node, x, y, width } = box;
  const route = node.copy_share > 0.5 ? "copied" : "generated";
  return svg(
    "g",
    { class: `beam-node ${route} ${className}`, "aria-label": label, "data-key": `node-${node.id}` },
    rectangle(box, "beam-box"),
    svg("text", { x: x + 7, y: y + 16.5, class: node.text ? "beam-word" : "beam-word beam-end" }, nodeName(node)),
    svg("text", { x: x + width - 5, y: y + 16, class: "caption", "text-anchor": "end" }, percent(node.prob)),
  );
}

export class BeamTree {
  #element;
  #readout;
  #bans;
  #actions;

  constructor(element, readout, bans, actions) {
    this.#element = element;
    this.#readout = readout;
    this.#bans = bans;
    this.#actions = actions;
  }

  draw(trace, fates) {
    const nodes = new Map(trace.beam.map((node) => [node.id, node]));
    const last = trace.beam.find((node) => node.question === trace.wording);
    const winners = new Set(pathTo(last, nodes));
    const boxes = layOut(trace.beam.filter((node) => fates.includes(node.fate) || winners.has(node)));
    const all = [...boxes.values()];
    const classOf = (node) => `${node.fate} ${winners.has(node) ? "winner" : ""}`;
    const branches = new Map(
      all
        .filter(({ node }) => boxes.has(node.parent))
        .map((box) => [box.node, drawBranch(boxes.get(box.node.parent), box, classOf(box.node))]),
    );
    let lit = [];
    const point = (node) => {
      for (const branch of lit) branch.classList.remove("lit");
      lit = pathTo(node, nodes).flatMap((passed) => branches.get(passed) ?? []);
      for (const branch of lit) branch.classList.add("lit");
      this.#readout.textContent = node ? describe(node, nodes) : "";
    };
    const items = all.map((box) =>
      onPointing(drawNode(box, classOf(box.node), describe(box.node, nodes)), box.node, point),
    );
    asButtons(items, (index) => this.#actions.goOnFrom(wordsOn(pathTo(all[index].node, nodes))));
    const reach = (start, size) => Math.max(...all.map((box) => box[start] + box[size])) + 4;
    const tree = drawing(reach("x", "width"), reach("y", "height"), "The beam", [...branches.values()], items);
    tree.setAttribute("role", "toolbar");
    fill(this.#element, tree);
    this.#listBans(trace.beam, nodes);
  }

  clear(...explanation) {
    fill(this.#element, explanation);
    fill(this.#bans);
  }

  #listBans(beam, nodes) {
    const banned = beam.filter((node) => node.fate === "banned").sort((a, b) => b.log_prob - a.log_prob);
    const items = Array.from(Map.groupBy(banned, (node) => node.reason), ([reason, group]) => {
      const likeliest = wordsOn(pathTo(group[0], nodes)).join(" ");
      const count = badge("error", `${group.length} banned`);
      return html("li", {}, count, ` ${reason}. `, html("span", { class: "muted" }, `The likeliest: “${likeliest}”`));
    });
    fill(this.#bans, items.length ? items : html("li", { class: "muted" }, "Search banned nothing here."));
  }
}
