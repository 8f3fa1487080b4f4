// Which of the person's choices are made by tapping a card, and buttons for the rest.

import { h } from "../../js/dom.js";
import { t } from "../../js/i18n.js";
import { suitChip } from "../../js/pack.js";
import { compareTexts, inPack, withCardNames, withChips } from "./cards.js";
import { filter } from "./filter.js";
import { isHand, isSeen, pilesOf } from "./piles.js";
import { withNames } from "./words.js";

const MOST_UNFILTERED = 24;

export const moveName = (move) => withCardNames(withNames(move));

/**
 * The `moves` by card that a tap makes. They are the cards themselves, or else the choices of the
 * one `verb`, as in "discard SA", that goes with nothing but cards in sight.
 */
export function taps(view) {
  const cardsOf = (wanted) => new Set(pilesOf(view).flatMap((p) => (wanted(p) ? p.cards : [])));
  const [held, inSight] = [cardsOf(isHand), cardsOf(isSeen)];
  // A bid of 3 may only look like the card "3". Numbers are cards if every one of them is held.
  const areCards = (cards) => cards.every((card) => (isNumber(card) ? held : inSight).has(card));
  const plain = view.legalMoves.filter((move) => inSight.has(move) || isNumber(move));
  if (plain.length && areCards(plain)) return { moves: new Map(plain.map((card) => [card, card])) };
  const parts = view.legalMoves.map((move) => move.match(/^(\S+?)[ :]+(.+)$/)).filter(Boolean);
  const verbs = [...Map.groupBy(parts, ([, verb]) => verb)].filter(([, uses]) =>
    areCards(uses.map(([, , card]) => card)),
  );
  const [verb, uses] = verbs.length === 1 ? verbs[0] : [undefined, []];
  return { verb, moves: new Map(uses.map(([move, , card]) => [card, move])) };
}

export const usesPack = (view) => pilesOf(view).some(({ cards }) => cards.some(inPack));

const isNumber = (text) => /^\d+$/.test(text);

export function buttonMoves(view) {
  const tapped = new Set(taps(view).moves.values());
  return view.legalMoves.filter((move) => !tapped.has(move)).sort(compareTexts);
}

export function choices(scene) {
  const moves = buttonMoves(scene.view).filter((move) => scene.allows(move));
  // "H", "S" and "D" alone may be hit, stand and double.
  const letters = moves.filter((move) => /^[CDSH]$/.test(move));
  const suits = usesPack(scene.view) && letters.length > 2 && letters.includes("C") ? letters : [];
  const choice = (move) => {
    const label = suits.includes(move) ? t.pack.suits[move] : moveName(move);
    const picture = suits.includes(move)
      ? suitChip(move)
      : h("span", {}, withChips(withNames(move)));
    return scene.piece(move, { class: "button choice", label }, picture);
  };
  if (!moves.length) return undefined;
  const buttons = new Map(moves.map((move) => [move, choice(move)]));
  const list = h("div", { class: "choices" }, [...buttons.values()]);
  return [moves.length > MOST_UNFILTERED && filter(scene.view, buttons, list), list];
}
