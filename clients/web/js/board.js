// Draws one moment of a match: the game's own table, then what the person is asked to do.

import { icon } from "./art/icons.js";
import { classes, h } from "./dom.js";
import { figure, spokenFigure } from "./figures.js";
import { exactly, listed, seatName, t } from "./i18n.js";
import { isAwaited, isBot, me } from "./seats.js";

/**
 * What a game needs to draw itself.
 *
 * `event` is the one on show and `history` all events up to it. While `lingering`, the game shows
 * the outcome of the event before it is cleared away. Without `play`, no move can be chosen.
 * `chosen` are the moves picked or on their way. `advice` has the `best` moves, and `estimates` by move.
 */
export class Scene {
  constructor(game, history, { lingering = false, play, chosen = [], advice } = {}) {
    Object.assign(this, { game, history, lingering, play, chosen, advice });
    this.event = history.at(-1);
    this.view = this.event.view;
  }

  allows(move) {
    return !this.lingering && this.view.legalMoves.includes(move);
  }

  /** A button if the move can be chosen now, and otherwise a picture named by `label`. */
  piece(move, { label, ...attributes }, ...children) {
    const estimate = this.allows(move) && this.advice?.estimates.get(move);
    const best = this.allows(move) && this.advice?.best.includes(move);
    const valued = estimate?.value !== undefined;
    const badge =
      (valued || best) &&
      h(
        "span",
        { class: classes("badge", best && "best", estimate?.rough && "rough", !valued && "alone") },
        best && icon("star"),
        valued && figure(this.game, this.view, estimate),
      );
    const spoken = valued && spokenFigure(this.game, this.view, estimate);
    const name = [label, spoken, best && t.hint.best].filter(Boolean).join(", ");
    const chosen = this.chosen.includes(move);
    attributes.class = classes(attributes.class, chosen && "chosen");
    if (!this.play || !this.allows(move)) {
      return h("div", { ...attributes, role: "img", "aria-label": name }, children, badge);
    }
    const control = {
      type: "button",
      "data-move": move,
      "data-key": attributes["data-piece"] ?? move,
      "aria-label": name,
      "aria-pressed": this.game.picks?.(this.view) && String(chosen),
      on: { click: () => this.play(move) },
    };
    return h("button", { ...attributes, ...control }, children, badge);
  }

  /** Buttons for the legal moves of one kind. `face` gives what a button shows for its subject. */
  choices(kind, face, order) {
    const subjects = this.view.legalMoves
      .filter((move) => move.startsWith(`${kind}:`) && this.allows(move))
      .map((move) => move.split(":")[1])
      .sort((a, b) => (order ? order.indexOf(a) - order.indexOf(b) : a - b));
    const choice = (subject) => {
      const move = `${kind}:${subject}`;
      return this.piece(
        move,
        { class: "button choice", label: this.game.moveName(move) },
        face(subject),
      );
    };
    return (
      subjects.length > 0 && h("div", { class: `choices choices-${kind}` }, subjects.map(choice))
    );
  }
}

export const endsRound = ({ view }) => view.phase === "round_over";

export function sideName({ sides }, side) {
  const seats = sides.flatMap((own, seat) => (own === side ? [seat] : []));
  if (seats.length === 1) return seatName(seats[0]);
  return new Set(sides).size <= 2
    ? t.teams[Number(side !== sides[me])]
    : listed(seats.map(seatName));
}

/** Each side's name and score, in a line that does not break between the two. */
export const bySide = (view, scores) =>
  scores.map((score, side) => `${sideName(view, side)}\u00a0${score}`).join(", ");

export function verdict({ winners, sides, scores, own }) {
  // With one side there is nobody to beat.
  if (new Set(sides).size === 1) return t.result.scored(exactly((own?.scores ?? scores)[0]));
  if (!winners.includes(me)) return t.result.lost(listed(winners.map(seatName)));
  return winners.every((seat) => sides[seat] === sides[me]) ? t.result.won : t.result.shared;
}

export function prompt(game, view) {
  if (view.over) return verdict(view);
  if (isBot(me)) return t.friends.standingIn;
  if (view.turn) return game.prompt(view);
  const awaited = view.toMove.filter(isAwaited).map(seatName);
  if (awaited.length) return t.friends.awaiting(listed(awaited));
  return view.toMove.length ? t.thinking(seatName(view.toMove[0])) : t.roundOver;
}
