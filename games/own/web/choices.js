// Which of the person's choices are made by tapping a card, and buttons for the rest.

import { h } from "../../js/dom.js";
import { t } from "../../js/i18n.js";
import { suitChip } from "../../js/pack.js";
import { cardName, compareTexts, inPack, withChips } from "./cards.js";
import { isHand, isSeen, newest, pilesOf } from "./piles.js";

export const moveName = (move) =>
  move
    .split(/([\s:,]+)/)
    .map(cardName)
    .join("");

/**
 * The `moves` by card that a tap makes. They are the cards themselves, or else the choices of the
 * one `verb`, as in "discard SA", that goes with nothing but cards in sight.
 */
export function taps(view) {
  const inSight = new Set(
    newest(pilesOf(view))
      .filter(isSeen)
      .flatMap(({ cards }) => cards),
  );
  const plain = view.legalMoves.filter((move) => inSight.has(move));
  if (plain.length) return { moves: new Map(plain.map((card) => [card, card])) };
  const parts = view.legalMoves.map((move) => move.match(/^(\S+?)[ :]+(.+)$/)).filter(Boolean);
  const verbs = [...Map.groupBy(parts, ([, verb]) => verb)].filter(([, uses]) =>
    uses.every(([, , card]) => inSight.has(card)),
  );
  const [verb, uses] = verbs.length === 1 ? verbs[0] : [undefined, []];
  return { verb, moves: new Map(uses.map(([move, , card]) => [card, move])) };
}

export function buttonMoves(view) {
  const { moves } = taps(view);
  const tapped = new Set(moves.values());
  const rest = view.legalMoves.filter((move) => !tapped.has(move));
  // A bid of 3 may only look like the card "3". Where that is in doubt, it has a button as well.
  const held = pilesOf(view)
    .filter(isHand)
    .flatMap(({ cards }) => cards);
  const numbers = [...moves.keys()].filter((card) => /^\d+$/.test(card));
  const doubtful = numbers.some((card) => rest.length > 0 || !held.includes(card));
  return (doubtful ? view.legalMoves : rest).toSorted(compareTexts);
}

export function choices(scene) {
  const moves = buttonMoves(scene.view).filter((move) => scene.allows(move));
  const inPlay = pilesOf(scene.view).some(({ cards }) => cards.some(inPack));
  const namesSuits = inPlay && moves.length > 1 && moves.every((move) => /^[CDSH]$/.test(move));
  const choice = (move) => {
    const label = namesSuits ? t.pack.suits[move] : moveName(move);
    const picture = namesSuits ? suitChip(move) : h("span", {}, withChips(move));
    return scene.piece(move, { class: "button choice", label }, picture);
  };
  return moves.length > 0 && h("div", { class: "choices" }, moves.map(choice));
}
