// Shapes on a 24 by 24 grid. Every suit has its own, so that none is known by colour alone.

import { svg } from "../dom.js";
import { isAwaited, isBot } from "../seats.js";

const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 1 ${2 * r} 0a${r} ${r} 0 1 1 ${-2 * r} 0z`;

/** A game adds its own. */
export const SHAPES = {
  clubs: `${disc(12, 6.5, 5)}${disc(6, 14, 5)}${disc(18, 14, 5)}M10 10h4l-1 5q0 5 3 8H8q3-3 3-8z`,
  diamonds: "M12 0q4 7 9.5 12Q16 17 12 24 8 17 2.5 12 8 7 12 0z",
  hearts: "M12 23C8 17 1 13 1 7.5a5.7 5.7 0 0 1 11-2 5.7 5.7 0 0 1 11 2C23 13 16 17 12 23z",
  spades:
    "M12 0c4 6 10.5 9 10.5 14a5 5 0 0 1-9.3 2.5Q13.5 21 16 23H8q2.5-2 2.8-6.5A5 5 0 0 1 1.5 14C1.5 9 8 6 12 0z",
  tiara: `M4 20L2 9l6 5 4-8 4 8 6-5-2 11z${disc(2, 7, 1.8)}${disc(12, 4, 1.8)}${disc(22, 7, 1.8)}`,
  crown: "M3 20L1 8l6 4 4-4V6H9V4h2V2h2v2h2v2h-2v2l4 4 6-4-2 12z",
  star: "M12 1l3.2 7.3 7.8.7-5.9 5.3 1.7 7.7-6.8-4-6.8 4 1.7-7.7L1 9l7.8-.7z",
  shield: "M12 1l10 3v7c0 6-4 10-10 12C6 21 2 17 2 11V4z",
  bulb: "M12 1a8 8 0 0 1 4.5 14.6V18h-9v-2.4A8 8 0 0 1 12 1zM8.5 20h7v1.5L14 23h-4l-1.5-1.5z",
};

export const shape = (name, x, y, size, attributes) =>
  svg("path", {
    d: SHAPES[name],
    transform: `translate(${x} ${y}) scale(${size / 24})`,
    ...attributes,
  });

export const frame = (name, ...parts) =>
  svg("svg", { class: `icon icon-${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" }, parts);

export const icon = (name) => frame(name, shape(name, 0, 0, 24));

const EYES = [
  disc(9, 12.5, 1.5) + disc(15, 12.5, 1.5),
  "M7 11.5h10v2.2H7z",
  "M7.5 11h3v3h-3zM13.5 11h3v3h-3z",
];

/** A person's head, or a robot's, which differs from seat to seat. */
export function avatar(seat) {
  if (!isBot(seat)) {
    const head = svg("path", { d: `${disc(12, 8.5, 4.2)}M4 21a8 7 0 0 1 16 0z` });
    return frame(isAwaited(seat) ? "awaited" : "avatar", head);
  }
  const aerial =
    seat % 2 ? `M11.3 4h1.4v4h-1.4z${disc(12, 4, 1.6)}` : "M7 3.5h1.4V8H7zM15.6 3.5H17V8h-1.4z";
  return frame(
    "avatar",
    svg("rect", { x: 4, y: 7.5, width: 16, height: 12.5, rx: 4 }),
    svg("path", { d: aerial }),
    svg("path", { class: "face", d: `${EYES[seat % 3]}M9.5 16h5v1.2h-5z` }),
  );
}
