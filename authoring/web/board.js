// The general board: the seats with their piles, the common piles, and the person's hand.

import { cardBack } from "../../js/art/cards.js";
import { avatar } from "../../js/art/icons.js";
import { dialogLink } from "../../js/dialogs.js";
import { classes, h } from "../../js/dom.js";
import { fan, finalScore } from "../../js/felt.js";
import { cardRows } from "../../js/hand.js";
import { seatName, t } from "../../js/i18n.js";
import { cardName, chip, compareCards, face, inPack, withChips } from "./cards.js";
import { taps } from "./choices.js";
import { clearing, isHand, isSeen, logOf, news, pilesOf } from "./piles.js";
import { announcements, lastWords, playerOf } from "./recall.js";
import { formatScore, narrate } from "./story.js";

const MOST_SPREAD = 5;
const MOST_IN_A_HEAP = 2;
const MOST_CHIPS = 13;
const MOST_WITH_EMPTY_ONES = 12;
const SIDE_COLOURS = 7;
const RECENT_LINES = 3;

export function board(scene) {
  const { view, history, lingering } = scene;
  const { piles, log } = lingering
    ? clearing(view, history.at(-2).view)
    : { piles: pilesOf(view), log: logOf(view) };
  const hands = piles.filter(isHand);
  const draw = cardDrawer(scene, hands);
  const ownedBy = (seat) => piles.filter((pile) => pile.owner === seat && !hands.includes(pile));
  const said = lastWords(lingering ? history.at(-2).view : view);
  const plates = view.sides.map((_, seat) => plate(scene, seat, said[seat], ownedBy(seat), draw));
  const common = ownedBy(undefined).filter(
    ({ size }, _, all) => size || all.length <= MOST_WITH_EMPTY_ONES,
  );
  const isMinor = (pile) => pile.earlier || !(pile.size || isSeen(pile));
  const row = (drawn) => drawn.length > 0 && h("div", { class: "common" }, drawn);
  const announcement = ({ text, fresh }) => h("li", { class: fresh && "fresh" }, withChips(text));
  return [
    h(
      "div",
      { class: "baize" },
      h("div", { class: "plates" }, plates.slice(1)),
      row(common.filter((pile) => !isMinor(pile)).map((pile) => commonPile(pile, draw, log, view))),
      row(common.filter(isMinor).map((pile) => smallPile(pile, draw))),
      h("ol", { class: "announcements" }, announcements(view).map(announcement)),
      h("div", { class: "plates" }, plates[0]),
    ),
    recent(history),
    hands.filter(({ size }) => size).map((pile) => hand(pile, draw, hands.length > 1)),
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
    return shown.map((card) => {
      drawn.push(card);
      const move = moveOf(card, pile);
      const source = arrivals.findLast((moved) => moved.cards?.includes(card))?.pile;
      const attributes = {
        class: classes("held", choosing && !move && "barred"),
        label: cardName(card),
        "data-piece": `card-${card}-${drawn.filter((other) => other === card).length}`,
        "data-from": source && `pile-${source}`,
      };
      return scene.piece(move, attributes, face(card), note?.(card));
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

const caption = (pile) =>
  h("span", { class: "caption" }, h("span", {}, pile.label), h("b", {}, pile.size));

const listLink = (pile, title, cards) =>
  dialogLink(title, `list-${pile.name}`, () => h("p", { class: "chips" }, cards.map(chip)));

/** The cards as chips, or if they are many a link to them. */
function chips(pile, cards, title) {
  if (cards.length > MOST_CHIPS) return listLink(pile, title(cards.length), cards);
  return (
    cards.length > 0 && h("span", { class: "chips", title: title(cards.length) }, cards.map(chip))
  );
}

function commonPile(pile, draw, log, view) {
  const { cards, size } = pile;
  if (draw.offers(pile)) return spreadPile(pile, draw);
  const heaped = size > (isSeen(pile) ? Math.max(MOST_SPREAD, view.sides.length) : 1);
  const top = heaped ? cards.slice(-MOST_IN_A_HEAP) : cards;
  const player = (card) => {
    const seat = heaped ? undefined : playerOf(card, pile, log, view);
    return seat !== undefined && h("span", { class: "tag" }, seatName(seat));
  };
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
    caption(pile),
    seen ? chips(pile, pile.cards, t.own.all) : chips(pile, pile.known, t.own.known),
  );
}

function plate({ view, lingering }, seat, said, piles, draw) {
  const side = view.sides[seat];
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
      // The author's own texts know the seats by number.
      h("span", {}, t.own.seat(seat)),
      seat > 0 && side === view.sides[0] && h("span", {}, t.partner),
      view.over && !lingering && finalScore(view, seat, formatScore(view.own.scores[side])),
    ),
    said && h("q", { class: classes("said", said.fresh && "fresh") }, withChips(said.move)),
    piles.map((pile) => smallPile(pile, draw)),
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
function recent(history) {
  const lines = history
    .slice(-RECENT_LINES - 1)
    .flatMap((event) => narrate(event, history[event.sequence - 2]?.view).filter(Boolean));
  const items = lines.slice(-RECENT_LINES).map((line) => h("li", {}, line));
  return h("ol", { class: "recent", "aria-hidden": "true" }, items.reverse());
}
