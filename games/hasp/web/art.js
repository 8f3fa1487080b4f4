import { card, text } from "../../js/art/cards.js";
import { shape, SHAPES } from "../../js/art/icons.js";
import { svg } from "../../js/dom.js";

export const LANDS = { Y: "forest", G: "meadow", B: "river", P: "canyon", V: "village" };

const wave = (y) =>
  `M1 ${y}q2.8-3.6 5.5-1t5.5 0 5.5 0T23 ${y - 2}v3.6q-2.8 3.6-5.5 1t-5.5 0-5.5 0T1 ${y + 3.6}z`;

Object.assign(SHAPES, {
  forest: "M12 1l6 8h-3l5 6h-3l4 5h-7v3h-4v-3H3l4-5H4l5-6H6z",
  meadow:
    "M5 2l4 3 3-4 3 4 4-3v6a7 7 0 0 1-6 6.9V20q2-4 8-4-1 7-9 7t-9-7q6 0 8 4v-5.1A7 7 0 0 1 5 8z",
  river: wave(5) + wave(11.5) + wave(18),
  canyon: "M0 22L3 9h2l1-5h4l1 12h2l1-9h6l1 6h1l2 9z",
  village: "M12 1l5 4.6V3h3v5.4l4 3.6h-3v10h-6.5v-7h-5v7H3V12H0z",
});

export function haspCard(name, points) {
  const land = LANDS[name[0]];
  return card(
    `suit-${land}`,
    svg("circle", { class: "tint", cx: 46, cy: 17, r: 7 }),
    svg("path", { class: "tint", d: "M3 56q14-12 28-5t26-7v34q0 3-3 3H6q-3 0-3-3z" }),
    shape(land, 23, 36, 32),
    svg("path", { class: "ground", d: "M3 70q14-6 28-3t26-2v13q0 3-3 3H6q-3 0-3-3z" }),
    text(name.slice(1), name.length > 2 ? 15 : 13, 22, "rank"),
    shape(land, 6, 26, 14),
    points !== undefined && [
      svg("circle", { class: "coin", cx: 13, cy: 71, r: 8 }),
      text(points, 13, 75, "points"),
    ],
  );
}
