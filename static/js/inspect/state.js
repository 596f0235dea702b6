// What the debugger shows, and the address that holds it. The address is always a link to send.

import { get, post } from "../api.js";
import { byId } from "../dom.js";

// Mail and chat programs cut long addresses, so the server keeps a document longer than this.
const LONGEST_INLINE = 2000;
const TEXTS = ["model", "compare", "question", "reference", "prefix", "route", "show", "heat"];
const NUMBERS = ["start", "end", "step", "beam", "penalty", "focus", "before", "after", "words"];

const MOST_WORDS = Number(byId("settings").elements.words.max);

export const WHOLE_PARAGRAPH = -1;
/** Struck words and pins are indices into the window, so they end when it changes. */
export const NO_PLACES = { struck: [], pins: {} };
export const NO_CHANGES = {
  ...NO_PLACES,
  routes: {},
  ...Object.fromEntries(
    ["prefix", "route", "beam", "penalty", "focus", "before", "after", "words"].map((name) => [name, undefined]),
  ),
};
export const FRESH_VIEW = { show: undefined, step: undefined };

let kept = { document: null, id: null };

const listIn = (text) => text?.split(",").filter(Boolean) ?? [];
const pairsIn = (text, read) =>
  Object.fromEntries(listIn(text).map((pair) => pair.split(":")).map(([key, value]) => [key, read(value)]));
const pairsOut = (pairs) => Object.entries(pairs).map((pair) => pair.join(":")).join();

/** The state that the address names, or null if it names no document. */
export async function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const part = (name) => encodeURIComponent(fields.get(name));
  if (fields.has("run")) {
    return { ...NO_CHANGES, ...(await get(`/api/inspect/runs/${part("run")}/rows/${part("row")}`)) };
  }
  if (fields.has("text") && fields.get("text") !== kept.id) {
    kept = { ...(await get(`/api/inspect/texts/${part("text")}`)), id: fields.get("text") };
  }
  const document = fields.has("text") ? kept.document : fields.get("document");
  if (document === null) return null;
  const given = (names, read) =>
    Object.fromEntries(names.filter((name) => fields.get(name)).map((name) => [name, read(fields.get(name))]));
  return {
    document,
    ...given(TEXTS, String),
    ...given(NUMBERS, Number),
    struck: listIn(fields.get("struck")).map(Number),
    routes: pairsIn(fields.get("routes"), String),
    pins: pairsIn(fields.get("pins"), Number),
  };
}

/** Have the server keep the document, if it is too long for the address. */
export async function keepIfLong(document) {
  if (document.length <= LONGEST_INLINE || document === kept.document) return;
  kept = { ...(await post("/api/inspect/texts", { document })), document };
}

export function addressOf(state) {
  const fields = {
    ...Object.fromEntries([...TEXTS, ...NUMBERS].map((name) => [name, state[name]])),
    struck: state.struck.join(),
    routes: pairsOut(state.routes),
    pins: pairsOut(state.pins),
    ...(state.document === kept.document ? { text: kept.id } : { document: state.document }),
  };
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => (value ?? "") !== ""))}`;
}

export function windowOf({ before, after, words }) {
  if ([before, after, words].every((value) => value === undefined)) return undefined;
  const sentences = (count) => (count === WHOLE_PARAGRAPH ? null : count);
  return {
    before: sentences(before),
    after: sentences(after),
    max_words: words ?? MOST_WORDS, // The model's own limit could cut off the added sentences.
  };
}

/** The API's options for the state's changes, or null if there are none. */
export function optionsOf(state) {
  const { prefix, route, routes, struck, pins, beam, penalty, focus } = state;
  const changesDecoder = route || [routes, struck, pins].some((each) => Object.keys(each).length);
  const options = {
    prefix: prefix || undefined,
    beam_size: beam,
    length_penalty: penalty,
    focus,
    window: windowOf(state),
    changes: changesDecoder ? { route, routes, struck, pins } : undefined,
  };
  return Object.values(options).some((value) => value !== undefined) ? options : null;
}
