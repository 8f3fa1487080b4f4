// The standard pack of 52. A card is its suit's letter and its rank, as in SA or HT.

import { playingCard, rankName, SUITS } from "./art/cards.js";
import { icon } from "./art/icons.js";
import { h } from "./dom.js";
import { t } from "./i18n.js";

const SUIT_ORDER = "DCHS";
const RANK_ORDER = "23456789TJQKA";

export const cardName = ([suit, rank]) =>
  t.pack.card(t.pack.suits[suit], t.pack.ranks[rank] ?? rankName(rank));

export const suitChip = (suit, text = t.pack.suits[suit], attributes = {}) =>
  h("span", { class: `chip suit-${SUITS[suit]}`, ...attributes }, icon(SUITS[suit]), text);

export const chip = (card) =>
  suitChip(card[0], rankName(card[1]), { role: "img", "aria-label": cardName(card) });

export const compareCards = (a, b) =>
  SUIT_ORDER.indexOf(a[0]) - SUIT_ORDER.indexOf(b[0]) ||
  RANK_ORDER.indexOf(a[1]) - RANK_ORDER.indexOf(b[1]);

export const packLook = { face: playingCard, cardName };
