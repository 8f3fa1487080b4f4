// An own game's log, in plain sentences.

import { bySide, sideName } from "../../js/board.js";
import { exactly, listed, seatName, signed, t } from "../../js/i18n.js";
import { cardName } from "./cards.js";
import { moveName, usesPack } from "./choices.js";
import { logOf, news } from "./log.js";
import { ownerOf, pileName } from "./piles.js";
import { withNames } from "./words.js";

const MOST_CARDS_NAMED = 6;

export const scoreLine = ({ side = 0, points = 0, why = "" }, view) =>
  t.own.scored(sideName(view, side), signed(points), withNames(why));

/** A note's value, which comes as JSON. A suit's letter is given its name. */
export function noteText({ name, value }, view) {
  const data = JSON.parse(value);
  const isSuit = /suit|trump|切り?札|スート/i.test(name) && /^"[CDSH]"$/.test(value);
  return isSuit && usesPack(view) ? t.pack.suits[data] : withNames(spelled(data));
}

function spelled(value) {
  const inList = (item) => (Array.isArray(item) ? `(${spelled(item)})` : spelled(item));
  const inDict = ([key, item]) => `${key.replace(/^#/, "")}: ${spelled(item)}`;
  if (Array.isArray(value)) return value.map(inList).join(", ");
  if (typeof value === "boolean") return value ? t.own.yes : t.own.no;
  if (typeof value === "number") return exactly(value);
  return value instanceof Object ? Object.entries(value).map(inDict).join(", ") : (value ?? "");
}

function noteLine(note, view) {
  const name = withNames(note.name);
  if (JSON.parse(note.value || "null") === null) return undefined;
  const whose = note.seat === undefined ? undefined : seatName(note.seat);
  return t.own.noted(name, moveName(noteText(note, view)), whose);
}

const cardsName = ({ cards = [], count = 0 }, most) =>
  cards.length && cards.length <= most ? listed(cards.map(cardName)) : t.own.cards(count);

/** Joins the cards that go the same way in one run, as when they are dealt one at a time. */
function joinMoves(entries) {
  const joined = [];
  let run = [];
  for (const entry of structuredClone(entries)) {
    const { moved } = entry;
    if (!moved || moved.pile !== run[0]?.pile) run = [];
    const earlier = run.find(({ to }) => to === moved.to);
    if (earlier) {
      earlier.count += moved.count ?? 0;
      earlier.cards?.push(...(moved.cards ?? []));
    } else {
      joined.push(entry);
      if (moved) run.push(Object.assign(moved, { count: moved.count ?? 0 }));
    }
  }
  return joined;
}

export function narrate({ view }, viewBefore) {
  const words = t.own;
  const name = (pile) => pileName(pile, view);
  const entries = joinMoves(news(view, viewBefore));
  let asked = logOf(viewBefore).at(-1)?.asked;
  let rounds = viewBefore?.own.rounds?.length ?? 0;

  /** Whether the entry at `index` only carries out the answer before it, by playing that card. */
  const isPlay = (index) => {
    const { pile, cards } = entries[index]?.moved ?? {};
    const named = cards?.length === 1 && cards[0] === entries[index - 1]?.answered;
    return named && ownerOf(pile, view) === asked.seat;
  };

  const sentence = (entry, index) => {
    const { shuffled, moved, shown, rolled, announced, answered, scored, noted, finished, ended } =
      entry;
    asked = entry.asked ?? asked;
    if (answered === "") return words.choseInSecret(seatName(asked.seat));
    if (answered)
      return !isPlay(index + 1) && words.chose(seatName(asked.seat), moveName(answered));
    if (isPlay(index))
      return words.put(seatName(asked.seat), cardName(moved.cards[0]), name(moved.to));
    if (moved?.count) {
      return words.moved(cardsName(moved, MOST_CARDS_NAMED), name(moved.pile), name(moved.to));
    }
    if (shown?.cards) return words.shown(cardsName(shown, Infinity), name(shown.pile));
    if (shown?.count) {
      const watchers = listed((shown.seenBy ?? []).map(seatName));
      return words.shownTo(words.cards(shown.count), name(shown.pile), watchers);
    }
    if (shuffled) return words.shuffled(name(shuffled.pile));
    if (rolled) return words.rolled(rolled.result, rolled.sides);
    if (scored) return scoreLine(scored, view);
    if (noted) return noteLine(noted, view);
    if ("began" in entry) return words.began(entry.began + 1);
    if (finished) {
      const scores = view.own.scores && bySide(view, finished.scores.map(exactly));
      return words.finished((rounds += 1), scores);
    }
    if (ended) return t.finalScore(bySide(view, ended.scores.map(exactly)));
    return announced && moveName(announced);
  };
  return entries.map(sentence);
}
