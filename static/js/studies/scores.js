// The criteria's radio buttons, and the number keys that fill them in turn.

export class Scores {
  #groups;
  #active = 0;

  constructor(form) {
    this.#groups = [...form.querySelectorAll(".criterion")];
    this.#groups.forEach((group, index) => {
      group.addEventListener("focusin", () => this.#activate(index));
      group.addEventListener("pointerup", () => setTimeout(() => this.#moveOn(index)));
    });
  }

  /** A score for each criterion, with null where none is chosen. */
  get values() {
    return this.#groups.map((group) => {
      const chosen = group.querySelector(":checked");
      return chosen && Number(chosen.value);
    });
  }

  set values(scores) {
    this.#groups.forEach((group, index) => {
      for (const radio of group.querySelectorAll("input")) radio.checked = Number(radio.value) === scores[index];
    });
    this.#activate(0);
  }

  /** Rate the criterion whose turn it is. Returns whether the key is one of its scores. */
  press(key) {
    const index = this.#active;
    const radio = [...this.#groups[index].querySelectorAll("input")].find(({ value }) => value.at(-1) === key);
    if (!radio) return false;
    radio.checked = true;
    radio.focus(); // So that a screen reader says what was chosen.
    this.#moveOn(index);
    return true;
  }

  focus(index) {
    this.#groups[index].querySelector("input").focus();
  }

  #moveOn(index) {
    this.#activate((index + 1) % this.#groups.length);
  }

  #activate(index) {
    this.#active = index;
    this.#groups.forEach((group, place) => group.classList.toggle("active", place === index));
  }
}
