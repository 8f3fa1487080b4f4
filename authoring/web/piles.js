// The piles of an own game: which are in use, whose they are, and how they lay earlier in a move.

import { endsRound } from "../../js/board.js";
import { seatName, t } from "../../js/i18n.js";
import { me } from "../../js/seats.js";
import { logOf, news, origins, remaining, steps } from "./log.js";

const complete = (pile) => ({ cards: [], seenBy: [], known: [], size: 0, ...pile });

/** A game that lays out a second "deck" calls it "deck #2". */
const baseName = (name) => name.replace(/ #\d+$/, "");

const splitNumber = (name) => name.match(/^(.*?)[ _:-]*(\d+)$/)?.slice(1) ?? [];

export const isSeen = (pile) => pile.seenBy.includes(me);

export const isHand = (pile) => isSeen(pile) && pile.owner === me && pile.seenBy.length === 1;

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

/** A view may tell of a round whose piles have been cleared since. */
const pileOf = (name, view) => pilesByName(view).get(name) ?? { label: name };

export const ownerOf = (name, view) => pileOf(name, view).owner;

/** For each card of a pile in sight, the seat that put it there, if one did. */
export const playersOf = (pile, log, view) =>
  origins(pile.name, log).map((origin) => origin && ownerOf(origin, view));

export function pileName(name, view) {
  const { owner, label } = pileOf(name, view);
  if (owner === undefined) return t.own.quoted(label);
  return owner === me ? t.own.yourPile(label) : t.own.pileOf(seatName(owner), label);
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
  const lit = new Set();
  for (const { entry, table, piles } of replay(view, viewBefore)) {
    const { pile, moved, shown, shuffled } = entry;
    const replaced = pile && [...lit].some((name) => baseName(name) === baseName(pile.name));
    if (replaced || lit.has((moved ?? shuffled)?.pile)) return { ...table(), lit };
    if (shown?.cards && !isSeen(piles.get(shown.pile))) lit.add(shown.pile);
    if (moved && isOpen(piles.get(moved.to))) lit.add(moved.to);
  }
  return undefined;
}

/** The `piles` and the `log` to pause on when a round ends: before any tidying hid the last cards. */
export function ending(view, viewBefore) {
  let untidied;
  const shownPiles = new Set();
  for (const { entry, table, piles } of replay(view, viewBefore)) {
    const { moved, shown, shuffled } = entry;
    if (shown?.cards) shownPiles.add(shown.pile);
    const source = (moved ?? shuffled)?.pile;
    const inSight = source && (shownPiles.has(source) || isSeen(piles.get(source)));
    if (shown?.cards || (moved && isOpen(piles.get(moved.to)))) untidied = undefined;
    else if (inSight && !(moved && isSeen(piles.get(moved.to)))) untidied ??= table();
    // Rules that go on after their last round clear its piles.
    else if (entry.finished && [...piles.keys()].some((name) => !pilesByName(view).has(name)))
      return untidied ?? table();
  }
  return untidied ?? { piles: pilesOf(view), log: logOf(view) };
}

const isOpen = (pile) => isSeen(pile) && !isHand(pile);

/** Each entry of a move, with the `piles` by name and the `table()` as they were before it. */
function* replay(view, viewBefore) {
  if (!viewBefore || endsRound({ view: viewBefore })) return;
  const piles = structuredClone(pilesByName(viewBefore));
  const log = [...logOf(viewBefore)];
  const table = () => ({
    piles: inUse(arrange(piles.values(), log, view.sides.length)),
    log: [...log],
  });
  for (const entry of news(view, viewBefore)) {
    yield { entry, table, piles };
    const { pile, moved, shown } = entry;
    log.push(entry);
    if (pile) piles.set(pile.name, complete({ ...pile, size: pile.cards?.length ?? 0 }));
    if (shown?.cards && !isSeen(piles.get(shown.pile))) {
      const showing = piles.get(shown.pile);
      showing.known = [...remaining(showing.known, shown), ...shown.cards];
    }
    if (moved) carry(moved, piles.get(moved.pile), piles.get(moved.to));
  }
}

function carry(moved, from, to) {
  const { cards = [], count = 0 } = moved;
  from.cards = remaining(from.cards, moved);
  from.known = cards.length ? remaining(from.known, moved) : [];
  from.size -= count;
  if (isSeen(to)) to.cards = [...to.cards, ...cards];
  else to.known = [...to.known, ...cards];
  to.size += count;
}
