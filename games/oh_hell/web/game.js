import { playingCard } from "../../js/art/cards.js";
import { range } from "../../js/dom.js";
import { finalScore } from "../../js/felt.js";
import { checkboxes, numberField, segments } from "../../js/fields.js";
import { percent, seatName, t } from "../../js/i18n.js";
import { cardName, chip, compareCards, packLook, suitChip } from "../../js/pack.js";
import {
  bidFacts,
  narrateCard,
  narrateDeal,
  narrateScores,
  outOf,
  stat,
  trickGame,
  trumpsStat,
  why,
} from "../../js/tricks.js";

/** These two only label things: the largest number in a field, and the scale of a value. */
const CARDS_TO_DEAL = 52;
const BID_BONUS = 10;

const up = (most) => range(most, 1);
const down = (most) => up(most).reverse();
const SCHEDULES = { down, up, both: (most) => [...down(most), ...up(most).slice(1)] };

const rulesOf = (view) => view.observation.ohHell.rules;

const totalBid = ({ seats }) => seats.reduce((sum, { bid = 0 }) => sum + bid, 0);

function scoreboard({ view, lingering }) {
  const details = view.ohHell;
  const { rules, turnedUp } = view.observation.ohHell;
  const done = details.tricks?.length ?? 0;
  const current = lingering || view.phase !== "play" ? done : done + 1;
  return [
    turnedUp
      ? trumpsStat(suitChip(details.trumps), [t.turnedUp, " ", chip(turnedUp)])
      : trumpsStat(t.oh_hell.noTrumps),
    stat(t.oh_hell.bids, totalBid(details), t.oh_hell.bidsFor(details.handSize)),
    stat(t.oh_hell.trick, outOf(current, details.handSize)),
    rules.schedule && stat(t.sheet.round, outOf(view.round + 1, rules.schedule.length)),
  ];
}

function look(view) {
  const details = view.ohHell;
  const plate = (seat) => {
    const { bid, tricks = 0 } = details.seats[seat];
    return [
      bidFacts(details.seats[seat], t.bids.bid, tricks === bid && " ✓"),
      (view.over || view.round > 0) && finalScore(view, seat, view.scores[seat]),
    ];
  };
  const note = ({ ohHell }, seat) =>
    t.oh_hell.result(ohHell.seats[seat].bid, ohHell.seats[seat].tricks ?? 0);
  const isTrump = ([suit]) => suit === details.trumps;
  return { ...packLook, details, observation: view.observation.ohHell, isTrump, plate, note };
}

function choices(scene) {
  const details = scene.view.ohHell;
  const bids = scene.choices("bid", (bid) => bid);
  const even = details.handSize - totalBid(details);
  const hooked = bids && even >= 0 && !scene.allows(`bid:${even}`);
  return [bids, why(hooked && t.oh_hell.hooked(even, details.handSize))];
}

function narrate(event) {
  const { kind, subject, view } = event;
  const details = view.ohHell;
  if (kind === "deal") {
    const suit = t.pack.suits[details.trumps];
    const trumps = suit ? t.oh_hell.trumpsAre(suit) : t.oh_hell.trumpless;
    return [t.sentences([narrateDeal(view, view.observation.ohHell.dealer), trumps])];
  }
  if (kind === "bid") return [t.bids.made(seatName(event.seat), subject)];
  return [...narrateCard(event, details, cardName), ...narrateScores(view, details)];
}

function fields(setup) {
  const words = t.oh_hell;
  const most = Math.floor(CARDS_TO_DEAL / setup.players);
  if (setup.tricks > most) setup.tricks = most;
  return [
    numberField(words.tricks(most), setup, "tricks", 1, most),
    segments(words.schedule, setup, "schedule", Object.entries(words.schedules)),
    segments(words.scoring, setup, "scoring", Object.entries(words.scorings)),
    checkboxes(words.switches, setup),
  ];
}

export default {
  showcase: () => ["C7", "DT", "SA", "HQ", "SK"].map(playingCard),
  defaults: ({ players, tricks, hook = true, noTrumps = false, scoring = "SCORING_TRICKS" }) => ({
    players,
    tricks,
    schedule: "single",
    hook,
    noTrumps,
    scoring,
  }),
  fields,
  rules({ players, tricks, schedule, hook, noTrumps, scoring }) {
    const hands = schedule in SCHEDULES ? { schedule: SCHEDULES[schedule](tricks) } : { tricks };
    return { ohHell: { players, ...hands, hook, noTrumps, scoring } };
  },
  ...trickGame(look, scoreboard),
  choices,
  prompt: ({ phase }) => (phase === "bid" ? t.bids.ask : t.playACard),
  narrate,
  moveName(move) {
    const [kind, subject] = move.split(":");
    return kind === "bid" ? t.bids.bid(subject) : cardName(subject);
  },
  chip,
  compareCards,
  valueName: (view) => (rulesOf(view).schedule ? t.winningChance : t.oh_hell.value),
  formatValue(value, view) {
    const { schedule, tricks } = rulesOf(view);
    return schedule ? percent(value) : (value * (tricks + BID_BONUS)).toFixed(1);
  },
};
