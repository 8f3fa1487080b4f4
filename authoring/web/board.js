// The general board: the seats with their piles, the common piles, and the person's hand.

import { cardBack } from "../../js/art/cards.js";
import { avatar } from "../../js/art/icons.js";
import { endsRound } from "../../js/board.js";
import { dialogLink } from "../../js/dialogs.js";
import { classes, h } from "../../js/dom.js";
import { fan, finalScore } from "../../js/felt.js";
import { cardRows } from "../../js/hand.js";
import { exactly, seatName, t } from "../../js/i18n.js";
import { fromMe, me } from "../../js/seats.js";
import { cardName, chip, compareCards, face, inPack } from "./cards.js";
import { taps } from "./choices.js";
import { announcements, headline, lastRounds, notes } from "./facts.js";
import { logOf, news } from "./log.js";
import { clearing, ending, isHand, isSeen, pilesOf, playersOf } from "./piles.js";
import { narrate } from "./story.js";

const MOST_SPREAD = 5;
const MOST_IN_A_HEAP = 2;
const MOST_CHIPS = 13;
const MOST_FACES_ON_A_PLATE = 5;
const MOST_WITH_EMPTY_ONES = 12;
const SIDE_COLOURS = 7;
const RECENT_LINES = 3;

export function board(scene) {
  const { view, history, lingering } = scene;
  const before = history.at(-2)?.view;
  const ended = !lingering && (view.over || endsRound({ view }));
  const { piles, log } = lingering
    ? clearing(view, before)
    : ended
      ? ending(view, before)
      : { piles: pilesOf(view), log: logOf(view) };
  // The scores and the notes change once the cards have been seen.
  const facts = lingering ? before : view;
  const hands = piles.filter(isHand);
  const draw = cardDrawer(scene, hands);
  const ownedBy = (seat) => piles.filter((pile) => pile.owner === seat && !hands.includes(pile));
  const drawOwned = (seat) =>
    ownedBy(seat).map((pile) => ownedPile(pile, draw, ended || lingering));
  const plates = fromMe(view.sides.map((_, seat) => plate(scene, seat, facts, drawOwned(seat))));
  const common = ownedBy(undefined).filter(
    ({ size }, _, all) => size || all.length <= MOST_WITH_EMPTY_ONES,
  );
  const isMinor = (pile) => pile.earlier || !(pile.size || isSeen(pile));
  const row = (drawn) => drawn.length > 0 && h("div", { class: "common" }, drawn);
  return [
    h(
      "div",
      { class: "baize" },
      headline(facts),
      h("div", { class: "plates rivals" }, plates.slice(1)),
      row(common.filter((pile) => !isMinor(pile)).map((pile) => commonPile(pile, draw, log, view))),
      row(common.filter(isMinor).map((pile) => smallPile(pile, draw))),
      announcements(facts),
      h("div", { class: "plates" }, plates[0]),
    ),
    !ended && recent(history),
    hands.filter(({ size }) => size).map((pile) => hand(pile, draw, hands.length > 1)),
    ended && lastRounds(view),
  ];
}

/** Draws cards that the person sees. One that is in the hand is tapped there, and nowhere else. */
function cardDrawer(scene, hands) {
  const { moves } = taps(scene.view);
  const arrivals = news(scene.view, scene.history.at(-2)?.view).flatMap(({ moved }) => moved ?? []);
  const drawn = [];
  const moveOf = (card, pile) => {
    const elsewhere = !hands.includes(pile) && hands.some(({ cards }) => cards.includes(card));
    return !elsewhere && scene.allows(moves.get(card)) ? moves.get(card) : undefined;
  };
  const offers = (pile) => isSeen(pile) && pile.cards.some((card) => moveOf(card, pile));
  const cards = (pile, shown, note) => {
    const choosing = offers(pile);
    return shown.map((card, place) => {
      drawn.push(card);
      const move = moveOf(card, pile);
      const source = arrivals.findLast((moved) => moved.cards?.includes(card))?.pile;
      const attributes = {
        class: classes("held", choosing && !move && "barred"),
        label: cardName(card),
        "data-piece": `card-${card}-${drawn.filter((other) => other === card).length}`,
        "data-from": source && `pile-${source}`,
      };
      return scene.piece(move, attributes, face(card), note?.(place));
    });
  };
  return { offers, cards };
}

const group = (pile, name, ...parts) =>
  h(
    "div",
    { class: name, role: "group", "aria-label": pile.label, "data-piece": `pile-${pile.name}` },
    parts,
  );

const caption = (pile, count = pile.size) =>
  h("span", { class: "caption" }, h("span", {}, pile.label), h("b", {}, count));

const listLink = (pile, title, cards) =>
  dialogLink(title, `list-${pile.name}`, () => h("p", { class: "chips" }, cards.map(chip)));

