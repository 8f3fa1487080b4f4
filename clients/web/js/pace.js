// How fast things happen on the table, and how cards travel.

import { kept } from "./store.js";

/** The time between two moves, in milliseconds. */
export const SPEEDS = { slow: 1500, normal: 800, fast: 350, instant: 0 };
const LONGEST_FLIGHT_MS = 320;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export const speed = () =>
  Object.hasOwn(SPEEDS, kept.get("speed")) ? kept.get("speed") : "normal";

export const setSpeed = (name) => kept.set("speed", name);

export function sleep(ms, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => reject(signal.reason);
    signal?.addEventListener("abort", abort, { once: true });
    setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, ms);
  });
}

/** Waits until so many beats have passed since the time `since`. */
export async function rest(beats, since, signal) {
  const left = since + beats * SPEEDS[speed()] - performance.now();
  if (left > 0) await sleep(left, signal);
}

/**
 * Runs `redraw`, then flies each `data-piece` from where it was. A new piece comes from the place
 * that its `data-from` names, and one that has gone leaves for its `data-to`.
 */
export function withMotion(root, redraw) {
  const duration = reducedMotion.matches ? 0 : Math.min(SPEEDS[speed()] * 0.7, LONGEST_FLIGHT_MS);
  if (!duration) return redraw();
  const before = pieces(root);
  redraw();
  const after = pieces(root);
  const timing = { duration, easing: "cubic-bezier(.2, .7, .3, 1)" };
  for (const [name, { element, box }] of after) {
    const origin = (before.get(name) ?? before.get(element.dataset.from))?.box;
    if (origin && (origin.x !== box.x || origin.y !== box.y)) {
      element.animate({ transform: [shift(box, origin), "none"] }, timing);
    }
  }
  for (const [name, { element, box }] of before) {
    const goal = !after.has(name) && after.get(element.dataset.to)?.box;
    if (goal) sendOff(element, box, goal, timing);
  }
}

function pieces(root) {
  const measured = (element) => ({ element, box: element.getBoundingClientRect() });
  return new Map(
    [...root.querySelectorAll("[data-piece]")].map((e) => [e.dataset.piece, measured(e)]),
  );
}

function shift(from, to) {
  const x = to.x + to.width / 2 - from.x - from.width / 2;
  const y = to.y + to.height / 2 - from.y - from.height / 2;
  return `translate(${x}px, ${y}px)`;
}

function sendOff(element, box, goal, timing) {
  element.className = "leaving";
  element.ariaHidden = "true";
  Object.assign(element.style, { left: `${box.x}px`, top: `${box.y}px`, width: `${box.width}px` });
  document.body.append(element);
  const frames = { transform: ["none", `${shift(box, goal)} scale(.4)`], opacity: [1, 0] };
  element.animate(frames, timing).onfinish = () => element.remove();
}
