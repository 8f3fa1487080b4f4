// Form fields. Each reads and writes one key of a plain object, so a redraw loses nothing.

import { h } from "./dom.js";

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
    required: true,
    min,
    max,
    value: values[key],
    on: { input },
    ...attributes,
  });
}

export const numberField = (label, ...input) =>
  h("label", { class: "field" }, h("span", {}, label), numberInput(...input));
