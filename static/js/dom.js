// Builders for elements. Strings become text nodes, so a user's text can never become markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

const isPresent = (value) => value !== null && value !== undefined && value !== false;

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") setStyles(element, value);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value === false) element.setAttribute(name, "false");
    else if (value === true && !name.startsWith("aria-")) element.setAttribute(name, "");
    else if (isPresent(value)) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** `html("button", { class: "primary", onclick: save, style: { "--weight": 1 } }, "Save")` */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

/** Replace an element's children. Arrays are flattened; null, undefined and false are skipped. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isPresent));
  return element;
}

/** Styles go through the CSSOM, because the content security policy refuses style attributes. */
export function setStyles(element, styles) {
  for (const [name, value] of Object.entries(styles)) element.style.setProperty(name, value);
}

export const byId = (id) => document.getElementById(id);

/** The value that a template passed with the `page_data` macro. */
export const pageData = (id = "page-data") => JSON.parse(byId(id).textContent);

/** `tone` is "", "good", "warning", "error" or "neutral". */
export function notice(tone, ...children) {
  const role = tone === "error" ? "alert" : null;
  return html("div", { class: `notice ${tone}`, role }, children);
}

/** `tone` is as for a notice. */
export const badge = (tone, ...children) => html("span", { class: `badge ${tone}` }, children);

export const spinner = () => html("span", { class: "spinner" });

/** A form's control under its label. */
export const field = (label, control) => html("label", { class: "field" }, html("span", {}, label), control);