/** The cards as chips, or if they are many a link to them. */
function chips(pile, cards, title) {
  if (cards.length > MOST_CHIPS) return listLink(pile, title(cards.length), cards);
  return (
    cards.length > 0 && h("span", { class: "chips", title: title(cards.length) }, cards.map(chip))
  );
}

const wasShown = ({ name }, log) => log.some(({ shown }) => shown?.pile === name && shown.cards);

function commonPile(pile, draw, log, view) {
  const { cards, size } = pile;
  if (draw.offers(pile)) return spreadPile(pile, draw);
  const heaped = size > (isSeen(pile) ? Math.max(MOST_SPREAD, view.sides.length) : 1);
  const top = heaped ? cards.slice(-MOST_IN_A_HEAP) : cards;
  const players = heaped || !isSeen(pile) ? [] : playersOf(pile, log, view);
  const player = (place) =>
    players[place] !== undefined && h("span", { class: "tag" }, seatName(players[place]));
  if (size && size === pile.known.length && size <= MOST_SPREAD && wasShown(pile, log))
    return faceUp(pile, pile.known, draw);
  let picture = h("div", { class: "spot" });
  if (size && isSeen(pile)) picture = draw.cards(pile, top, player);
  else if (size)
    picture = h("div", { class: "held", role: "img", "aria-label": t.own.faceDown }, cardBack());
  return group(
    pile,
    "own-pile",
    h("div", { class: classes("spread", heaped && "heap") }, picture),
    caption(pile),
    isSeen(pile)
      ? top.length < size && listLink(pile, t.own.all(size), cards)
      : chips(pile, pile.known, t.own.known),
  );
}

/** A pile with a card to tap lies open in full. */
const spreadPile = (pile, draw) =>
  group(
    pile,
    "own-pile open",
    h("div", { class: "spread" }, draw.cards(pile, pile.cards)),
    caption(pile),
  );

function smallPile(pile, draw) {
  if (draw.offers(pile)) return spreadPile(pile, draw);
  const seen = isSeen(pile);
  return group(
    pile,
    "small-pile",
    !seen && pile.size > 0 && fan(pile.size),
    // "books 24" would pass for 24 books.
    caption(pile, seen ? t.own.cards(pile.size) : pile.size),
    seen ? chips(pile, pile.cards, t.own.all) : chips(pile, pile.known, t.own.known),
  );
}

/** A few cards of a seat's are drawn in full, and so is a whole hand that is on show. */
function ownedPile(pile, draw, paused) {
  const cards = isSeen(pile) ? pile.cards : pile.known;
  const isOnShow = paused && pile.seenBy.length === 1 && cards.length === pile.size;
  const fits = cards.length <= (isOnShow ? MOST_CHIPS : MOST_FACES_ON_A_PLATE);
  return cards.length && fits && !draw.offers(pile)
    ? faceUp(pile, cards, draw)
    : smallPile(pile, draw);
}

function faceUp(pile, cards, draw) {
  const hidden = pile.size - cards.length;
  const inOrder = isSeen(pile) ? cards : cards.toSorted(compareCards);
  return group(
    pile,
    "small-pile face-up",
    hidden > 0 && fan(hidden),
    caption(pile, t.own.cards(pile.size)),
    h("div", { class: "spread" }, draw.cards(pile, inOrder)),
  );
}

function plate({ view, lingering }, seat, facts, piles) {
  const side = view.sides[seat];
  const score = facts.own.scores?.[side];
  const active = !lingering && view.toMove.includes(seat);
  return h(
    "div",
    { class: classes("plate", active && "active"), role: "group", "aria-label": seatName(seat) },
    h(
      "div",
      { class: "who" },
      h("span", { class: `avatar side-${side % SIDE_COLOURS}` }, avatar(seat)),
      h("b", {}, seatName(seat)),
    ),
    h(
      "div",
      { class: "facts" },
      seat !== me && side === view.sides[me] && h("span", {}, t.partner),
      score !== undefined && finalScore(facts, seat, exactly(score)),
      notes(facts, seat),
      // An author's texts may know the seats by a bare number.
      h("span", { class: "number" }, t.own.seat(seat)),
    ),
    piles,
  );
}

function hand(pile, draw, named) {
  // The order of other cards may matter to the rules, in ways that the page cannot know.
  const cards = pile.cards.every(inPack) ? pile.cards.toSorted(compareCards) : pile.cards;
  const rows = cardRows(named ? pile.label : t.yourHand, draw.cards(pile, cards));
  return h(
    "div",
    { class: "own-hand", "data-piece": `pile-${pile.name}` },
    named && caption(pile),
    rows,
  );
}

/** On a phone the log is out of sight, and it is all that tells what the others did. */
export function recent(history) {
  const lines = history
    .slice(-RECENT_LINES - 1)
    .flatMap((event) => narrate(event, history[event.sequence - 2]?.view).filter(Boolean));
  const items = lines.slice(-RECENT_LINES).map((line) => h("li", {}, line));
  return h("ol", { class: "recent", "aria-hidden": "true" }, items.reverse());
}
