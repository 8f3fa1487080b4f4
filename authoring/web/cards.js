// An author's cards are any strings. Those that name a card of the standard pack get its face.

import { playingCard } from "../../js/art/cards.js";
import { h } from "../../js/dom.js";
import * as pack from "../../js/pack.js";

const SUIT_SIGNS = { C: "Cc♣♧", D: "Dd♦♢", S: "Ss♠♤", H: "Hh♥♡" };
const SUIT = `(?<sign>[${Object.values(SUIT_SIGNS).join("")}])\\ufe0f?`;
const RANK = "(?<rank>10|[2-9TJQKA])";
// In lower case a suit comes last, as poker players write it: "c5" is more likely a square.
const SPELLINGS = [new RegExp(`^(?![a-z])${SUIT}${RANK}$`), new RegExp(`^${RANK}${SUIT}$`)];
const COLOUR = /(?<![a-z])(red|green|blue|yellow|orange|purple)(?![a-z])/;

/** The pack's own spelling of a card written like SA, 10H, Td or Q♠. */
export function inPack(card) {
  const { sign, rank } = SPELLINGS.map((form) => card.match(form)?.groups).find(Boolean) ?? {};
  const suit = sign && Object.keys(SUIT_SIGNS).find((suit) => SUIT_SIGNS[suit].includes(sign));
  return suit && suit + rank.replace("10", "T");
}

/** A text in parts: its words, with what stands between them. */
export const partsOf = (text) => text.split(/([\s:,+]+)/);

/** A card whose name has a colour in it is painted so. */
const lettered = (card) => ({ title: card, "data-colour": card.toLowerCase().match(COLOUR)?.[1] });

export const compareTexts = new Intl.Collator("en", { numeric: true }).compare;

export function compareCards(a, b) {
  if (inPack(a) && inPack(b)) return pack.compareCards(inPack(a), inPack(b));
  return !inPack(a) - !inPack(b) || compareTexts(a, b);
}

export const cardName = (card) => (inPack(card) ? pack.cardName(inPack(card)) : card);

export const chip = (card) =>
  inPack(card)
    ? pack.chip(inPack(card))
    : h("span", { class: "chip lettered", ...lettered(card) }, card);

export function face(card) {
  if (inPack(card)) return playingCard(inPack(card));
  // The type is sized so that the longest word fits on a line. Wide scripts count double.
  const width = (word) => word.length + (word.match(/[^\0-\u2e7f]/g)?.length ?? 0) * 0.6;
  const vars = { letters: Math.max(...card.split(/\s|(?<=-)/).map(width), card.length / 3) };
  return h("div", { class: "card lettered", ...lettered(card), vars }, h("span", {}, card));
}

/** A text's parts, with `card` applied to each that is a card of the pack. "As" may be English. */
function mapCards(text, card) {
  const parts = partsOf(text);
  const isWord = (place) => !place && /^A[sh]$/.test(parts[0]) && /^[a-zS]/.test(parts[2] ?? "");
  return parts.map((part, place) => (inPack(part) && !isWord(place) ? card(part) : part));
}

export const withChips = (text) => mapCards(text, chip);

export const withCardNames = (text) => mapCards(text, cardName).join("");
