// The score sheet of a match of several rounds.

import { endsRound, sideName } from "./board.js";
import { h } from "./dom.js";
import { exactly, signed, t } from "./i18n.js";

export const finishedRounds = (history) =>
  history.filter((event) => endsRound(event) || event.view.over).map(({ view }) => view);

/** What each side gained in each round, and the totals. `note` may say how, from a round's end. */
export function scoreSheet(history, note) {
  const rounds = finishedRounds(history);
  const rows = rounds.map((view, index) => ({
    heading: index + 1,
    totals: view.scores,
    note: note && ((side) => note(view, side)),
  }));
  return sheetTable(rounds.at(-1), rows);
}

/** Each row has a `heading` and the `totals` after it. Only the last `most` are drawn. */
export function sheetTable(view, rows, most = rows.length) {
  const row = (heading, cells) => h("tr", {}, h("th", { scope: "row" }, heading), cells);
  const gains = ({ heading, totals, note }, index) =>
    row(
      heading,
      totals.map((total, side) =>
        h(
          "td",
          {},
          signed(total - (rows[index - 1]?.totals[side] ?? 0)),
          note && h("small", {}, note(side)),
        ),
      ),
    );
  const { totals } = rows.at(-1);
  const names = totals.map((_, side) => h("th", { scope: "col" }, sideName(view, side)));
  const sums = totals.map((total) => h("td", {}, exactly(total)));
  return h(
    "table",
    { class: "sheet", "aria-label": t.sheet.title },
    h("thead", {}, h("tr", {}, h("th", { scope: "col", "aria-label": t.sheet.round }, "#"), names)),
    h("tbody", {}, rows.map(gains).slice(-most)),
    h("tfoot", {}, row(t.sheet.total, sums)),
  );
}
