// What a rater is told when there is no question for them.

import { html } from "../dom.js";
import { plural } from "../format.js";

const PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete";

function wording({ state, responses }) {
  if (responses) {
    const why = state === "closed" ? "The study is now closed." : "There are no more for you.";
    return ["Thank you", `You have answered ${plural(responses, "question")}, and all is saved. ${why}`];
  }
  if (state === "closed") return ["This study is closed", "It takes no more ratings."];
  return ["Nothing to rate", "Other raters have taken all of this study’s questions."];
}

export function describeEnding(screen, brief, { onBack, onRetry }) {
  const [title, text] = wording(screen);
  const code = screen.completion_code;
  const button = (label, onclick) => html("button", { type: "button", onclick }, label);
  const prolific = `${PROLIFIC_RETURN}?${new URLSearchParams({ cc: code })}`;
  return [
    html("h1", { tabindex: -1 }, title),
    html("p", {}, text),
    code &&
      html(
        "div",
        { class: "card stack tight" },
        html("h2", { class: "eyebrow" }, "Your completion code"),
        html("p", { class: "completion-code" }, code),
      ),
    screen.may_get_more &&
      html("p", { class: "hint" }, "Others are looking at the last questions. Any that they leave come back within ten minutes."),
    html(
      "div",
      { class: "row" },
      code && brief.from_prolific && html("a", { class: "button primary", href: prolific }, "Return to Prolific"),
      screen.may_get_more && button("Look for more", onRetry),
      screen.previous && screen.state !== "closed" && button("Go back to correct", onBack),
    ),
  ];
}
