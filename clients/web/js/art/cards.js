// The cards, 60 by 84. Whatever a player needs is at the top left, which overlapping leaves in view.

import { range, svg } from "../dom.js";
import { shape } from "./icons.js";

export const LANDS = { Y: "forest", G: "meadow", B: "river", P: "canyon", V: "village" };
export const SUITS = { C: "clubs", D: "diamonds", S: "spades", H: "hearts" };

const COURT = { J: "shield", Q: "tiara", K: "crown" };
const JERSEY = "M21 30h4q5 8 10 0h4q0 13 7 15v31H14V45q7-2 7-15z";
const TRIM = {
  R: "M14 61l16 8 16-8v5l-16 8-16-8z",
  B: "M14 64h32v3H14zM14 70h32v3H14z",
  W: "M17 45h2v31h-2zM41 45h2v31h-2z",
};

const text = (content, x, y, name) => svg("text", { x, y, class: name }, content);

const card = (name, ...parts) =>
  svg(
    "svg",
    { class: `card ${name}`, viewBox: "0 0 60 84", "aria-hidden": "true" },
    svg("rect", { class: "paper", x: 0.5, y: 0.5, width: 59, height: 83, rx: 5 }),
    parts,
  );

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

export const rankName = (rank) => (rank === "T" ? "10" : rank);

export function playingCard([letter, rank]) {
  const suit = SUITS[letter];
  const centre =
    rank in COURT
      ? [
          svg("rect", { class: "tint", x: 24, y: 27, width: 31, height: 52, rx: 4 }),
          shape(COURT[rank], 27.5, 29, 24, { class: "crown" }),
          shape(suit, 28.5, 53, 22),
        ]
      : shape(suit, 21, 44, 33);
  return card(
    `suit-${suit}`,
    text(rankName(rank), rank === "T" ? 15 : 13, 22, "rank"),
    shape(suit, 5.5, 26, 15),
    centre,
  );
}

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

export function cardBack() {
  const lozenge = (x, y, r) =>
    `M${x} ${y - r * 1.4}l${r} ${r * 1.4}-${r} ${r * 1.4}-${r}-${r * 1.4}z`;
  const lattice = range(20).map((n) =>
    lozenge(13.5 + (n % 4) * 11, 14 + Math.floor(n / 4) * 14, 3),
  );
  return card(
    "back",
    svg("rect", { class: "field", x: 3.5, y: 3.5, width: 53, height: 77, rx: 3 }),
    svg("path", { class: "lattice", d: lattice.join("") }),
    svg("path", { class: "emblem", d: lozenge(30, 42, 12) }),
    svg("path", { class: "heart", d: lozenge(30, 42, 5) }),
  );
}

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
