// The masthead's model picker. A visitor follows the server's default until they choose.

import { get } from "./api.js";
import { byId, fill, html } from "./dom.js";
import { recall, remember } from "./storage.js";

/** Dispatches "change" when the model changes, by the user's choice or with the default. */
class ModelPicker extends EventTarget {
  #select = byId("model");
  /** The last reply of GET /api/models. */
  listing = { models: [] };

  constructor() {
    super();
    this.#select.addEventListener("change", () => {
      remember("model", this.#select.value);
      this.dispatchEvent(new Event("change"));
    });
    // Without the list a request names no model, and the server's default answers.
    this.ready = this.refresh().catch(() => {});
  }

  /** The models that write questions. */
  get models() {
    return this.listing.models.filter(({ role }) => role === "generator");
  }

  get name() {
    return this.#select.value || undefined;
  }

  /** Show a model that the page itself names, such as a link's, with no "change". */
  set name(name) {
    if (!this.models.some((model) => model.name === name && model.ready)) return;
    this.#select.value = name;
  }

  async refresh() {
    this.listing = await get("/api/models");
    const before = this.name;
    const options = this.models.map(({ name, ready }) =>
      html("option", { value: name, disabled: !ready }, ready ? name : `${name} (not ready)`),
    );
    fill(this.#select, options);
    this.name = this.listing.default;
    this.name = recall("model");
    if (before && before !== this.name) this.dispatchEvent(new Event("change"));
  }
}

export const picker = new ModelPicker();
