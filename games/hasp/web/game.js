import { call, report } from "../../js/api.js";
import { icon } from "../../js/art/icons.js";
import { bySide, sideName } from "../../js/board.js";
import { h } from "../../js/dom.js";
import { numberField, numberInput, segments } from "../../js/fields.js";
import { listed, seatName, t } from "../../js/i18n.js";
import {
  narrateCard,
  narrateDeal,
  partnerFact,
  scoreStat,
  stat,
  targetStat,
  trickGame,
  trumpsStat,
} from "../../js/tricks.js";
import { haspCard, LANDS } from "./art.js";

const SUIT_ORDER = Object.keys(LANDS);
const PREDICTIONS = ["pass", "minor", "great", "all", "none"];
/** Describing any position tells the default value of every card. */
const ANY_POSITION = { hasp: { seat: 0, dealer: 3, hand: ["Y1", "Y2", "Y3"] } };

const cardName = (card) => t.hasp.card(t.hasp.suits[card[0]], card.slice(1));

const compareCards = (a, b) =>
  SUIT_ORDER.indexOf(a[0]) - SUIT_ORDER.indexOf(b[0]) || a.slice(1) - b.slice(1);

const suitChip = (suit, text, attributes) =>
  h("span", { class: `chip suit-${LANDS[suit]}`, ...attributes }, icon(LANDS[suit]), text);

const chip = (card) =>
  suitChip(card[0], card.slice(1), { role: "img", "aria-label": cardName(card) });

const trumpsName = (trumps) => t.hasp.suits[trumps] ?? t.hasp.villageOnly;

const trumpsChip = (trumps) => suitChip(trumps === "none" ? "V" : trumps, trumpsName(trumps));

function scoreboard({ view }) {
  const { trumps, pot, points } = view.hasp;
  const { rules, turnedUp } = view.observation.hasp;
  return [
    points.map((taken, side) => scoreStat(view, side, t.hasp.cardPoints(taken))),
    targetStat(rules.targetScore),
    trumpsStat(trumps ? trumpsChip(trumps) : "?", turnedUp && [t.turnedUp, " ", chip(turnedUp)]),
    stat(t.hasp.pot, h("span", { class: "pot" }, pot)),
  ];
}

function look(view) {
  const details = view.hasp;
  const plate = (seat) => {
    const { prediction, shown = [], tricks = 0 } = details.seats[seat];
    return [
      partnerFact(view, seat),
      h("span", {}, t.tricksTaken(tricks)),
      prediction &&
        h(
          "span",
          { class: prediction === "pass" ? "call passed" : "call" },
          t.hasp.predictions[prediction],
        ),
      shown.length > 0 && h("span", {}, shown.map(chip)),
    ];
  };
  return {
    details,
    observation: view.observation.hasp,
    face: (card) => haspCard(card, details.cardValues[card]),
    cardName: (card) => t.hasp.worth(cardName(card), details.cardValues[card]),
    isTrump: ([suit]) => suit === "V" || suit === details.trumps,
    plate,
    note,
  };
}

/** The seat that promised all the tricks or none, or -1. */
const promiser = ({ seats }) =>
  seats.findIndex(({ prediction }) => prediction === "all" || prediction === "none");

/** What decided a finished round for a side. After a promise, card points do not count. */
function note({ hasp, sides }, side) {
  const seat = promiser(hasp);
  if (seat < 0) return t.hasp.cardPoints(hasp.points[side]);
  return sides[seat] === side && t.hasp.promises[hasp.result.reason];
}

function roundResult(view) {
  const { reason, gains = [] } = view.hasp.result;
  const scorers = gains.flatMap((gain, side) => (gain ? [sideName(view, side)] : []));
  const outcome = scorers.length
    ? t.hasp.scored(listed(scorers), Math.max(...gains))
    : t.hasp.nobody;
  const seat = promiser(view.hasp);
  const facts =
    seat < 0
      ? [bySide(view, view.hasp.points)]
      : [seatName(seat), t.hasp.predictions[view.hasp.seats[seat].prediction]];
  return t.sentences([t.hasp.reasons[reason](...facts), outcome]);
}

function narrate(event) {
  const { kind, subject, view } = event;
  const who = seatName(event.seat);
  if (kind === "deal") return [narrateDeal(view, view.observation.hasp.dealer)];
  if (kind === "trump") return [t.hasp.named(who, trumpsName(subject))];
  if (kind === "predict") {
    return [
      subject === "pass"
        ? t.hasp.passed(who)
        : t.hasp.called(who, t.hasp.predictions[subject], view.hasp.pot),
    ];
  }
  return [...narrateCard(event, view.hasp, cardName), view.hasp.result && roundResult(view)];
}

let defaultValues = null;
let valuesOpen = null;

function cardValueFields(setup, redraw) {
  // Values kept from an earlier match must not apply unseen.
  valuesOpen ??= Object.keys(setup.cardValues).length > 0;
  const toggle = async ({ target }) => {
    valuesOpen = target.open;
    if (!valuesOpen || defaultValues) return;
    try {
      defaultValues = (await call("BotService/Describe", { observation: ANY_POSITION })).hasp
        .cardValues;
      redraw();
    } catch (error) {
      report(error);
    }
  };
  const field = (card) =>
    h(
      "label",
      {},
      chip(card),
      numberInput(setup.cardValues, card, 0, 20, {
        required: false,
        placeholder: defaultValues[card],
      }),
    );
  return h(
    "details",
    { class: "wide", open: valuesOpen, on: { toggle } },
    h("summary", { "data-key": "values" }, t.hasp.cardValues),
    h("p", { class: "small" }, t.hasp.cardValuesNote),
    defaultValues &&
      h("div", { class: "card-values" }, Object.keys(defaultValues).sort(compareCards).map(field)),
  );
}

export default {
  showcase: () => ["Y6", "G3", "V10", "B5", "P4"].map((card) => haspCard(card)),
  defaults: ({ players, targetScore, tie }) => ({ players, targetScore, tie, cardValues: {} }),
  fields: (setup, redraw) => [
    numberField(t.targetScore, setup, "targetScore", 1, 100),
    setup.players === 4 && segments(t.hasp.tie, setup, "tie", Object.entries(t.hasp.ties)),
    cardValueFields(setup, redraw),
  ],
  rules: ({ players, targetScore, tie, cardValues }) => ({
    hasp: { players, targetScore, cardValues, ...(players === 4 && { tie }) },
  }),
  partner: ({ players }) => players === 4 && 2,
  ...trickGame(look, scoreboard),
  choices: (scene) => [
    scene.choices("trump", trumpsChip, [...SUIT_ORDER, "none"]),
    scene.choices(
      "predict",
      (name) => [t.hasp.predictions[name], h("small", {}, t.hasp.meanings[name])],
      PREDICTIONS,
    ),
  ],
  prompt: ({ phase }) => t.hasp.prompts[phase] ?? t.playACard,
  narrate,
  ending: roundResult,
  moveName(move) {
    const [kind, subject] = move.split(":");
    if (kind === "trump") return t.trumpsAre(trumpsName(subject));
    return kind === "predict" ? t.hasp.predictions[subject] : cardName(subject);
  },
  chip,
  compareCards,
};
