// The decoder's figures, put into sentences.

import { html } from "../dom.js";
import { percent } from "../format.js";
import { describeToken, routeOf } from "../question.js";

const NOTABLE_WEIGHT = 0.05;
const MOST_LISTED = 3;

const line = (...children) => html("p", { class: "muted" }, children);

/** The weightiest of some `{ text, weight }`, as: “bridge” 62%, “tram” 9% */
function listWords(entries) {
  return entries
    .toSorted((first, second) => second.weight - first.weight)
    .slice(0, MOST_LISTED)
    .map(({ text, weight }, index) => [index > 0 && ", ", html("q", {}, text), ` ${percent(weight)}`]);
}

/** What a model cannot show, if anything. */
export function explainLimits(tokens) {
  const lacks = (field) => tokens.every((token) => token[field] === null);
  if (lacks("prob")) return "This model gives no probabilities, pointer or attention to show.";
  const limits = [
    lacks("pointer") && "This model has no pointer, so it generates every word.",
    lacks("attention") && "This model has no attention to show, so the document is not tinted.",
  ];
  return limits.filter(Boolean).join(" ");
}

export function explainQuestion({ tokens }) {
  if (tokens.every((token) => routeOf(token) === "untraced")) {
    return line("The dimmed text is what the model did not read.");
  }
  const words = tokens.filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
  const copied = words.filter((token) => token.copied_from !== null).length;
  return [
    html("p", {}, `${copied} of ${words.length} words came from the document by copying.`),
    line("Point at a word, here or in the document, to trace it. Dimmed text was not read."),
  ];
}

/** `sourceWords` are the texts of the words that the model read. */
export function explainToken(token, sourceWords) {
  const attended = (token.attention ?? [])
    .map((weight, index) => ({ text: sourceWords[index], weight }))
    .filter(({ weight }) => weight >= NOTABLE_WEIGHT);
  const others = token.alternatives
    .filter(({ text }) => text && text !== token.text)
    .map(({ text, prob }) => ({ text, weight: prob }));
  return [
    html("p", {}, html("strong", { class: routeOf(token) }, token.text), `: ${describeToken(token)}`),
    attended.length > 0 && line("Looked at ", listWords(attended)),
    others.length > 0 && line("Also considered ", listWords(others)),
  ];
}

/** How the question used the source word at `index`. */
export function explainSource({ tokens }, sourceWords, index) {
  const copies = tokens.filter((token) => token.copied_from === index);
  const attending = tokens
    .map(({ text, attention }) => ({ text, weight: attention?.[index] ?? 0 }))
    .filter(({ weight }) => weight >= NOTABLE_WEIGHT);
  const use = copies.length ? "was copied into the question." : "was read, but not copied.";
  return [
    html("p", {}, html("strong", {}, sourceWords[index]), ` ${use}`),
    attending.length > 0 && line("Looked at while writing ", listWords(attending)),
  ];
}
