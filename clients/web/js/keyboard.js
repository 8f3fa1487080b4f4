// Play by keyboard: arrows walk through the legal moves, and H asks for a hint.

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
let byKeyboard = false;

export function listenToKeys(askHint) {
  // A click without a count comes from a key or from a screen reader.
  document.addEventListener("click", (event) => (byKeyboard = event.detail === 0), true);
  document.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.target.closest("dialog, input, select, [tabindex]")) return;
    // A held key would otherwise play each move that the focus comes to.
    if (event.repeat && event.key === "Enter") event.preventDefault();
    else if (event.key.toLowerCase() === "h") askHint();
    else if (event.key in STEPS) step(event);
  });
}

/** Puts a focus that has been lost on the first thing to do. */
export function offerFocus(root) {
  if (!byKeyboard || document.activeElement !== document.body) return;
  root.querySelector("[data-move], [data-onward]")?.focus();
}

function step(event) {
  const moves = [...document.querySelectorAll("[data-move]")];
  const at = moves.indexOf(document.activeElement);
  // Away from the moves, up and down are left to scroll the page.
  if (!moves.length || (at < 0 && ["ArrowUp", "ArrowDown"].includes(event.key))) return;
  event.preventDefault();
  moves.at(at < 0 ? 0 : (at + STEPS[event.key]) % moves.length).focus();
}
