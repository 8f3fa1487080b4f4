import { sideName } from "../../js/board.js";
import { listed, seatName, signed, t } from "../../js/i18n.js";
import {
  afterPassing,
  bidFacts,
  narrateCard,
  narrateDeal,
  narrateScores,
  partnerFact,
  scoreStat,
  targetStat,
  trickGame,
  why,
} from "../../js/tricks.js";
import { cardName, cardOrder, chip, face, isTrump } from "./cards.js";
import { defaults, fields, hasPartners, rules } from "./options.js";

const TRICKS = 13;

const bidName = (bid) => (Number(bid) ? t.bids.bid(bid) : t.spades.nil);

const partnerOf = (seat) => seatName((seat + 2) % 4);

const lastParcel = ({ received = [], rules }) => received.slice(-rules.nilPass);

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
  const observation = view.observation.spades;
  const plate = (seat) => {
    const name = details.seats[seat].blind ? () => t.spades.blind.nil : bidName;
    return [partnerFact(view, seat), bidFacts(details.seats[seat], name)];
  };
  const isNew = (card) => !details.tricks && lastParcel(observation).includes(card);
  return {
    face,
    cardName,
    details,
    observation,
    isTrump,
    compareCards: cardOrder(observation.rules.trumps),
    plate,
    verb: view.phase === "pass" ? "pass" : "play",
    mark: (card) => isNew(card) && ["star", t.spades.justReceived],
    note,
  };
}

function choices(scene) {
  const { spades, observation } = scene.view;
  const { hand = [], rules } = observation.spades;
  const blind = scene.choices("blind", (answer) => t.spades.blind[answer], ["no", "nil"]);
  if (blind) return blind;
  const bids = scene.choices("bid", (bid) => (Number(bid) ? bid : t.spades.nil));
  if (bids) {
    const least = !scene.allows("bid:0") && t.spades.least(rules.minimumContract);
    return [bids, why(least || (!scene.allows(`bid:${TRICKS}`) && t.spades.capped))];
  }
  const allowed = hand.map((card) => scene.allows(`play:${card}`));
  const barred = allowed.includes(true) && allowed.includes(false);
  return why(barred && !spades.trick.cards && t.spades.unbroken);
}

function prompt({ phase, spades }) {
  if (phase === "pass") return t.spades.askPass(spades.cardsToPass);
  return { blind: t.spades.askBlind, bid: t.bids.ask }[phase] ?? t.playACard;
}

/** Another seat's parcel is told of once it is whole. */
function narratePass({ seat, subject, view }, viewBefore) {
  const [now, before] = [view, viewBefore].map(({ observation }) => observation.spades);
  if (seat === view.seat) return t.spades.passed(cardName(subject), partnerOf(seat));
  if (now.parcels === before.parcels) return undefined;
  return view.sides[seat] === view.sides[view.seat]
    ? t.spades.received(listed(lastParcel(now).map(cardName)), seatName(seat))
    : t.spades.passedUnseen(seatName(seat), now.rules.nilPass, partnerOf(seat));
}

function narrate(event, viewBefore) {
  const { kind, subject, view } = event;
  const details = view.spades;
  const who = seatName(event.seat);
  if (kind === "deal") return [narrateDeal(view, view.observation.spades.dealer)];
  if (kind === "blind") return [t.spades.answered[subject](who)];
  if (kind === "bid") return [Number(subject) ? t.bids.made(who, subject) : t.spades.bidNil(who)];
  if (viewBefore.phase === "pass") return [narratePass(event, viewBefore)];
  const account = (_, side) => note(view, side) && `${sideName(view, side)}: ${note(view, side)}`;
  return [
    ...narrateCard(event, details, cardName),
    details.spadesBroken && !viewBefore.spades.spadesBroken && t.spades.broken,
    ...(details.result?.sides.map(account) ?? []),
    ...narrateScores(view, details),
  ];
}

export default {
  showcase: () => ["S9", "SJ", "SQ", "SK", "SA"].map(face),
  defaults,
  fields,
  rules,
  partner: (setup) => (hasPartners(setup) ? 2 : undefined),
  ...trickGame(look, scoreboard),
  choices,
  picks: ({ phase, seat, spades, observation }) =>
    phase === "pass" && {
      count: spades.cardsToPass,
      label: t.spades.passTo(partnerOf(seat)),
      after: (moves) => afterPassing(observation, moves),
    },
  prompt,
  narrate,
  moveName(move) {
    const [kind, subject] = move.split(":");
    if (kind === "blind") return t.spades.blind[subject];
    return kind === "bid" ? bidName(subject) : cardName(subject);
  },
  chip,
  compareCards: cardOrder(),
};
