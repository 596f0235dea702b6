// Reading a user's file into a text surface, from a button or by dropping it on the text.

import { latestOnly, post, wasAborted } from "./api.js";
import { fill, notice, spinner } from "./dom.js";

/**
 * `button` comes from the `upload_button` macro. Progress and errors show in `status`, and
 * `onText(text, fileName)` gets the result.
 */
export function acceptFiles({ button, surface, status, onText }) {
  const input = button.nextElementSibling;
  const nextSignal = latestOnly();

  async function read(file) {
    const signal = nextSignal();
    const form = new FormData();
    form.append("file", file);
    fill(status, notice("neutral", spinner(), ` Reading ${file.name}…`));
    try {
      const reply = await post("/api/extract", form, { signal });
      onText(reply.text, file.name);
      fill(status);
    } catch (error) {
      if (!wasAborted(error)) fill(status, notice("error", error.message));
    }
  }

  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    if (input.files.length) read(input.files[0]);
    input.value = "";
  });
  surface.element.addEventListener("dragover", (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
  surface.element.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    read(event.dataTransfer.files[0]);
  });
}
