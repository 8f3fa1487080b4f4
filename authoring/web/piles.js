// The piles of an own game: which are in use, whose they are, and how they lay earlier in a move.

import { seatName, t } from "../../js/i18n.js";

const complete = (pile) => ({ cards: [], seenBy: [], known: [], size: 0, ...pile });

/** A game that lays out a second "deck" calls it "deck #2". */
const baseName = (name) => name.replace(/ #\d+$/, "");

const splitNumber = (name) => name.match(/^(.*?)[ _:-]*(\d+)$/)?.slice(1) ?? [];

export const isSeen = (pile) => pile.seenBy.includes(0);

export const isHand = (pile) => isSeen(pile) && pile.owner === 0 && pile.seenBy.length === 1;

export const logOf = (view) => view?.observation.own.log ?? [];

/** The entries that a move added to the log. */
export const news = (view, viewBefore) => logOf(view).slice(logOf(viewBefore).length);

/** The log, cut before each answer: the deal, and then each move with all that came of it. */
export function steps(log) {
  const cut = [[]];
  for (const entry of log) {
    if ("answered" in entry) cut.push([]);
    cut.at(-1).push(entry);
  }
  return cut;
}

/**
 * Marks a pile `earlier` if a later move has laid out another of its name. It is also `gone` if it
 * is empty, or has lain untouched since a new pack came out.
 */
function markReplaced(piles, log) {
  const [laid, renewed, touched] = [new Map(), new Map(), new Map()];
  let newPack = 0;
  steps(log).forEach((entries, step) => {
    for (const { pile, moved } of entries) {
      if (moved) touched.set(moved.pile, step).set(moved.to, step);
      if (!pile) continue;
      if (pile.cards && renewed.get(baseName(pile.name)) < step) newPack = step;
      laid.set(pile.name, step);
      renewed.set(baseName(pile.name), step);
    }
  });
  for (const pile of piles) {
    const untouched = laid.get(pile.name) < newPack && !(touched.get(pile.name) > newPack);
    pile.earlier = laid.get(pile.name) < renewed.get(baseName(pile.name));
    pile.gone = pile.earlier && (untouched || !pile.size);
  }
}

/**
 * Gives each pile a `label`, and an `owner` if it has one: the seat that it is numbered for if each
 * seat has one, as with "books 2", or else the only seat that sees it.
 */
function markOwners(piles, seats) {
  const names = new Set(piles.map(({ name }) => baseName(name)));
  const numbered = Map.groupBy([...names].map(splitNumber), ([stem]) => stem);
  for (const pile of piles) {
    const name = baseName(pile.name);
    const [stem, number] = splitNumber(name);
    const family = stem ? numbered.get(stem) : [];
    const bySeat = family.length === seats && family.every(([, other]) => other < seats);
    // Somebody who plays alone is the only one to see any pile.
    const isPrivate = pile.seenBy.length === 1 && (seats > 1 || /hand|手札/i.test(name));
    if (bySeat) pile.owner = Number(number);
    else pile.owner = isPrivate ? pile.seenBy[0] : undefined;
    pile.label = bySeat ? stem : name;
  }
  const live = piles.filter(({ gone }) => !gone);
  for (const alike of Map.groupBy(live, ({ owner, label }) => `${owner} ${label}`).values()) {
    if (alike.length > 1) for (const pile of alike) pile.label = pile.name;
  }
}

function arrange(described, log, seats) {
  const piles = [...described].map(complete);
  markReplaced(piles, log);
  markOwners(piles, seats);
  return new Map(piles.map((pile) => [pile.name, pile]));
}

const inUse = (piles) => [...piles.values()].filter(({ gone }) => !gone);

const arranged = new WeakMap();

function pilesByName(view) {
  if (!arranged.has(view))
    arranged.set(view, arrange(view.own.piles ?? [], logOf(view), view.sides.length));
  return arranged.get(view);
}

export const pilesOf = (view) => inUse(pilesByName(view));

export const ownerOf = (name, view) => pilesByName(view).get(name).owner;

export function pileName(name, view) {
  const { owner, label } = pilesByName(view).get(name);
  if (owner === undefined) return t.own.quoted(label);
  return owner ? t.own.pileOf(seatName(owner), label) : t.own.yourPile(label);
}

const clearings = new WeakMap();

/**
 * The `piles` and the `log` just before a move cleared away what it had brought to light, such as
 * the last card of a trick or the hands at a showdown. `lit` names the piles in which that lay.
 * Nothing if it cleared nothing away.
 */
export function clearing(view, viewBefore) {
  if (viewBefore && !clearings.has(view)) clearings.set(view, findClearing(view, viewBefore));
  return clearings.get(view);
}

function findClearing(view, viewBefore) {
  const piles = structuredClone(pilesByName(viewBefore));
  const log = [...logOf(viewBefore)];
  const lit = new Set();
  for (const entry of news(view, viewBefore)) {
    const { pile, moved, shown, shuffled } = entry;
    const replaced = pile && [...lit].some((name) => baseName(name) === baseName(pile.name));
    if (replaced || lit.has((moved ?? shuffled)?.pile))
      return { piles: inUse(arrange(piles.values(), log, view.sides.length)), log, lit };
    log.push(entry);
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
  if (isSeen(to)) to.cards = [...to.cards, ...cards];
  to.size += count;
}
