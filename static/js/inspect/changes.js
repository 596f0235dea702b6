// Changes to the decoder. Each function gives the fields of the state that a change replaces.

import { NO_CHANGES, NO_PLACES, WHOLE_PARAGRAPH } from "./state.js";

const JOINS_LEFT = /^([,;:!?%)]|n't|'(s|m|d|ll|re|ve))$/i;

/** Text that the server splits into these very words. */
const spell = (words) => words.map((word) => (JOINS_LEFT.test(word) ? word : ` ${word}`)).join("").trim();

const keep = (byStep, isKept) => Object.fromEntries(Object.entries(byStep).filter(([step]) => isKept(Number(step))));

export const wordsBefore = (trace, step) => trace.tokens.slice(0, step).map(({ text }) => text);

/** Start the question with these words. What was forced among them has done its work, and ends. */
export function goOnFrom(words) {
  return { prefix: spell(words), routes: {}, pins: {}, step: Math.max(0, words.length - 1) };
}

/** Keep the words before a step, so that the step is still the one that the user was looking at. */
function atStep(state, trace, step) {
  const isEarlier = (other) => trace.role === "changed" && other < step;
  const prefix = spell(wordsBefore(trace, step));
  return { prefix, routes: keep(state.routes, isEarlier), pins: keep(state.pins, isEarlier), step };
}

/** `route` is "copy" or "generate"; without one, the step is the model's own choice again. */
export function force(state, trace, step, route) {
  const change = atStep(state, trace, step);
  if (route) change.routes[step] = route;
  return change;
}

export function pin(state, trace, step, place) {
  const change = atStep(state, trace, step);
  change.pins[step] = place;
  return { ...change, struck: state.struck.filter((other) => other !== place) };
}

export function toggleStrike(state, place) {
  const others = state.struck.filter((other) => other !== place);
  if (others.length < state.struck.length) return { struck: others };
  const pins = Object.entries(state.pins).filter(([, pinned]) => pinned !== place);
  return { struck: [...others, place], pins: Object.fromEntries(pins) };
}

/** The changes in force, each as [its description, the change that lifts it]. */
export function listChanges(state, words) {
  const source = (place) => `${words[place] ? `“${words[place]}”, ` : ""}source word ${place + 1}`;
  const without = (byStep, step) => keep(byStep, (other) => other !== Number(step));
  const sentences = (count) => (count === WHOLE_PARAGRAPH ? "all" : count);
  const setting = (name, description, alsoEnds) =>
    state[name] !== undefined && state[name] !== "" && [description, { [name]: NO_CHANGES[name], ...alsoEnds }];
  return [
    setting("prefix", `Starts with “${state.prefix}”`),
    setting("route", `Always ${state.route}`),
    ...Object.entries(state.routes).map(([step, route]) => [
      `Step ${Number(step) + 1} must ${route}`,
      { routes: without(state.routes, step) },
    ]),
    ...Object.entries(state.pins).map(([step, place]) => [
      `Step ${Number(step) + 1} copies ${source(place)}`,
      { pins: without(state.pins, step) },
    ]),
    ...state.struck.map((place) => [`Struck ${source(place)}`, toggleStrike(state, place)]),
    setting("beam", `Beam of ${state.beam}`),
    setting("penalty", `Length penalty ${state.penalty}`),
    setting("focus", `Focus ${state.focus}`),
    setting("before", `Sentences before: ${sentences(state.before)}`, NO_PLACES),
    setting("after", `Sentences after: ${sentences(state.after)}`, NO_PLACES),
    setting("words", `At most ${state.words} words`, NO_PLACES),
  ].filter(Boolean);
}
