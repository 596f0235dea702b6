// The API counts code points and JavaScript counts UTF-16 units: an emoji is one, or two.

const SURROGATE_PAIR = /[\uD800-\uDBFF][\uDC00-\uDFFF]/g;

/** How many leading items of a sorted list pass the test. */
export function countLeading(items, passes) {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle], middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A text that is indexed by code points. */
export class Offsets {
  #pairs;

  constructor(text) {
    this.text = text;
    this.#pairs = Array.from(text.matchAll(SURROGATE_PAIR), (match) => match.index);
    this.length = text.length - this.#pairs.length;
  }

  toCodePoints(units) {
    return units - countLeading(this.#pairs, (start) => start < units);
  }

  toUnits(codePoints) {
    return codePoints + countLeading(this.#pairs, (start, index) => start - index < codePoints);
  }

  slice({ start, end }) {
    return this.text.slice(this.toUnits(start), this.toUnits(end));
  }
}
