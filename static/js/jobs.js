// Following a job that runs on the server.

import { get, pause, post } from "./api.js";
import { fill, html } from "./dom.js";

const POLL_MS = 700;
const MAX_FAILED_POLLS = 20;

export const isActive = (job) => job?.state === "queued" || job?.state === "running";

/** Pass each state of a job to `onUpdate`, and resolve with its last. Outlasts a server restart. */
export async function watchJob(id, onUpdate, signal) {
  for (let failures = 0; ; await pause(POLL_MS, signal)) {
    let job;
    try {
      job = await get(`/api/jobs/${id}`, { signal });
      failures = 0;
    } catch (error) {
      if (error.code === "offline" && ++failures < MAX_FAILED_POLLS) continue;
      throw error;
    }
    await onUpdate(job);
    if (!isActive(job)) return job;
  }
}

/** `watchJob`, with a progress bar and a Cancel button shown in `element` until the job ends. */
export async function showJob(element, id, { label, onUpdate, signal, cancellable = true }) {
  const bar = html("progress", { max: 1, value: 0, "aria-label": label });
  const message = html("span", { class: "hint" }, label);
  const cancel = html("button", { type: "button", class: "small" }, "Cancel");
  cancel.addEventListener("click", () => {
    cancel.disabled = true;
    post(`/api/jobs/${id}/cancel`).catch((error) => {
      cancel.disabled = false;
      message.textContent = error.message;
    });
  });
  const status = html("div", { class: "row spread" }, message, cancellable && cancel);
  const view = html("div", { class: "stack tight" }, bar, status);
  fill(element, view);
  const update = (job) => {
    bar.value = job.progress;
    message.textContent = job.message || (job.state === "queued" ? "Waiting to start…" : label);
    return onUpdate?.(job);
  };
  try {
    return await watchJob(id, update, signal);
  } finally {
    view.remove();
  }
}
