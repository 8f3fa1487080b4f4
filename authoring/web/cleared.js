// A look back at the cards that were last cleared away, such as a trick or a showdown.

import { dialogLink } from "../../js/dialogs.js";
import { h } from "../../js/dom.js";
import { seatName, t } from "../../js/i18n.js";
import { cardName, face } from "./cards.js";
import { news } from "./log.js";
import { clearing, isSeen, pileName, playersOf } from "./piles.js";
import { narrate } from "./story.js";

const MOST_CARDS = 26;

export function lastCleared({ history }) {
  const before = (index) => history[index - 1]?.view;
  const index = history.findLastIndex(
    ({ view, kind }, at) => kind === "deal" || clearing(view, before(at)),
  );
  if (history[index].kind === "deal") return undefined;
  const { view } = history[index];
  const { piles, log, lit } = clearing(view, before(index));
  // At a showdown the person's own hand and the common cards matter as much as the hands shown.
  const showdown = news(view, before(index)).some(({ shown }) => shown?.cards);
  const cardsOf = (pile) => (isSeen(pile) ? pile.cards : pile.known).slice(-MOST_CARDS);
  const relevant = piles.filter(
    (pile) => (lit.has(pile.name) || (showdown && isSeen(pile))) && cardsOf(pile).length > 0,
  );
  const players = (pile) =>
    pile.owner === undefined && isSeen(pile) ? playersOf(pile, log, view).slice(-MOST_CARDS) : [];
  const played = (card, seat) => {
    const picture = h(
      "div",
      { class: "spot", role: "img", "aria-label": cardName(card) },
      face(card),
    );
    return h("li", {}, picture, seat !== undefined && seatName(seat));
  };
  const body = () =>
    h(
      "div",
      { class: "cleared" },
      relevant.map((pile) => [
        h("h3", {}, pileName(pile.name, view)),
        h(
          "ol",
          { class: "last-trick" },
          cardsOf(pile).map((card, place) => played(card, players(pile)[place])),
        ),
      ]),
      narrate(history[index], before(index)).map(
        (line) => line && h("p", { class: "small" }, line),
      ),
    );
  const isTrick = [...lit].some((name) => /trick|トリック/i.test(name));
  return dialogLink(isTrick ? t.lastTrick : t.own.cleared, "last-trick", body);
}
