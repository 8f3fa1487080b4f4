// Form fields. Each reads and writes one key of a plain object, so a redraw loses nothing.

import { h } from "./dom.js";
import { t } from "./i18n.js";

/** `options` lists each value with its label. */
export function segments(legend, values, key, options, changed) {
  const option = ([value, label]) => {
    const change = () => {
      values[key] = value;
      changed?.(value);
    };
    const checked = values[key] === value;
    return h(
      "label",
      {},
      h("input", {
        type: "radio",
        name: key,
        value,
        checked,
        "data-key": `${key}-${value}`,
        on: { change },
      }),
      h("span", {}, label),
    );
  };
  return h(
    "fieldset",
    { class: "field" },
    h("legend", {}, legend),
    h("div", { class: "segments" }, options.map(option)),
  );
}

export function numberInput(values, key, min, max, attributes) {
  const input = ({ target }) => {
    values[key] = Number.isNaN(target.valueAsNumber) ? undefined : target.valueAsNumber;
  };
  return h("input", {
    type: "number",
    name: key,
    "data-key": `field-${key}`,
    required: true,
    min,
    max,
    value: values[key],
    on: { input },
    ...attributes,
  });
}

const field = (label, input) => h("label", { class: "field" }, h("span", {}, label), input);

export const numberField = (label, ...input) => field(label, numberInput(...input));

export function textField(label, values, key, more) {
  const input = ({ target }) => (values[key] = target.value);
  const attributes = { type: "text", name: key, "data-key": `field-${key}`, value: values[key] };
  return field(label, h("input", { ...attributes, ...more, on: { input } }));
}

/** A row of checkboxes, from their labels by key. */
export const checkboxes = (labels, values) =>
  h(
    "div",
    { class: "checks wide" },
    Object.entries(labels).map(([key, label]) => checkbox(label, values, key)),
  );

export const checkbox = (label, values, key) =>
  h(
    "label",
    { class: "check" },
    h("input", {
      type: "checkbox",
      name: key,
      "data-key": `field-${key}`,
      checked: Boolean(values[key]),
      on: { change: ({ target }) => (values[key] = target.checked) },
    }),
    label,
  );

/** Brings the form's first invalid field into view, says what it takes, and tells if there was one. */
export function showFault(form) {
  form.querySelector(".fault")?.remove();
  const input = form.querySelector("input:invalid");
  if (input?.type === "text") pointAt(input, t.friends.aName);
  else if (input) pointAt(input, input.max ? t.wholeNumberIn(input.min, input.max) : t.aNumber);
  return Boolean(input);
}

/** Says under a field what is wrong with it, until it is changed. */
export function pointAt(input, words) {
  const fault = h("p", { class: "fault", id: "fault", role: "status" }, words);
  input.closest("details")?.setAttribute("open", "");
  input.closest(".field, .check, details").append(fault);
  input.setAttribute("aria-describedby", fault.id);
  input.addEventListener("input", () => fault.remove(), { once: true });
  fault.scrollIntoView({ block: "nearest" });
  input.focus();
}
