// The lobby's settings. A house rule that cannot apply is neither shown nor sent.

import { h } from "../../js/dom.js";
import { checkboxes, numberField, segments } from "../../js/fields.js";
import { t } from "../../js/i18n.js";
import { roundsField } from "../../js/tricks.js";

/** The server leaves these out of its default rules. */
const USUAL = {
  partners: true,
  trumps: "TRUMPS_STANDARD",
  nilValue: 100,
  blindNil: false,
  nilPass: 0,
  minimumContract: 0,
  tenForTwoHundred: false,
  bagLimit: 10,
  bagPenalty: 100,
};

let unfolded;

export const defaults = (rules) => ({ players: 4, ...USUAL, ...rules });

export const hasPartners = ({ players, partners }) => players === 4 && partners;

export function rules(setup) {
  const { level, partners, trumps, nilPass, minimumContract, ...always } = setup;
  const ofFour = setup.players === 4 && { partners, trumps };
  const ofPartners = hasPartners(setup) && { nilPass, minimumContract };
  return { spades: { ...always, ...ofFour, ...ofPartners } };
}

function houseRules(setup, redraw) {
  const words = t.spades.house;
  const number = (key, most) => numberField(words[key], setup, key, 0, most);
  const { partners, blindNil, tenForTwoHundred } = words;
  const passes = [0, 1, 2].map((count) => [count, count]);
  return [
    setup.players === 4 && [
      h("div", { class: "wide", on: { change: redraw } }, checkboxes({ partners }, setup)),
      segments(t.trumps, setup, "trumps", Object.entries(words.trumps)),
    ],
    number("nilValue", 1000),
    hasPartners(setup) && [
      segments(words.nilPass, setup, "nilPass", passes),
      number("minimumContract", 13),
    ],
    number("bagLimit", 100),
    number("bagPenalty", 1000),
    checkboxes({ blindNil, tenForTwoHundred }, setup),
  ];
}

export function fields(setup, redraw) {
  // Rules kept from an earlier match must not apply unseen.
  const changed = Object.entries(USUAL).some(([key, value]) => setup[key] !== value);
  const toggle = ({ target }) => (unfolded = target.open);
  return [
    numberField(t.targetScore, setup, "targetScore", 1, 5000),
    numberField(t.spades.floorScore, setup, "floorScore", -5000, -1),
    roundsField(setup),
    checkboxes(t.spades.switches, setup),
    h(
      "details",
      { class: "wide house-rules", open: unfolded ?? changed, on: { toggle } },
      h("summary", { "data-key": "house-rules" }, t.spades.house.title),
      h("div", { class: "fields" }, houseRules(setup, redraw)),
    ),
  ];
}
