// A question's source sentence, with the answer marked in it.

import { html } from "../dom.js";
import { Offsets } from "../offsets.js";

export function sourceSentence({ context, sentence, span }) {
  const text = new Offsets(context);
  return html(
    "blockquote",
    { class: "quiz-source" },
    text.slice({ start: sentence.start, end: span.start }),
    html("mark", {}, text.slice(span)),
    text.slice({ start: span.end, end: sentence.end }),
  );
}
