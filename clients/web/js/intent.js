// Input meant for one decision must never answer the next.

import { sleep } from "./pace.js";

/** The longest gap in a double click. */
const QUIET_MS = 500;
/** Nobody reacts faster, so earlier input cannot be an answer to what has just appeared. */
const REACTION_MS = 200;
const SAME_SPOT_PX = 32;

let quiet = Promise.resolve();
let waiting = 0;

export function watchInput() {
  let last = {};
  const stir = () => (quiet = sleep(QUIET_MS));
  const click = (event) => {
    const { x, y, detail } = event;
    const control = event.target.closest("button, label, summary");
    // The rest of a double click is not for what has come under the pointer since it began.
    if (detail > 1 && control && control !== last.control) {
      event.preventDefault();
      event.stopPropagation();
    }
    // Somebody who has moved on to another spot is quick, and is not kept waiting for it.
    if (!waiting || Math.hypot(x - last.x, y - last.y) < SAME_SPOT_PX) stir();
    last = { x, y, control: detail > 1 ? last.control : control };
  };
  document.addEventListener("click", click, true);
  document.addEventListener("keydown", ({ key }) => ["Enter", " "].includes(key) && stir(), true);
}

/** Waits until a decision just shown has been seen, and the clicks and keys before it have ended. */
export async function settle() {
  waiting += 1;
  await sleep(REACTION_MS);
  for (let awaited; awaited !== quiet;) await (awaited = quiet);
  waiting -= 1;
}
