// What the rules keep in the open: scores, notes and announcements.

import { endsRound } from "../../js/board.js";
import { dialogLink } from "../../js/dialogs.js";
import { h } from "../../js/dom.js";
import { exactly, t } from "../../js/i18n.js";
import { me } from "../../js/seats.js";
import { sheetTable } from "../../js/sheet.js";
import { withChips } from "./cards.js";
import { logOf, steps } from "./log.js";
import { noteText, scoreLine } from "./story.js";
import { withNames } from "./words.js";

const MOST_ANNOUNCEMENTS = 4;
const ROUNDS_ON_THE_TABLE = 3;

/** Those of a seat, or with no seat the common ones. */
export const notes = (view, seat) =>
  (view.own.notes ?? [])
    .filter((note) => note.seat === seat)
    .map((note) =>
      h(
        "span",
        { class: "note" },
        withNames(note.name),
        " ",
        h("b", {}, withChips(noteText(note, view))),
      ),
    );

/** The round, the way to win if it is unusual, and the common notes. */
export function headline(view) {
  const inRounds = logOf(view).some((entry) => "began" in entry);
  const items = [
    inRounds && h("span", {}, t.own.round(view.round + 1)),
    view.own.lowestWins && h("span", {}, t.own.lowestWins),
    ...notes(view, undefined),
  ].filter(Boolean);
  return items.length > 0 && h("div", { class: "headline" }, items);
}

/** What has been told of late. At the end of a round, that is all that its last move brought. */
export function announcements(view) {
  const log = logOf(view);
  const lines = (entries, step, all) =>
    entries.flatMap(({ announced, scored }) => {
      const text = scored ? scoreLine(scored, view) : withNames(announced ?? "");
      return text ? { text, fresh: step === all.length - 1 } : [];
    });
  let told;
  if (view.over || endsRound({ view })) told = steps(log).slice(-1).flatMap(lines);
  else if (log.some((entry) => entry.noted || entry.scored || "began" in entry))
    told = sinceOwnMove(log).flatMap(lines).slice(-MOST_ANNOUNCEMENTS);
  else told = standing(steps(log), lines).slice(-MOST_ANNOUNCEMENTS);
  const item = ({ text, fresh }) => h("li", { class: fresh && "fresh" }, withChips(text));
  return h("ol", { class: "announcements" }, told.map(item));
}

function sinceOwnMove(log) {
  const start = log.findLastIndex(
    (entry, at) => "began" in entry || (entry.asked?.seat === me && at < log.length - 1),
  );
  return steps(log.slice(Math.max(start, 0)));
}

/**
 * Rules without notes announce the trumps and the score. What they said since the last shuffle
 * stands, until a later move brings a text that begins with the same word.
 */
function standing(all, lines) {
  const deal = all.findLastIndex((entries) => entries.some(({ shuffled }) => shuffled));
  const topic = ({ text }) => text.match(/\p{L}+/u)?.[0];
  return all
    .slice(Math.max(deal, 0))
    .map(lines)
    .reduce((old, made) => {
      const topics = new Set(made.map(topic));
      return [...old.filter((line) => !topics.has(topic(line))), ...made];
    }, []);
}

const hasSheet = ({ own }) => own.rounds && own.scores;

/** Points that no finished round accounts for get a row of their own. */
function sheet(view, most) {
  const { rounds, scores } = view.own;
  const rows = rounds.map((round, index) => ({ heading: index + 1, totals: round.scores }));
  if (scores.some((score, side) => exactly(score) !== exactly(rounds.at(-1).scores[side])))
    rows.push({ heading: view.over ? t.own.atTheEnd : t.own.soFar, totals: scores });
  return sheetTable(view, rows, most);
}

export const lastRounds = (view) => hasSheet(view) && sheet(view, ROUNDS_ON_THE_TABLE);

export const sheetLink = ({ view }) =>
  hasSheet(view) && dialogLink(t.sheet.title, "sheet", () => sheet(view));
