// The score sheet of a match of several rounds.

import { endsRound, sideName } from "./board.js";
import { h } from "./dom.js";
import { signed, t } from "./i18n.js";

export const finishedRounds = (history) =>
  history.filter((event) => endsRound(event) || event.view.over).map(({ view }) => view);

/** What each side gained in each round, and the totals. `note` may say how, from a round's end. */
export function scoreSheet(history, note) {
  const rounds = finishedRounds(history);
  const last = rounds.at(-1);
  const row = (heading, cells) => h("tr", {}, h("th", { scope: "row" }, heading), cells);
  const gains = (view, index) =>
    view.scores.map((score, side) =>
      h(
        "td",
        {},
        signed(score - (rounds[index - 1]?.scores[side] ?? 0)),
        note && h("small", {}, note(view, side)),
      ),
    );
  const names = last.scores.map((_, side) => h("th", { scope: "col" }, sideName(last, side)));
  const totals = last.scores.map((score) => h("td", {}, score));
  return h(
    "table",
    { class: "sheet", "aria-label": t.sheet.title },
    h("thead", {}, h("tr", {}, h("th", { scope: "col", "aria-label": t.sheet.round }, "#"), names)),
    h(
      "tbody",
      {},
      rounds.map((view, index) => row(index + 1, gains(view, index))),
    ),
    h("tfoot", {}, row(t.sheet.total, totals)),
  );
}
