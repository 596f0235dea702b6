// The list of runs: start one from a file, or delete what the server keeps.

import { post, request, url } from "../api.js";
import { byId, fill, notice } from "../dom.js";
import { picker } from "../picker.js";

const form = byId("new-run");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = form.querySelector("button");
  const fields = new FormData(form);
  button.disabled = true;
  fill(byId("messages"), notice("neutral", "Reading the file…"));
  try {
    await picker.ready;
    fields.set("model", picker.name ?? "");
    const run = await post("/api/inspect/runs", fields);
    fill(byId("messages"));
    location.assign(url(`/inspect/runs/${run.id}`));
  } catch (error) {
    fill(byId("messages"), notice("error", error.message));
  } finally {
    button.disabled = false;
  }
});

for (const button of document.querySelectorAll("[data-delete]")) {
  button.addEventListener("click", async () => {
    if (!confirm("Delete this? Links to it will stop working.")) return;
    try {
      await request("DELETE", button.dataset.delete);
      location.reload();
    } catch (error) {
      fill(byId("messages"), notice("error", error.message));
    }
  });
}
