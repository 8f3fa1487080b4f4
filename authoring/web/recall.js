// What a player at a real table would keep in mind, and would not want to find in the log.

import { logOf, ownerOf, steps } from "./piles.js";

const MOST_ANNOUNCEMENTS = 4;

/** The step that made the last shuffle. What was said before it was said of another deal. */
const lastDeal = (all) => all.findLastIndex((entries) => entries.some(({ shuffled }) => shuffled));

/**
 * The announcements that still stand, such as the trumps and the score. One takes the place of
 * those of earlier moves that begin with the same word.
 */
export function announcements(view) {
  const all = steps(logOf(view));
  const topic = ({ text }) => text.match(/\p{L}+/u)?.[0];
  let standing = [];
  for (const entries of all.slice(Math.max(lastDeal(all), 0))) {
    const fresh = entries === all.at(-1);
    const made = entries.flatMap(({ announced }) => (announced ? { text: announced, fresh } : []));
    const topics = new Set(made.map(topic));
    standing = [...standing.filter((old) => !topics.has(topic(old))), ...made];
  }
  return standing.slice(-MOST_ANNOUNCEMENTS);
}

/** By seat, the last choice that was more than playing a card, such as a bid. */
export function lastWords(view) {
  const all = steps(logOf(view));
  const said = [];
  for (let step = Math.max(lastDeal(all), 0) + 1; step < all.length; step++) {
    const { seat } = all[step - 1].at(-1).asked;
    const [{ answered }, next] = all[step];
    const { pile, cards = [] } = next?.moved ?? {};
    const isCard = cards.some((card) => answered.endsWith(card)) && ownerOf(pile, view) === seat;
    if (answered && !isCard) said[seat] = { move: answered, fresh: true };
    else if (said[seat]) said[seat].fresh = false;
  }
  return said;
}

/** The seat that put a card in a pile, if one did. */
export function playerOf(card, pile, log, view) {
  const arrival = log.findLast(
    ({ moved }) => moved?.to === pile.name && moved.cards?.includes(card),
  );
  return arrival && ownerOf(arrival.moved.pile, view);
}
