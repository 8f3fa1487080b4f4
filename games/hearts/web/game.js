import { playingCard } from "../../js/art/cards.js";
import { h } from "../../js/dom.js";
import { checkboxes, numberField, segments } from "../../js/fields.js";
import { listed, seatName, t } from "../../js/i18n.js";
import { cardName, chip, compareCards, packLook } from "../../js/pack.js";
import {
  afterPassing,
  narrateCard,
  narrateScores,
  roundsField,
  scoreStat,
  targetStat,
  trickGame,
  why,
} from "../../js/tricks.js";

const scoreboard = ({ view }) => [
  view.scores.map((_, seat) => scoreStat(view, seat)),
  targetStat(view.observation.hearts.rules.targetScore, t.hearts.endsAt),
];

function look(view) {
  const details = view.hearts;
  const observation = view.observation.hearts;
  const plate = (seat) => {
    const { points = 0, taken = [] } = details.seats[seat];
    const honours = taken.filter(([suit]) => suit !== "H");
    return [
      h("span", { class: points !== 0 && "call" }, t.hearts.took(points)),
      honours.length > 0 && h("span", {}, honours.map(chip)),
    ];
  };
  const isNew = (card) => !details.tricks && observation.received?.includes(card);
  return {
    ...packLook,
    details,
    observation,
    plate,
    verb: view.phase === "pass" ? "pass" : "play",
    mark: (card) => isNew(card) && ["star", t.hearts.justReceived],
    note: ({ hearts }, seat) => hearts.result.moon === seat && t.hearts.moonMark,
  };
}

/** Names the rule that bars a card, where it is not the duty to follow suit. */
function bar(scene) {
  const { phase, hearts, observation, legalMoves } = scene.view;
  const { hand = [] } = observation.hearts;
  if (phase !== "play" || !hand.some((card) => scene.allows(`play:${card}`))) return undefined;
  if (legalMoves.length === hand.length) return undefined;
  const opener = legalMoves[0].split(":")[1];
  const [led] = hearts.trick.cards?.[0] ?? [];
  if (!led) return hearts.tricks ? t.hearts.bars.unbroken : t.hearts.bars.opening(cardName(opener));
  return !hand.some(([suit]) => suit === led) && t.hearts.bars.firstTrick;
}

function narrate(event, viewBefore) {
  const { kind, subject, view } = event;
  const words = t.hearts;
  const details = view.hearts;
  if (kind === "deal") return [words.dealt(view.round + 1, words.directions[details.direction])];
  if (viewBefore.phase === "pass") {
    const { received } = view.observation.hearts;
    return [
      event.seat === view.seat && words.passed(cardName(subject), seatName(details.passesTo)),
      received && words.received(listed(received.map(cardName)), seatName(details.receivesFrom)),
    ];
  }
  if (kind === "moon") {
    return [words.chose[subject](seatName(event.seat)), ...narrateScores(view, details)];
  }
  const moon = view.phase === "moon" ? view.toMove[0] : details.result?.moon;
  return [
    ...narrateCard(event, details, cardName),
    details.heartsBroken && !viewBefore.hearts.heartsBroken && words.broken,
    moon !== undefined && words.moon(seatName(moon)),
    ...narrateScores(view, details),
  ];
}

function prompt({ phase, hearts }) {
  if (phase === "pass") return t.hearts.askPass(hearts.cardsToPass);
  return phase === "moon" ? t.hearts.askMoon : t.playACard;
}

export default {
  showcase: () => ["H4", "HT", "SQ", "HK", "HA"].map(playingCard),
  defaults: (rules) => ({ players: 4, moon: "MOON_ADD", ...rules }),
  fields: (setup) => [
    numberField(t.targetScore, setup, "targetScore", 1, 1000),
    roundsField(setup),
    segments(t.hearts.moonScores, setup, "moon", Object.entries(t.hearts.moons)),
    checkboxes(t.hearts.switches, setup),
  ],
  rules: ({ level, ...hearts }) => ({ hearts }),
  ...trickGame(look, scoreboard),
  choices: (scene) =>
    scene.choices("moon", (way) => t.hearts.ways[way], ["add", "subtract"]) || why(bar(scene)),
  picks: ({ phase, hearts, observation }) =>
    phase === "pass" && {
      count: hearts.cardsToPass,
      label: t.hearts.passTo(seatName(hearts.passesTo)),
      after: (moves) => afterPassing(observation, moves),
    },
  prompt,
  narrate,
  moveName(move) {
    const [kind, subject] = move.split(":");
    return kind === "moon" ? t.hearts.ways[subject] : cardName(subject);
  },
  chip,
  compareCards,
};
