// An author's cards are any strings. Those that name a card of the standard pack get its face.

import { playingCard } from "../../js/art/cards.js";
import { h } from "../../js/dom.js";
import * as pack from "../../js/pack.js";

const SUIT_SIGNS = { "♣": "C", "♦": "D", "♠": "S", "♥": "H" };
const SPELLINGS = [
  /^(?<suit>[CDSH♣♦♠♥])(?<rank>10|[2-9TJQKA])$/,
  /^(?<rank>10|[2-9TJQKA])(?<suit>[CDSH♣♦♠♥])$/,
];

/** The pack's own spelling of a card written like SA, 10H or Q♠. */
export function inPack(card) {
  const { suit, rank } = SPELLINGS.map((form) => card.match(form)?.groups).find(Boolean) ?? {};
  return suit && (SUIT_SIGNS[suit] ?? suit) + rank.replace("10", "T");
}

export const compareTexts = new Intl.Collator("en", { numeric: true }).compare;

export function compareCards(a, b) {
  if (inPack(a) && inPack(b)) return pack.compareCards(inPack(a), inPack(b));
  return !inPack(a) - !inPack(b) || compareTexts(a, b);
}

export const cardName = (card) => (inPack(card) ? pack.cardName(inPack(card)) : card);

export const chip = (card) =>
  inPack(card) ? pack.chip(inPack(card)) : h("span", { class: "chip lettered", title: card }, card);

export function face(card) {
  if (inPack(card)) return playingCard(inPack(card));
  // The type is sized so that the longest word fits on a line. Wide scripts count double.
  const width = (word) => word.length + (word.match(/[^\0-\u2e7f]/g)?.length ?? 0) * 0.6;
  const vars = { letters: Math.max(...card.split(/\s/).map(width), card.length / 3) };
  return h("div", { class: "card lettered", title: card, vars }, h("span", {}, card));
}

/** A text with each word that is a card of the pack drawn as one. */
export const withChips = (text) =>
  text.split(/([\s:,]+)/).map((word) => (inPack(word) ? chip(word) : word));
