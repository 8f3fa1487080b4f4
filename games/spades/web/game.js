import { playingCard } from "../../js/art/cards.js";
import { sideName } from "../../js/board.js";
import { checkboxes, numberField } from "../../js/fields.js";
import { seatName, signed, t } from "../../js/i18n.js";
import { cardName, chip, compareCards, packLook } from "../../js/pack.js";
import {
  bidFacts,
  narrateCard,
  narrateDeal,
  narrateScores,
  partnerFact,
  roundsField,
  scoreStat,
  targetStat,
  trickGame,
  why,
} from "../../js/tricks.js";

const TRICKS = 13;

const bidName = (bid) => (Number(bid) ? t.bids.bid(bid) : t.spades.nil);

function scoreboard({ view }) {
  const scores = view.spades.sides.map(({ contract = 0, tricks = 0, bags = 0 }, side) =>
    scoreStat(view, side, t.spades.standing(tricks, contract, bags)),
  );
  return [scores, targetStat(view.observation.spades.rules.targetScore)];
}

/** Where a side's points came from, in a finished round. */
function note({ spades }, side) {
  const points = spades.result.sides[side];
  const parts = Object.entries(t.spades.points).filter(([kind]) => points[kind]);
  return parts.map(([kind, name]) => `${name} ${signed(points[kind])}`).join(" · ");
}

function look(view) {
  const details = view.spades;
  const plate = (seat) => [partnerFact(view, seat), bidFacts(details.seats[seat], bidName)];
  const isTrump = ([suit]) => suit === "S";
  return { ...packLook, details, observation: view.observation.spades, isTrump, plate, note };
}

function choices(scene) {
  const { spades, observation } = scene.view;
  const bids = scene.choices("bid", (bid) => (Number(bid) ? bid : t.spades.nil));
  if (bids) return [bids, why(!scene.allows(`bid:${TRICKS}`) && t.spades.capped)];
  const allowed = (observation.spades.hand ?? []).map((card) => scene.allows(`play:${card}`));
  const barred = allowed.includes(true) && allowed.includes(false);
  return why(barred && !spades.trick.cards && t.spades.unbroken);
}

function narrate(event, viewBefore) {
  const { kind, subject, view } = event;
  const details = view.spades;
  const who = seatName(event.seat);
  if (kind === "deal") return [narrateDeal(view, view.observation.spades.dealer)];
  if (kind === "bid") return [Number(subject) ? t.bids.made(who, subject) : t.spades.bidNil(who)];
  const account = (_, side) => note(view, side) && `${sideName(view, side)}: ${note(view, side)}`;
  return [
    ...narrateCard(event, details, cardName),
    details.spadesBroken && !viewBefore.spades.spadesBroken && t.spades.broken,
    ...(details.result?.sides.map(account) ?? []),
    ...narrateScores(view, details),
  ];
}

export default {
  showcase: () => ["S9", "SJ", "SQ", "SK", "SA"].map(playingCard),
  defaults: (rules) => ({ players: 4, ...rules }),
  fields: (setup) => [
    numberField(t.targetScore, setup, "targetScore", 1, 5000),
    numberField(t.spades.floorScore, setup, "floorScore", -5000, -1),
    roundsField(setup),
    checkboxes(t.spades.switches, setup),
  ],
  rules: ({ level, players, ...spades }) => ({ spades }),
  partner: () => 2,
  ...trickGame(look, scoreboard),
  choices,
  prompt: ({ phase }) => (phase === "bid" ? t.bids.ask : t.playACard),
  narrate,
  moveName(move) {
    const [kind, subject] = move.split(":");
    return kind === "bid" ? bidName(subject) : cardName(subject);
  },
  chip,
  compareCards,
};
