// The table of a trick-taking game: seats around the felt, the trick, and the person's hand.

import { avatar, icon } from "./art/icons.js";
import { classes, h, range } from "./dom.js";
import { seatName, t } from "./i18n.js";

const LONGEST_ROW = 9;

/** How many of the other seats sit on the left, and as many on the right, by number of players. */
const FLANKS = { 2: 0, 3: 1, 4: 1, 5: 1, 6: 2, 7: 2 };

export const endsTrick = (event, details) => event.kind === "play" && !details.trick?.cards;

export function narrateCard(event, details, cardName) {
  return [
    t.played(seatName(event.seat), cardName(event.subject)),
    endsTrick(event, details) && t.tookTrick(seatName(details.tricks.at(-1).winner)),
  ];
}

export const stat = (label, value, name) =>
  h("div", { class: classes("stat", name) }, h("span", {}, label), h("b", {}, value));

/** `look` has the game's `details` and `observation`, and its `face`, `cardName`, `isTrump` and `plate`. */
export function felt(scene, look) {
  const { view, lingering } = scene;
  const { details, observation } = look;
  const count = details.seats.length;
  const settled = lingering || view.toMove.length === 0;
  const trick = settled ? details.tricks.at(-1) : details.trick;

  const played = (seat) => {
    const card = trick?.cards?.[(seat - trick.leader + count) % count];
    if (!card) return h("div", { class: "spot" });
    const winning = seat === trick.winner;
    const notes = [seat === trick.leader && t.led, winning && t.winning].filter(Boolean);
    return h(
      "div",
      {
        class: classes("spot filled", winning && "winning"),
        role: "img",
        "aria-label": [look.cardName(card), ...notes].join(", "),
        "data-piece": card,
        "data-from": `seat-${seat}`,
        "data-to": `seat-${trick.winner}`,
      },
      look.face(card),
      winning && h("span", { class: "rosette" }, icon("star")),
      seat === trick.leader && h("span", { class: "tag" }, t.led),
    );
  };

  const place = (seat) => {
    const held = details.seats[seat].cardsHeld ?? 0;
    const active = !lingering && view.toMove.includes(seat);
    const plate = h(
      "div",
      { class: classes("plate", active && "active"), "data-piece": `seat-${seat}` },
      seat > 0 &&
        h(
          "div",
          { class: "fan", role: "img", "aria-label": t.holds(held) },
          range(held).map(() => h("span")),
        ),
      h(
        "div",
        { class: "who" },
        h("span", { class: `avatar side-${view.sides[seat]}` }, avatar(seat)),
        h("b", {}, seatName(seat)),
        seat === observation.dealer &&
          h(
            "span",
            { class: "dealer", role: "img", title: t.dealer, "aria-label": t.dealer },
            t.dealerMark,
          ),
      ),
      h("div", { class: "facts" }, look.plate(seat)),
    );
    return h(
      "div",
      { class: "seat", role: "group", "aria-label": seatName(seat) },
      plate,
      played(seat),
    );
  };

  const flank = FLANKS[count];
  return [
    h(
      "div",
      { class: `felt seats-${count}` },
      h("div", { class: "edge left" }, range(flank, 1).map(place)),
      h("div", { class: "edge top" }, range(count - 1 - 2 * flank, 1 + flank).map(place)),
      h("div", { class: "edge right" }, range(flank, count - flank).map(place)),
      h("div", { class: "edge bottom" }, place(0)),
    ),
    (lingering || view.toMove.length > 0) && hand(scene, look),
  ];
}

function hand(scene, { observation, face, cardName, isTrump }) {
  const cards = (observation.hand ?? []).toSorted(
    (a, b) => isTrump(a) - isTrump(b) || scene.game.compareCards(a, b),
  );
  const choosing = cards.some((card) => scene.allows(`play:${card}`));
  const held = (card) => {
    const move = `play:${card}`;
    const attributes = {
      class: classes("held", choosing && !scene.allows(move) && "barred"),
      label: isTrump(card) ? `${cardName(card)}, ${t.trump}` : cardName(card),
      "data-piece": card,
    };
    return scene.piece(
      move,
      attributes,
      face(card),
      isTrump(card) && h("span", { class: "tag" }, t.trump),
    );
  };
  const half = cards.length > LONGEST_ROW ? Math.ceil(cards.length / 2) : cards.length;
  const rows = [cards.slice(0, half), cards.slice(half)].filter((row) => row.length);
  return h(
    "div",
    { class: classes("hand", rows.length > 1 && "long"), role: "group", "aria-label": t.yourHand },
    rows.map((row) => h("div", { class: "row" }, row.map(held))),
  );
}
