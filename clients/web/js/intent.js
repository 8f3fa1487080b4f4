// Input meant for one decision must never answer the next.

import { sleep } from "./pace.js";

/** A little more than the longest gap in a double click or a double tap. */
const QUIET_MS = 600;
/** Nobody reacts faster, so earlier input cannot be an answer to what has just appeared. */
const REACTION_MS = 200;
const SAME_SPOT_PX = 32;
const ANSWERS = "[data-move], [data-onward]";

let quiet = Promise.resolve();
let waiting = 0;
let openedAt = 0;

export function watchInput() {
  let last = {};
  let pressedAt = Infinity;
  const stir = () => (quiet = sleep(QUIET_MS));
  // Somebody who has moved on to another spot is quick, and is not kept waiting for it.
  const stirAt = ({ x, y }) =>
    (!waiting || Math.hypot(x - last.x, y - last.y) < SAME_SPOT_PX) && stir();
  const press = (event) => {
    pressedAt = event.timeStamp;
    stirAt(event);
  };
  const click = (event) => {
    const { x, y, detail } = event;
    const control = event.target.closest("button, label, summary");
    // The rest of a double click is not for what has come under the pointer since it began.
    const strayed = detail > 1 && control && control !== last.control;
    // A tap goes to what is there when the finger lifts, which may not be what it came down on.
    const early = detail > 0 && pressedAt < openedAt && control?.matches(ANSWERS);
    if (strayed || early) {
      event.preventDefault();
      event.stopPropagation();
    }
    stirAt(event);
    pressedAt = Infinity;
    last = { x, y, control: detail > 1 ? last.control : control };
  };
  document.addEventListener("pointerdown", press, true);
  document.addEventListener("click", click, true);
  document.addEventListener("keydown", ({ key }) => ["Enter", " "].includes(key) && stir(), true);
}

/** Waits until a decision just shown has been seen, and the clicks and keys before it have ended. */
export async function settle() {
  waiting += 1;
  await sleep(REACTION_MS);
  for (let awaited; awaited !== quiet;) await (awaited = quiet);
  waiting -= 1;
  openedAt = performance.now();
}
