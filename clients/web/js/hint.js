// A hint: the value of each move, and where the bot thinks the unseen cards are.

import { icon } from "./art/icons.js";
import { h } from "./dom.js";
import { percent, seatName, t, valueName } from "./i18n.js";

export const hintAdvice = (hint) =>
  hint?.candidates && {
    best: hint.move,
    values: new Map(hint.candidates.map(({ move, value }) => [move, value])),
  };

export function hintPanel(game, view, { pending, move, candidates, beliefs }) {
  const row = (candidate) =>
    h(
      "li",
      { class: candidate.move === move && "best", vars: { share: candidate.value ?? 0 } },
      h("span", {}, candidate.move === move && icon("star"), game.moveName(candidate.move)),
      h("b", {}, candidate.value === undefined ? "–" : game.formatValue(candidate.value, view)),
    );
  return h(
    "section",
    { class: "panel hint" },
    h("h2", {}, t.hint.ask, h("small", {}, valueName(game, view))),
    pending
      ? h("p", { class: "small" }, t.hint.pending)
      : h("ol", { class: "ranking" }, candidates.map(row)),
    beliefs && [h("h3", {}, t.hint.beliefs), beliefTable(game, view, beliefs)],
  );
}

function beliefTable(game, view, beliefs) {
  const places = [...new Set(beliefs.flatMap((belief) => belief.places.map(({ name }) => name)))];
  places.sort((a, b) => b.includes(":") - a.includes(":") || a.localeCompare(b));
  const heading = (place) =>
    game.placeName?.(place, view) ?? t.hint.places[place] ?? seatName(Number(place.split(":")[1]));
  const row = (card) => {
    const copies = beliefs.filter((belief) => belief.card === card);
    const cell = (place) => {
      const chance = copies[0].places.find(({ name }) => name === place)?.chance ?? 0;
      return h("td", { vars: { share: chance } }, chance ? percent(chance) : "–");
    };
    const count = copies.length > 1 && ` ×${copies.length}`;
    return h("tr", {}, h("th", { scope: "row" }, game.chip(card), count), places.map(cell));
  };
  const cards = [...new Set(beliefs.map(({ card }) => card))].sort(game.compareCards);
  const columns = [t.hint.card, ...places.map(heading)];
  return h(
    "div",
    { class: "beliefs", tabindex: 0, role: "group", "aria-label": t.hint.beliefs },
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          columns.map((name) => h("th", { scope: "col" }, name)),
        ),
      ),
      h("tbody", {}, cards.map(row)),
    ),
  );
}
