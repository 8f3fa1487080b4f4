// Builds elements. Text always goes in as text, and styles through the CSSOM, as the page's
// Content-Security-Policy requires.

const SVG = "http://www.w3.org/2000/svg";

/** `on` holds listeners and `vars` CSS variables. False, null and undefined are left out. */
export function h(tag, attributes, ...children) {
  return build(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return build(document.createElementNS(SVG, tag), attributes, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isPresent));
}

/** Fills an element anew, and gives the focus back to the control with the same `data-key`. */
export function refill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, children);
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export const byId = (id) => document.getElementById(id);

export const range = (length, start = 0) => Array.from({ length }, (_, index) => start + index);

export const classes = (...names) => names.filter(Boolean).join(" ");

export const button = (label, click, attributes) =>
  h("button", { type: "button", class: "button", on: { click }, ...attributes }, label);

function build(element, attributes, children) {
  const { on = {}, vars = {}, ...plain } = attributes ?? {};
  for (const [type, listener] of Object.entries(on)) {
    if (listener) element.addEventListener(type, listener);
  }
  for (const [name, value] of Object.entries(vars)) element.style.setProperty(`--${name}`, value);
  for (const [name, value] of Object.entries(plain)) {
    if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  fill(element, children);
  return element;
}

function isPresent(value) {
  return value !== false && value !== null && value !== undefined;
}
