// Basketball's table: the scoreboard, the pile, the two benches and the last play.

import { cardBack } from "../../js/art/cards.js";
import { avatar, icon } from "../../js/art/icons.js";
import { verdict } from "../../js/board.js";
import { dialogLink } from "../../js/dialogs.js";
import { classes, h, range } from "../../js/dom.js";
import { percent, seatName, t } from "../../js/i18n.js";
import { fromMe, me } from "../../js/seats.js";
import { ball, courtLines, playerCard } from "./art.js";
import { cardName, endsAttack, headline, readAttack, scoreText } from "./plays.js";

const ROWS = [8, 7, 6, 5, 4];
const GAP = 1.08;

/** Each slot's place in card widths and card heights. Later slots lie on top. */
const PLACES = {
  LAYOUT_PYRAMID: ROWS.flatMap((length, row) =>
    range(length).map((n) => [(n + row / 2) * GAP, row * 0.5775]),
  ),
  LAYOUT_COLUMNS: ROWS.flatMap((length, row) =>
    range(length).map((n) => [0.78 + row * 1.5, n * 0.33]),
  ),
  lastMinute: range(4).map((n) => [1.53 + n * 1.5, 1]),
};

/** The person's end of the court is 0, on the left. */
const end = (seat) => Number(seat !== me);

export const face = (card) => playerCard(card, t.basketball.initials[card[0]]);

export const uniformChip = (uniform, text = "", attributes = {}) =>
  h(
    "span",
    { class: `chip kit uniform-${uniform}`, ...attributes },
    t.basketball.initials[uniform],
    text,
  );

export const chip = (card) =>
  uniformChip(card[0], card[1], { role: "img", "aria-label": cardName(card) });

export function court(scene) {
  const { history, lingering } = scene;
  const ended = history.findLastIndex(endsAttack);
  const attack = ended > 0 && readAttack(history[ended], history[ended - 1].view);
  // While an attack's outcome lingers, the cards lie as they did, with the chosen one turned over.
  const view = lingering ? history.at(-2).view : scene.view;
  return [
    scoreboard(scene.view, view),
    h(
      "div",
      { class: "court" },
      courtLines(),
      pile(scene, view, lingering && attack),
      fromMe([0, 1]).map((seat) => bench(scene, view, seat)),
    ),
    lastPlay(scene, attack),
  ];
}

function scoreboard(view, shown) {
  const { attacksLeft = 0, lastMinute, blockTokens } = view.basketball;
  const { attacker } = shown.observation.basketball;
  const { shootOut } = view.observation.basketball;
  const words = t.basketball;
  const team = (seat) =>
    h(
      "div",
      { class: `team team-${end(seat)}` },
      h(
        "div",
        {},
        h(
          "b",
          {},
          h("span", { class: "name" }, seatName(seat)),
          seat === attacker &&
            !shown.over &&
            h("span", { role: "img", "aria-label": words.attacking }, ball()),
        ),
        h(
          "span",
          {
            class: "tokens",
            role: "img",
            title: words.tokens(blockTokens[seat]),
            "aria-label": words.tokens(blockTokens[seat]),
          },
          range(blockTokens[seat]).map(() => icon("shield")),
        ),
      ),
      h("span", { class: "digits" }, view.scores[seat]),
    );
  const [label, figure] = shootOut
    ? [words.shootOutTitle, scoreText(shootOut)]
    : [lastMinute && !view.over ? words.lastMinute : words.attacksLeft, attacksLeft];
  return h(
    "div",
    { class: "jumbotron" },
    team(me),
    h(
      "div",
      { class: classes("clock", lastMinute && "urgent") },
      h("span", {}, label),
      h("b", {}, figure),
    ),
    team(1 - me),
  );
}

