// A hint: the value of each move, and where the bot thinks the unseen cards are.

import { icon } from "./art/icons.js";
import { classes, h } from "./dom.js";
import { figure, margin, scale } from "./figures.js";
import { percent, seatName, t, valueName } from "./i18n.js";
import { explanation } from "./notices.js";

/**
 * Asks for a hint, whose `best` are the moves to make. Where several are picked together, it values
 * the next after those `picked`, and `best` has all that are still to pick. The advice of an
 * `earlier` hint stands for as long as it is followed.
 */
export async function fetchHint(table, picks, picked, earlier) {
  const ask = (moves) => (moves.length ? table.hintIf(picks.after(moves)) : table.hint());
  const hint = await ask(picked);
  const followed = earlier?.plan && picked.every((move) => earlier.plan.includes(move));
  const plan = followed ? earlier.plan : [...picked, hint.move];
  while (picks && plan.length < picks.count) plan.push((await ask(plan)).move);
  const best = plan.filter((move) => !picked.includes(move));
  return { beliefs: earlier?.beliefs, ...hint, plan, best, together: Boolean(picks) };
}

export const hintAdvice = (hint) =>
  hint?.candidates && {
    best: hint.best,
    estimates: new Map(hint.candidates.map((candidate) => [candidate.move, candidate])),
  };

const isValued = ({ value }) => value !== undefined;

/** What to bear in mind about the figures, if anything. */
export function caveat({ candidates }) {
  if (!candidates.some(isValued)) return t.hint.unvalued;
  const rough = candidates.filter(({ rough }) => rough).map(({ visits }) => visits);
  return rough.length > 0 && t.hint.rough(Math.min(...rough));
}

function ranking(game, view, { best, candidates }) {
  const ends = candidates
    .filter(isValued)
    .flatMap(({ value, standardError = 0 }) => [
      value - 2 * standardError,
      value + 2 * standardError,
    ]);
  const [low, high] = game.valuesAreScores?.(view) ? scale(game, view, ends) : [0, 1];
  const row = (candidate) =>
    h(
      "li",
      {
        class: classes(best.includes(candidate.move) && "best", candidate.rough && "rough"),
        vars: { share: isValued(candidate) ? (candidate.value - low) / (high - low) : 0 },
      },
      h("span", {}, best.includes(candidate.move) && icon("star"), game.moveName(candidate.move)),
      h("b", {}, isValued(candidate) ? figure(game, view, candidate) : "–"),
      h("small", {}, margin(game, view, candidate)),
    );
  return h("ol", { class: "ranking" }, candidates.map(row));
}

export function hintPanel(game, view, hint) {
  const { pending, fallback, beliefs } = hint;
  const remark = pending ? t.hint.pending : caveat(hint);
  return h(
    "section",
    { class: "panel hint" },
    h("h2", {}, t.hint.ask, h("small", {}, valueName(game, view))),
    !pending && ranking(game, view, hint),
    hint.together && h("p", { class: "small" }, t.hint.together(hint.best.length)),
    remark && h("p", { class: "small" }, remark),
    fallback && explanation(fallback),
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
