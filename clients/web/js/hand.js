// Cards laid out whole, in even rows, so that each can be read and tapped however many there are.

import { h } from "./dom.js";

const LONGEST_ROWS = { narrow: 7, wide: 13 };

export function cardRows(label, pieces) {
  const layouts = Object.entries(LONGEST_ROWS).flatMap(([width, longest]) => {
    const rows = Math.ceil(pieces.length / longest) || 1;
    return [
      [`${width}-rows`, rows],
      [`${width}-columns`, Math.ceil(pieces.length / rows) || 1],
    ];
  });
  const vars = Object.fromEntries(layouts);
  return h("div", { class: "hand", role: "group", "aria-label": label, vars }, pieces);
}
