import { card, text } from "../../js/art/cards.js";
import { frame } from "../../js/art/icons.js";
import { svg } from "../../js/dom.js";

const JERSEY = "M21 30h4q5 8 10 0h4q0 13 7 15v31H14V45q7-2 7-15z";
const TRIM = {
  R: "M14 61l16 8 16-8v5l-16 8-16-8z",
  B: "M14 64h32v3H14zM14 70h32v3H14z",
  W: "M17 45h2v31h-2zM41 45h2v31h-2z",
};

/** `initial` names the uniform, in the page's language. */
export function playerCard([uniform, number], initial) {
  return card(
    `uniform-${uniform}`,
    svg("path", { class: "kit", d: "M3 6q0-3 3-3h48q3 0 3 3v20H3z" }),
    text(number, 15, 22, "rank on-kit"),
    text(initial, 44, 20.5, "initial on-kit"),
    svg("path", { class: "kit", d: JERSEY }),
    svg("path", { class: "on-kit trim", d: TRIM[uniform] }),
    text(number, 30, 60, "rank on-kit"),
  );
}

export const ball = () =>
  frame(
    "ball",
    svg("circle", { cx: 12, cy: 12, r: 11 }),
    svg("path", { d: "M1 12h22M12 1v22M4.5 4q6 8 0 16M19.5 4q-6 8 0 16" }),
  );

/** The lines of a half court, drawn behind the pile. */
export const courtLines = () =>
  svg(
    "svg",
    {
      class: "court-lines",
      viewBox: "0 0 400 240",
      preserveAspectRatio: "xMidYMin slice",
      "aria-hidden": "true",
    },
    svg("path", { class: "key", d: "M155 -2h90v110h-90z" }),
    svg("path", { d: "M40 0v30a160 160 0 0 0 320 0V0M155 108a45 45 0 0 0 90 0" }),
  );
