// What the reader makes of the question on show. It is asked only once the question is there.

import { latestOnly, pause, post, url, wasAborted } from "../api.js";
import { badge, byId, fill, html, spinner } from "../dom.js";
import { readerName } from "../readers.js";

// Someone who is moving from answer to answer should not keep the reader's cores busy.
const PAUSE_MS = 200;

const nextSignal = latestOnly();
const show = (...children) => fill(byId("verdict"), children);
const aside = (...children) => html("span", { class: "muted" }, children);

function describe({ found, reading, reader }) {
  const who = aside(" ", html("a", { href: url(`/models#model-${reader}`) }, readerName(reader)), " read it.");
  if (found) {
    return [badge("", "Answer can be found"), who, aside(" That does not show that the question is true to the text.")];
  }
  if (!reading.text) return [badge("warning", "Found no answer"), who];
  return [badge("warning", "Found another answer"), " ", html("q", {}, reading.text), who];
}

/** `shown` is the panel's wording, or null. */
export async function showVerdict(shown) {
  const signal = nextSignal();
  if (!shown) return;
  show(aside(spinner(), " Answering the question from the document…"));
  const { model, ...asked } = shown;
  try {
    await pause(PAUSE_MS, signal);
    show(describe(await post("/api/check", asked, { signal })));
  } catch (error) {
    if (!wasAborted(error)) show(aside(`Unchecked. ${error.message}`));
  }
}
