// The printable sheet.

import { byId } from "../dom.js";

byId("print").addEventListener("click", () => window.print());
byId("with-key").addEventListener("change", ({ target }) => {
  byId("key").hidden = !target.checked;
});
