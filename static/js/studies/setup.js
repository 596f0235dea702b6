// The set-up form. It is sent from here, so that an error leaves every field and file in place.

import { post } from "../api.js";
import { byId, fill, notice, pageData, spinner } from "../dom.js";
import { CriteriaEditor } from "./criteria.js";

const choices = pageData();
const form = byId("setup");
const fields = form.elements;
const editor = new CriteriaEditor(byId("criteria"), byId("add-criterion"), choices.max_criteria);

function showSource() {
  for (const part of form.querySelectorAll("[data-source]")) {
    part.hidden = part.dataset.source !== fields.source.value;
    part.querySelector("input, textarea").disabled = part.hidden;
  }
}

function showScale() {
  const lowest = fields.lowest.valueAsNumber;
  const length = fields.highest.valueAsNumber - lowest + 1;
  const isValid = length >= 2 && length <= choices.max_points;
  fields.highest.setCustomValidity(isValid ? "" : `A scale needs from 2 to ${choices.max_points} points.`);
  if (isValid) editor.show(editor.criteria, Array.from({ length }, (_, index) => lowest + index));
}

/** The study's design, whose fields have the names of the form's. */
function readDesign() {
  const read = (field) => {
    if (field.type !== "number") return field.value;
    return field.value === "" ? null : field.valueAsNumber;
  };
  const { criteria, ...settings } = choices.design;
  const entries = Object.keys(settings).map((name) => [name, read(fields[name])]);
  return { ...Object.fromEntries(entries), criteria: editor.criteria };
}

async function create(event) {
  event.preventDefault();
  const body = new FormData(form);
  body.set("design", JSON.stringify(readDesign()));
  byId("create").disabled = true;
  fill(byId("status"), notice("", spinner(), " Reading the items…"));
  try {
    const study = await post("/studies", body);
    location.assign(study.owner_url);
  } catch (error) {
    fill(byId("status"), notice("error", error.message));
    byId("create").disabled = false;
  }
}

editor.criteria = choices.design.criteria;
for (const radio of fields.source) radio.addEventListener("change", showSource);
for (const field of [fields.lowest, fields.highest]) field.addEventListener("input", showScale);
form.addEventListener("submit", create);
// Also after Back, when the browser has put the earlier values into the form.
window.addEventListener("pageshow", () => {
  showSource();
  showScale();
  fill(byId("status"));
  byId("create").disabled = false;
});
