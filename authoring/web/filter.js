// Many choices made of a few words, such as sets of cards, are narrowed by picking words.

import { button, fill, h } from "../../js/dom.js";
import { t } from "../../js/i18n.js";
import { compareCards, partsOf, withChips } from "./cards.js";
import { withNames } from "./words.js";

const wordsOf = (move) => partsOf(withNames(move)).filter((part, index) => part && index % 2 === 0);

/** The words picked at each decision, which outlast a redraw. */
const pickedAt = new WeakMap();

/** A toggle for each word. It leaves in `list` those of the `buttons`, by move, that have it. */
export function filter(view, buttons, list) {
  const moves = [...buttons.keys()];
  const wordsBy = new Map(moves.map((move) => [move, new Set(wordsOf(move))]));
  const words = [...new Set(moves.flatMap(wordsOf))]
    .filter((word) => !moves.every((move) => wordsBy.get(move).has(word)))
    .sort(compareCards);
  if (words.length > moves.length / 2) return undefined;
  if (!pickedAt.has(view)) pickedAt.set(view, new Set());
  const picked = pickedAt.get(view);
  // A player's name changes with the language.
  for (const word of picked) if (!words.includes(word)) picked.delete(word);
  const toggles = words.map((word) =>
    button(withChips(word), () => narrow(word), { "data-key": `word-${word}` }),
  );
  function narrow(word) {
    if (word && !picked.delete(word)) picked.add(word);
    const left = moves.filter((move) => [...picked].every((each) => wordsBy.get(move).has(each)));
    left.sort((a, b) => (picked.size ? wordsBy.get(a).size - wordsBy.get(b).size : 0));
    fill(
      list,
      left.map((move) => buttons.get(move)),
    );
    toggles.forEach((toggle, index) => {
      toggle.setAttribute("aria-pressed", picked.has(words[index]));
      toggle.disabled = !left.some((move) => wordsBy.get(move).has(words[index]));
    });
  }
  narrow();
  const title = h("span", { class: "small" }, t.own.narrow(moves.length));
  return h(
    "div",
    { class: "filter", role: "group", "aria-label": title.textContent },
    title,
    toggles,
  );
}