function pile(scene, view, turned) {
  const { pile: cards, rules, target } = view.observation.basketball;
  const { freeSlots = [], lastMinute } = view.basketball;
  const places = PLACES[lastMinute ? "lastMinute" : rules.layout];
  const slot = (lying, number) => {
    const vars = { x: places[number][0], y: places[number][1] };
    if (lying === "-") return null;
    const revealed = turned && turned.slot === number;
    const card = revealed ? turned.defender : lying;
    const free = freeSlots.includes(number);
    const aimed = revealed || number === target;
    const attributes = {
      class: classes("slot", free ? "free" : "covered", aimed && "aimed"),
      label: t.basketball.slot(number, card === "?" ? t.basketball.faceDown : cardName(card), free),
      "data-piece": revealed ? attackPiece(turned.attacker, card) : `slot-${number}`,
      vars,
    };
    return scene.piece(
      `attack:${number}`,
      attributes,
      card === "?" ? cardBack() : face(card),
      free && h("span", { class: "tag" }, number),
      aimed && h("span", { class: "rosette" }, ball()),
    );
  };
  return h(
    "div",
    { class: "pile", role: "group", "aria-label": t.basketball.pile },
    cards.map(slot),
    turned &&
      h("div", { class: `shout ${turned.outcome}`, "aria-hidden": "true" }, headline(turned)),
    view.over && h("div", { class: "buzzer", "aria-hidden": "true" }, ball(), verdict(view)),
  );
}

const attackPiece = (seat, card) => `attack-${seat}-${card}`;

function bench(scene, view, seat) {
  const {
    hand = [],
    attackCards,
    attacker,
    opponentKnown = [],
    rules,
  } = view.observation.basketball;
  const words = t.basketball;
  const kind = view.phase === "open" ? "open" : "sub";
  const own = (card, index) =>
    scene.piece(
      `${kind}:${card}`,
      {
        class: "held",
        label: scene.allows(`${kind}:${card}`)
          ? scene.game.moveName(`${kind}:${card}`)
          : cardName(card),
        "data-piece": `hand-${index}`,
      },
      face(card),
    );
  const other = (index) => {
    const card = opponentKnown[index];
    return h(
      "div",
      { class: "held", role: "img", "aria-label": card ? cardName(card) : words.faceDown },
      card ? face(card) : cardBack(),
    );
  };
  const card = attackCards?.[seat];
  const active = seat === attacker && !view.over;
  return h(
    "div",
    {
      class: classes(`bench bench-${end(seat)}`, active && "active", !card && "tip-off"),
      role: "group",
      "aria-label": seatName(seat),
    },
    h(
      "div",
      { class: "who" },
      h("span", { class: `avatar side-${seat}` }, avatar(seat)),
      h("b", {}, seatName(seat)),
      h(
        "small",
        { title: words.freeThrowRate },
        words.freeThrowShort,
        " ",
        percent(rules.freeThrow[seat]),
      ),
    ),
    card &&
      h(
        "div",
        {
          class: "shooter",
          role: "img",
          "aria-label": `${words.attackCard}: ${cardName(card)}`,
          "data-piece": attackPiece(seat, card),
        },
        face(card),
        h("span", { class: "tag" }, words.attackTag),
      ),
    h("div", { class: "reserves" }, seat === me ? hand.map(own) : range(hand.length).map(other)),
  );
}

function lastPlay({ view }, attack) {
  const { discards = [] } = view.observation.basketball;
  const words = t.basketball;
  const shot = (n) =>
    h("span", { class: n < attack.made ? "throw made" : "throw" }, n < attack.made ? "✓" : "×");
  return h(
    "div",
    { class: "last-play" },
    attack && [
      h(
        "span",
        { class: "who" },
        h("span", { class: "name" }, seatName(attack.attacker)),
        chip(attack.shooter),
        "→",
        chip(attack.defender),
      ),
      h("b", {}, headline(attack)),
      attack.tried > 0 &&
        h(
          "span",
          { class: "throws", role: "img", "aria-label": words.throws(attack.made, attack.tried) },
          words.freeThrowShort,
          range(attack.tried).map(shot),
        ),
    ],
    discards.length > 0 &&
      dialogLink(words.discards(discards.length), "discards", () =>
        h("p", { class: "chips" }, discards.toSorted().map(chip)),
      ),
  );
}
