// The piles of an own game: whose they are, and how they lay earlier in a move.

import { seatName, t } from "../../js/i18n.js";

const complete = (pile) => ({ cards: [], seenBy: [], known: [], size: 0, ...pile });

/** A game that lays out a second "deck" calls it "deck #2". */
const baseName = (name) => name.replace(/ #\d+$/, "");

const splitNumber = (name) =>
  baseName(name)
    .match(/^(.*?)[ _:-]*(\d+)$/)
    ?.slice(1) ?? [];

export const isSeen = (pile) => pile.seenBy.includes(0);

export const isHand = (pile) => isSeen(pile) && pile.seenBy.length === 1;

export const pilesOf = (view) => (view.own.piles ?? []).map(complete);

/** Leaves out each pile that a newer one of its name has replaced. */
export const newest = (piles) => [...new Map(piles.map((p) => [baseName(p.name), p])).values()];

/**
 * The seat that a pile belongs to, if any, and what to call it there. It belongs to the only seat
 * that sees it, or to the seat that it is numbered for if each seat has one, as with "books 2".
 */
export function placeOf(name, view) {
  const piles = newest(pilesOf(view));
  const [stem, number] = splitNumber(name);
  const numbers = piles.map((pile) => splitNumber(pile.name)).filter(([other]) => other === stem);
  const seats = view.sides.length;
  if (stem && numbers.length === seats && numbers.every(([, other]) => other < seats)) {
    return { owner: Number(number), label: stem };
  }
  const { seenBy = [] } = piles.find((pile) => baseName(pile.name) === baseName(name)) ?? {};
  return { owner: seenBy.length === 1 ? seenBy[0] : undefined, label: baseName(name) };
}

export function pileName(name, view) {
  const { owner, label } = placeOf(name, view);
  if (owner === undefined) return t.own.quoted(label);
  return owner ? t.own.pileOf(seatName(owner), label) : t.own.yourPile(label);
}

export const logOf = (view) => view?.observation.own.log ?? [];

/** The entries that a move added to the log. */
export const news = (view, viewBefore) => logOf(view).slice(logOf(viewBefore).length);

/**
 * The piles just before a move cleared away what it had brought to light, such as the last card of
 * a trick or the hands at a showdown. Nothing if it cleared nothing away.
 */
export function pilesBeforeClearing(view, viewBefore) {
  if (!viewBefore) return undefined;
  const piles = new Map(pilesOf(viewBefore).map((pile) => [pile.name, pile]));
  const lit = new Set();
  for (const { pile, moved, shown, shuffled } of news(view, viewBefore)) {
    const replaced = pile && [...lit].some((name) => baseName(name) === baseName(pile.name));
    if (replaced || lit.has((moved ?? shuffled)?.pile)) return [...piles.values()];
    if (pile) piles.set(pile.name, complete({ ...pile, size: pile.cards?.length ?? 0 }));
    if (shown?.cards && !isSeen(piles.get(shown.pile))) {
      piles.get(shown.pile).known = shown.cards;
      lit.add(shown.pile);
    }
    if (moved) {
      const to = piles.get(moved.to);
      carry(moved, piles.get(moved.pile), to);
      if (isSeen(to) && !isHand(to)) lit.add(to.name);
    }
  }
  return undefined;
}

function carry({ cards = [], count = 0 }, from, to) {
  const without = (all) =>
    cards.reduce((rest, card) => rest.filter((_, at) => at !== rest.lastIndexOf(card)), all);
  from.cards = without(from.cards);
  from.known = cards.length ? without(from.known) : [];
  from.size -= count;
  to.cards = [...to.cards, ...cards];
  to.size += count;
}
