import { playingCard, rankName, SUITS } from "../../js/art/cards.js";
import { icon } from "../../js/art/icons.js";
import { h } from "../../js/dom.js";
import { numberField } from "../../js/fields.js";
import { seatName, t } from "../../js/i18n.js";
import { endsTrick, felt, narrateCard, stat } from "../../js/felt.js";

const SUIT_ORDER = "CDSH";
const RANK_ORDER = "23456789TJQKA";
/** These two only label things: the largest number in a field, and the scale of a value. */
const CARDS_TO_DEAL = 51;
const BID_BONUS = 10;

const cardName = ([suit, rank]) =>
  t.oh_hell.card(t.oh_hell.suits[suit], t.oh_hell.ranks[rank] ?? rankName(rank));

const suitChip = (suit, text, attributes) =>
  h("span", { class: `chip suit-${SUITS[suit]}`, ...attributes }, icon(SUITS[suit]), text);

const chip = (card) =>
  suitChip(card[0], rankName(card[1]), { role: "img", "aria-label": cardName(card) });

function board(scene) {
  const { view } = scene;
  const details = view.ohHell;
  const observation = view.observation.ohHell;
  const total = observation.rules.tricks;
  const bids = details.seats.reduce((sum, { bid = 0 }) => sum + bid, 0);
  const done = details.tricks?.length ?? 0;
  const current = scene.lingering || view.over || view.phase === "bid" ? done : done + 1;
  const outOf = (count) => [count, h("small", {}, `/${total}`)];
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
  return [
    h(
      "div",
      { class: "scoreboard" },
      stat(t.trumps, suitChip(details.trumps, t.oh_hell.suits[details.trumps])),
      stat(t.turnedUp, chip(observation.turnedUp)),
      stat(t.oh_hell.bids, outOf(bids)),
      stat(t.oh_hell.trick, outOf(current)),
    ),
    felt(scene, {
      details,
      observation,
      face: playingCard,
      cardName,
      isTrump: ([suit]) => suit === details.trumps,
      plate,
    }),
  ];
}

function narrate(event) {
  const { kind, subject, view } = event;
  if (kind === "deal") {
    return [
      t.oh_hell.dealt(
        seatName(view.observation.ohHell.dealer),
        t.oh_hell.suits[view.ohHell.trumps],
      ),
    ];
  }
  if (kind === "bid") return [t.oh_hell.bidMade(seatName(event.seat), subject)];
  const scores = view.scores.map((score, seat) => `${seatName(seat)} ${score}`).join(", ");
  return [...narrateCard(event, view.ohHell, cardName), view.over && t.finalScore(scores)];
}

export default {
  id: "oh_hell",
  showcase: () => ["C7", "DT", "SA", "HQ", "SK"].map(playingCard),
  defaults: ({ players, tricks }) => ({ players, tricks }),
  fields(setup) {
    const most = Math.floor(CARDS_TO_DEAL / setup.players);
    if (setup.tricks > most) setup.tricks = most;
    return numberField(t.oh_hell.tricks(most), setup, "tricks", 1, most);
  },
  rules: ({ players, tricks }) => ({ ohHell: { players, tricks } }),
  board,
  choices: (scene) => scene.choices("bid", (bid) => bid),
  prompt: ({ phase }) => (phase === "bid" ? t.oh_hell.askBid : t.playACard),
  narrate,
  lingers: (event) => endsTrick(event, event.view.ohHell),
  moveName(move) {
    const [kind, subject] = move.split(":");
    return kind === "bid" ? t.oh_hell.bid(subject) : cardName(subject);
  },
  chip,
  compareCards: (a, b) =>
    SUIT_ORDER.indexOf(a[0]) - SUIT_ORDER.indexOf(b[0]) ||
    RANK_ORDER.indexOf(a[1]) - RANK_ORDER.indexOf(b[1]),
  formatValue: (value, view) =>
    (value * (view.observation.ohHell.rules.tricks + BID_BONUS)).toFixed(1),
};
