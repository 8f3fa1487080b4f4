// Basketball's commentary, read from the events.

import { seatName, t } from "../../js/i18n.js";
import { fromMe } from "../../js/seats.js";

/** In the order of the scoreboard. */
export const scoreText = (scores) => fromMe(scores).join("–");

export const cardName = ([uniform, number]) =>
  t.basketball.card(t.basketball.uniforms[uniform], number);

export function blockName(block) {
  return (
    t.basketball.blocks[block] ??
    t.basketball.blockOn([...block].map((u) => t.basketball.uniforms[u]))
  );
}

export const endsAttack = ({ kind, view }) =>
  kind === "block" || (kind === "attack" && view.phase !== "block");

/** What came of an attack, from the event that ended it. */
export function readAttack(event, viewBefore) {
  const before = viewBefore.observation.basketball;
  const { attacker } = before;
  const throws = event.attempts.find(({ name }) => name.startsWith("throws/"));
  const { tried = 0, made = 0 } = throws ?? {};
  const points = (event.gains[attacker] ?? 0) - made;
  const blocked = event.kind === "block" && event.subject !== "none";
  let outcome = "miss";
  if (points) outcome = "basket";
  else if (tried) outcome = blocked ? "foul" : "level";
  else if (blocked) outcome = "blocked";
  return {
    attacker,
    slot: before.target ?? Number(event.subject),
    shooter: before.attackCards[attacker],
    defender: event.view.observation.basketball.attackCards[attacker],
    outcome,
    foul: blocked && tried > 0,
    points,
    tried,
    made,
  };
}

export function headline({ outcome, points, foul }) {
  return outcome === "basket" ? t.basketball.basket(points, foul) : t.basketball.outcomes[outcome];
}

function shootOutLines({ attempts }) {
  const turns = attempts.filter(({ name }) => name.startsWith("shoot-out/"));
  const line = ({ name, tried, made = 0 }) =>
    t.basketball.shot(seatName(Number(name.split("/").at(-1))), made, tried);
  return turns.length ? [t.basketball.shootOutBegins, ...turns.map(line)] : [];
}

export function narrate(event, viewBefore) {
  const { kind, subject, view } = event;
  const words = t.basketball;
  const who = seatName(event.seat);
  const { attackCards, attacker, shootOut } = view.observation.basketball;
  if (kind === "deal") return [words.dealt];
  if (viewBefore.phase === "open") {
    return [
      words.chose(who),
      attackCards && words.tipOff(...fromMe(attackCards).map(cardName), seatName(attacker)),
    ];
  }
  if (kind === "sub") return [words.substituted(who, cardName(subject))];
  const move =
    kind === "attack" ? words.attacked(who, subject) : words.answered(who, blockName(subject));
  if (!endsAttack(event)) return [move];
  const attack = readAttack(event, viewBefore);
  const outcome = [
    words.duel(cardName(attack.shooter), cardName(attack.defender)),
    headline(attack),
    attack.tried > 0 && words.throws(attack.made, attack.tried),
    `(${scoreText(view.scores)})`,
  ];
  return [
    move,
    t.sentences(outcome.filter(Boolean)),
    view.basketball.lastMinute && !viewBefore.basketball.lastMinute && words.lastMinuteBegins,
    ...shootOutLines(event),
    shootOut && words.shootOut(scoreText(shootOut)),
    view.over && t.finalScore(scoreText(view.scores)),
  ];
}
