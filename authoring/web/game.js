// The page of every game written with `facedown.game`. All that an author wrote stays text.

import { cardBack } from "../../js/art/cards.js";
import { percent, t } from "../../js/i18n.js";
import { board, recent } from "./board.js";
import { chip, compareCards, face } from "./cards.js";
import { buttonMoves, choices, moveName, taps } from "./choices.js";
import { lastCleared } from "./cleared.js";
import { sheetLink } from "./facts.js";
import { logOf } from "./log.js";
import { lobbyPart } from "./options.js";
import { clearing, pileName } from "./piles.js";
import { narrate } from "./story.js";

/** A docstring's lines are joined, except where one begins an item of a list or is indented. */
const paragraphs = (text) =>
  text
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.trim().replace(/\n(?![-*•・\s]|\d+[.)] )/g, " "))
    .filter(Boolean);

const expectedScore = (score) => {
  const digits = Math.abs(score) < 10 ? 2 : 1;
  return Number(score.toFixed(digits)).toFixed(digits);
};

function prompt(view) {
  const { prompts } = t.own;
  const { moves, verb } = taps(view);
  const tap = buttonMoves(view).length ? prompts.either : prompts.card;
  const secret = logOf(view).at(-1).asked.secret;
  const own = view.own.prompt && prompts.own(moveName(view.own.prompt));
  const words = [
    own || (moves.size ? tap : prompts.move),
    verb && prompts.verb(verb),
    secret && prompts.secret,
  ];
  return t.sentences(words.filter(Boolean));
}

export default (offer) => ({
  about() {
    const [blurb = t.own.noRules, ...rest] = paragraphs(offer.howToPlay ?? "");
    const help = [blurb, ...rest].map((paragraph) => [null, paragraph]);
    const troubles = { failed_precondition: t.own.failed };
    return { title: offer.title, blurb, help, credit: t.own.credit, troubles };
  },
  showcase: () => [cardBack(), cardBack(), cardBack(), cardBack(), face([...offer.title][0])],
  ...lobbyPart(offer),
  board,
  choices,
  links: (scene) => [lastCleared(scene), sheetLink(scene), recent(scene.history)],
  prompt,
  narrate,
  lingers: (event, viewBefore) => Boolean(clearing(event.view, viewBefore)),
  moveName,
  placeName: pileName,
  chip,
  compareCards,
  valuesAreScores: ({ own }) => own.playsForScore,
  valueName: ({ own }) => (own.playsForScore ? t.own.value(own.lowestWins) : t.winningChance),
  formatValue: (value, { own }) =>
    own.playsForScore ? expectedScore(own.lowestWins ? -value : value) : percent(value),
});
