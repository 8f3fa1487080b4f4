// The table of a trick-taking game: seats around the felt, the trick, and the person's hand.

import { avatar, icon } from "./art/icons.js";
import { classes, h, range } from "./dom.js";
import { cardRows } from "./hand.js";
import { seatName, t } from "./i18n.js";
import { fromMe, me } from "./seats.js";
import { scoreSheet } from "./sheet.js";

const WIDEST_FAN = 17;

/** How many of the other seats sit on the left, and as many on the right, by number of players. */
const FLANKS = { 2: 0, 3: 1, 4: 1, 5: 1, 6: 2, 7: 2 };

/** The backs of somebody's cards. */
export const fan = (held) =>
  h(
    "div",
    { class: "fan", role: "img", "aria-label": t.holds(held) },
    range(Math.min(held, WIDEST_FAN)).map(() => h("span")),
  );

export const finalScore = ({ winners }, seat, score) =>
  h("b", { class: "final" }, winners.includes(seat) && icon("star"), t.points(score));

/**
 * `look` has the game's `details` and `observation`, and its `face`, `cardName` and `plate`.
 * It may have `isTrump`, the `verb` of a card's move if that is not "play", a `mark` for a held
 * card, a `compareCards` for these rules, and a `note` for the score sheet.
 */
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
      seat !== me && fan(held),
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
  const places = fromMe(range(count).map(place));
  // Until the play begins, a small screen has better uses for the room of the trick.
  const bare = view.phase !== "play" && !trick?.cards;
  return [
    h(
      "div",
      { class: classes(`felt seats-${count}`, bare && "bare") },
      h("div", { class: "edge left" }, places.slice(1, 1 + flank)),
      h("div", { class: "edge top" }, places.slice(1 + flank, count - flank)),
      h("div", { class: "edge right" }, places.slice(count - flank)),
      h("div", { class: "edge bottom" }, places[0]),
    ),
    lingering || view.toMove.length > 0 ? hand(scene, look) : scoreSheet(scene.history, look.note),
  ];
}

function hand(scene, look) {
  const { observation, face, cardName, isTrump = () => false, verb = "play", mark } = look;
  const { compareCards = scene.game.compareCards } = look;
  const cards = (observation.hand ?? []).toSorted(
    (a, b) => isTrump(a) - isTrump(b) || compareCards(a, b),
  );
  const choosing = cards.some((card) => scene.allows(`${verb}:${card}`));
  const held = (card) => {
    const move = `${verb}:${card}`;
    const [sign, meaning] = isTrump(card) ? ["crown", t.trump] : mark?.(card) || [];
    const attributes = {
      class: classes("held", choosing && !scene.allows(move) && "barred"),
      label: [cardName(card), meaning].filter(Boolean).join(", "),
      "data-piece": card,
    };
    const corner = sign && h("span", { class: "corner", title: meaning }, icon(sign));
    return scene.piece(move, attributes, face(card), corner);
  };
  return cardRows(t.yourHand, cards.map(held));
}
