// The usual pack, and the jokers that some tables add as the highest spades.

import { card, playingCard, text } from "../../js/art/cards.js";
import { shape } from "../../js/art/icons.js";
import { t } from "../../js/i18n.js";
import * as pack from "../../js/pack.js";

const JOKERS = { XL: { mark: "LJ", star: 22 }, XB: { mark: "BJ", star: 36 } };

export const isTrump = ([suit]) => suit === "S" || suit === "X";

export const cardName = (name) => t.spades.jokers[name] ?? pack.cardName(name);

export function face(name) {
  if (!(name in JOKERS)) return playingCard(name);
  const { mark, star } = JOKERS[name];
  return card(
    "suit-spades",
    text(mark, 17, 22, "rank"),
    shape("spades", 5.5, 26, 15),
    shape("star", 37 - star / 2, 60 - star / 2, star, { class: "crown" }),
  );
}

export const chip = (name) =>
  name in JOKERS
    ? pack.suitChip("S", JOKERS[name].mark, { role: "img", "aria-label": cardName(name) })
    : pack.chip(name);

/** Orders the cards under a choice of `trumps`. */
export function cardOrder(trumps) {
  const highest = [...(trumps === "TRUMPS_JOKERS_DEUCE" ? ["S2"] : []), "XL", "XB"];
  return (a, b) => highest.indexOf(a) - highest.indexOf(b) || pack.compareCards(a, b);
}
