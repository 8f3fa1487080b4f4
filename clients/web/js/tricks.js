// What the modules of the trick-taking games have in common.

import { icon } from "./art/icons.js";
import { bySide, sideName } from "./board.js";
import { dialogLink } from "./dialogs.js";
import { classes, h } from "./dom.js";
import { felt } from "./felt.js";
import { numberField } from "./fields.js";
import { percent, seatName, signed, t } from "./i18n.js";
import { me } from "./seats.js";
import { finishedRounds, scoreSheet } from "./sheet.js";

/** The parts of a game that follow from its `look`, which `felt` describes, and its scoreboard. */
export const trickGame = (look, scoreboard) => ({
  board: (scene) => [
    h("div", { class: "scoreboard" }, scoreboard(scene)),
    felt(scene, look(scene.view)),
  ],
  links: (scene) => links(scene, look(scene.view)),
  lingers: (event) => endsTrick(event, look(event.view).details),
  stage: (view) => stage(view, look(view).details),
  formatValue: percent,
});

function stage({ phase }, { trick, tricks = [] }) {
  if (phase === "play" || trick?.cards) return t.review.trick(tricks.length + 1);
  return tricks.length ? t.review.trick(tricks.length) : t.review.beforeTricks;
}

const endsTrick = (event, details) => event.kind === "play" && !details.trick?.cards;

export function narrateCard(event, details, cardName) {
  return [
    t.played(seatName(event.seat), cardName(event.subject)),
    endsTrick(event, details) && t.tookTrick(seatName(details.tricks.at(-1).winner)),
  ];
}

export const narrateDeal = ({ round }, dealer) => t.dealt(round + 1, seatName(dealer));

/** What a round that has just ended added to each score, and after the last one the totals. */
export function narrateScores(view, { result }) {
  return [
    result &&
      (view.round > 0 || !view.over) &&
      t.roundScore(bySide(view, result.gains.map(signed))),
    view.over && t.finalScore(bySide(view, view.scores)),
  ];
}

export const stat = (label, value, note, name) =>
  h(
    "div",
    { class: classes("stat", name) },
    h("span", { class: "name" }, label),
    h("b", {}, value),
    note && h("span", {}, note),
  );

export const trumpsStat = (value, note) => stat([icon("crown"), " ", t.trumps], value, note);

export const outOf = (count, total) => [count, h("small", {}, t.outOf(total))];

/** A side's score, with a `note` under it. */
export const scoreStat = (view, side, note) =>
  stat(sideName(view, side), view.scores[side], note, `score side-${side}`);

/** The score that ends the match. */
export const targetStat = (target, label = t.targetScore) => stat(label, target, null, "target");

export const partnerFact = ({ sides }, seat) =>
  seat !== me && sides[seat] === sides[me] && h("span", {}, t.partner);

/** What a plate says of a seat that bids for tricks. `name` is that of a bid. */
export function bidFacts({ bid, tricks = 0 }, name, mark) {
  if (bid === undefined) return h("span", {}, t.bids.none);
  return [h("span", { class: "call" }, name(bid)), h("span", {}, t.bids.took(tricks), mark)];
}

/** Says why a move that the person might expect is not on offer. */
export const why = (words) => words && h("p", { class: "why" }, words);

export const roundsField = (setup) =>
  numberField(t.mostRounds, setup, "rounds", 1, 100, { required: false, placeholder: "∞" });

/** The observation once the seat has made these passes, for a game's `picks`. */
export function afterPassing(observation, moves) {
  const [[game, seen]] = Object.entries(observation);
  const cards = moves.map((move) => move.split(":")[1]);
  const hand = seen.hand.filter((card) => !cards.includes(card));
  return { [game]: { ...seen, hand, passed: [...(seen.passed ?? []), ...cards] } };
}

/** What a player of a trick game may look up. */
function links({ history }, { details, face, cardName, note }) {
  const trick = details.tricks?.at(-1);
  const played = (card, index) => {
    const seat = (trick.leader + index) % details.seats.length;
    const look = classes("spot", seat === trick.winner && "winning");
    const picture = h(
      "div",
      { class: look, role: "img", "aria-label": cardName(card) },
      face(card),
    );
    return h("li", {}, picture, seatName(seat));
  };
  const lastTrick = () => [
    h("ol", { class: "last-trick" }, trick.cards.map(played)),
    h("p", {}, t.tookTrick(seatName(trick.winner))),
  ];
  const scored = finishedRounds(history).length > 0 && history.at(-1).view.toMove.length > 0;
  return [
    trick && dialogLink(t.lastTrick, "last-trick", lastTrick),
    scored && dialogLink(t.sheet.title, "sheet", () => scoreSheet(history, note)),
  ];
}
