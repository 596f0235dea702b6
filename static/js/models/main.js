// The Models page: each model's state, and getting those that are not ready.

import { get, latestOnly, post, url, wasAborted } from "../api.js";
import { badge, byId, fill, html, notice, pageData } from "../dom.js";
import { fileSize } from "../format.js";
import { isPreparing, watchPreparing } from "../preparing.js";
import { remember } from "../storage.js";
import { drawCurves } from "./curves.js";

const nextSignal = latestOnly();
let listing = pageData();

const part = ({ name }, which) => byId(`model-${name}`)?.querySelector(`[data-part=${which}]`);
const showError = (model, { message }) => fill(part(model, "status"), notice("error", message));

function stateBadge(model) {
  if (model.ready) return badge("good", "Ready");
  if (isPreparing(model)) return badge("neutral", "Preparing");
  return badge("warning", model.download_bytes ? "Not downloaded" : "Not prepared");
}

function askWith({ name }) {
  remember("model", name);
  location.assign(url("/"));
}

/** Make a request that only the operator may, and show what came of it. */
async function operate(model, path) {
  const field = byId("token");
  try {
    await post(path, undefined, { token: field?.value.trim() });
    await refresh();
  } catch (error) {
    showError(model, error);
    if (error.code === "operator_only") field?.focus();
  }
}

/** The one thing that can be done with a model now. */
function actionFor(model) {
  if (model.ready) {
    return model.role === "generator" && { label: "Ask with it", run: () => askWith(model) };
  }
  if (isPreparing(model)) {
    return { label: "Cancel", run: () => operate(model, `/api/jobs/${model.job.id}/cancel`) };
  }
  const first = model.download_bytes ? `Get it (${fileSize(model.download_bytes)})` : "Prepare it";
  return {
    label: model.job?.state === "failed" ? "Try again" : first,
    style: "primary",
    run: () => operate(model, `/api/models/${encodeURIComponent(model.name)}/prepare`),
  };
}

function drawAction(model) {
  const place = part(model, "action");
  const hadFocus = place.contains(document.activeElement);
  const action = actionFor(model);
  fill(place, action && html("button", { type: "button", class: action.style, onclick: action.run }, action.label));
  if (hadFocus) place.firstChild?.focus();
}

function drawProgress(model, job) {
  const place = part(model, "status");
  if (!place.querySelector("progress")) {
    const bar = html("progress", { max: 1, "aria-label": `Preparing ${model.name}` });
    fill(place, bar, html("p", { class: "hint" }));
  }
  place.firstChild.value = job.progress;
  place.lastChild.textContent = job.message || "Waiting to start…";
}

function drawState(model) {
  const { name, ready, job, size_bytes: size, download_bytes: download } = model;
  fill(part(model, "badges"), stateBadge(model), name === listing.default && badge("", "Default"));
  fill(part(model, "size"), fileSize(size), download > 0 && `, and ${fileSize(download)} to download`);
  drawAction(model);
  if (isPreparing(model)) drawProgress(model, job);
  else if (!ready && job?.state === "failed") showError(model, job.error);
  else fill(part(model, "status"));
}

function draw() {
  // A folder that was added since the page was made has no card until a reload.
  const models = listing.models.filter((model) => part(model, "status"));
  const preparing = models.filter(isPreparing);
  models.forEach(drawState);
  const onProgress = (job) => {
    for (const model of preparing) if (model.job.id === job.id) drawProgress(model, job);
  };
  watchPreparing(models, { onProgress, onChange: refresh, signal: nextSignal() }).catch((error) => {
    if (!wasAborted(error)) preparing.forEach((model) => showError(model, error));
  });
}

async function refresh() {
  listing = await get("/api/models");
  draw();
}

draw();
for (const model of listing.models) part(model, "curves")?.append(...drawCurves(model.card.curves));
