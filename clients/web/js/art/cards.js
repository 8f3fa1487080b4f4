// The cards, 60 by 84. Whatever a player needs is at the top left, which overlapping leaves in view.

import { range, svg } from "../dom.js";
import { shape } from "./icons.js";

export const SUITS = { C: "clubs", D: "diamonds", S: "spades", H: "hearts" };

const COURT = { J: "shield", Q: "tiara", K: "crown" };

export const text = (content, x, y, name) => svg("text", { x, y, class: name }, content);

export const card = (name, ...parts) =>
  svg(
    "svg",
    { class: `card ${name}`, viewBox: "0 0 60 84", "aria-hidden": "true" },
    svg("rect", { class: "paper", x: 0.5, y: 0.5, width: 59, height: 83, rx: 5 }),
    parts,
  );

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
