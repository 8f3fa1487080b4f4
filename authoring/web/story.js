// An own game's log, in plain sentences.

import { bySide } from "../../js/board.js";
import { listed, seatName, t } from "../../js/i18n.js";
import { cardName } from "./cards.js";
import { moveName } from "./choices.js";
import { logOf, news, ownerOf, pileName } from "./piles.js";

const MOST_CARDS_NAMED = 6;

export const formatScore = (score) => String(Number(score.toFixed(2)));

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

  /** Whether the entry at `index` only carries out the answer before it, by playing that card. */
  const isPlay = (index) => {
    const { pile, cards } = entries[index]?.moved ?? {};
    const named = cards?.length === 1 && cards[0] === entries[index - 1]?.answered;
    return named && ownerOf(pile, view) === asked.seat;
  };

  const sentence = (entry, index) => {
    const { shuffled, moved, shown, rolled, announced, answered, ended } = entry;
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
    if (ended) return t.finalScore(bySide(view, ended.scores.map(formatScore)));
    return announced;
  };
  return entries.map(sentence);
}
