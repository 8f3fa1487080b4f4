import { playingCard } from "../../js/art/cards.js";
import { icon } from "../../js/art/icons.js";
import { h } from "../../js/dom.js";
import { endsTrick, felt, feltLinks, narrateCard, stat, trumpsStat } from "../../js/felt.js";
import { numberField } from "../../js/fields.js";
import { seatName, t } from "../../js/i18n.js";
import { cardName, chip, compareCards, suitChip } from "../../js/pack.js";

/** These two only label things: the largest number in a field, and the scale of a value. */
const CARDS_TO_DEAL = 51;
const BID_BONUS = 10;

const totalBid = ({ seats }) => seats.reduce((sum, { bid = 0 }) => sum + bid, 0);

function scoreboard({ view, lingering }) {
  const details = view.ohHell;
  const { rules, turnedUp } = view.observation.ohHell;
  const done = details.tricks?.length ?? 0;
  const current = lingering || view.phase !== "play" ? done : done + 1;
  const outOf = (count) => [count, h("small", {}, `/${rules.tricks}`)];
  return h(
    "div",
    { class: "scoreboard" },
    trumpsStat(suitChip(details.trumps)),
    stat(t.turnedUp, chip(turnedUp)),
    stat(t.oh_hell.bids, outOf(totalBid(details))),
    stat(t.oh_hell.trick, outOf(current)),
  );
}

function look(view) {
  const details = view.ohHell;
  const plate = (seat) => {
    const { bid, tricks = 0 } = details.seats[seat];
    if (bid === undefined) return h("span", {}, t.oh_hell.noBid);
    return [
      h("span", { class: "call" }, t.oh_hell.bid(bid)),
      h("span", {}, t.oh_hell.took(tricks), tricks === bid && " ✓"),
      view.over &&
        h(
          "b",
          { class: "final" },
          view.winners.includes(seat) && icon("star"),
          t.points(view.scores[seat]),
        ),
    ];
  };
  const isTrump = ([suit]) => suit === details.trumps;
  const observation = view.observation.ohHell;
  return { details, observation, face: playingCard, cardName, isTrump, plate };
}

function choices(scene) {
  const { ohHell, observation } = scene.view;
  const bids = scene.choices("bid", (bid) => bid);
  const { tricks } = observation.ohHell.rules;
  const even = tricks - totalBid(ohHell);
  const hooked = bids && even >= 0 && !scene.allows(`bid:${even}`);
  return [bids, hooked && h("p", { class: "why" }, t.oh_hell.hooked(even, tricks))];
}

function narrate(event) {
  const { kind, subject, view } = event;
  if (kind === "deal") {
    return [
      t.oh_hell.dealt(seatName(view.observation.ohHell.dealer), t.pack.suits[view.ohHell.trumps]),
    ];
  }
  if (kind === "bid") return [t.oh_hell.bidMade(seatName(event.seat), subject)];
  const scores = view.scores.map((score, seat) => `${seatName(seat)} ${score}`).join(", ");
  return [...narrateCard(event, view.ohHell, cardName), view.over && t.finalScore(scores)];
}

export default {
  showcase: () => ["C7", "DT", "SA", "HQ", "SK"].map(playingCard),
  defaults: ({ players, tricks }) => ({ players, tricks }),
  fields(setup) {
    const most = Math.floor(CARDS_TO_DEAL / setup.players);
    if (setup.tricks > most) setup.tricks = most;
    return numberField(t.oh_hell.tricks(most), setup, "tricks", 1, most);
  },
  rules: ({ players, tricks }) => ({ ohHell: { players, tricks } }),
  board: (scene) => [scoreboard(scene), felt(scene, look(scene.view))],
  links: (scene) => feltLinks(scene, look(scene.view)),
  choices,
  prompt: ({ phase }) => (phase === "bid" ? t.oh_hell.askBid : t.playACard),
  narrate,
  lingers: (event) => endsTrick(event, event.view.ohHell),
  moveName(move) {
    const [kind, subject] = move.split(":");
    return kind === "bid" ? t.oh_hell.bid(subject) : cardName(subject);
  },
  chip,
  compareCards,
  formatValue: (value, view) =>
    (value * (view.observation.ohHell.rules.tricks + BID_BONUS)).toFixed(1),
};
