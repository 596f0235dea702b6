// JSON values kept in this browser. Storage may be blocked or full, and pages work without it.

const keyFor = (name) => `qgen:${document.body.dataset.root}:${name}`;

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(keyFor(name)));
  } catch {
    return null;
  }
}

/** Returns whether the value was kept. */
export function remember(name, value) {
  try {
    localStorage.setItem(keyFor(name), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
