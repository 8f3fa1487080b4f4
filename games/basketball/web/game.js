import { h } from "../../js/dom.js";
import { numberField, segments } from "../../js/fields.js";
import { percent, t } from "../../js/i18n.js";
import { chip, court, face, uniformChip } from "./court.js";
import { blockName, cardName, endsAttack, narrate, scoreText } from "./plays.js";

const BLOCKS = ["none", "R", "B", "W", "RB", "RW", "BW", "perfect"];

function blockFace(block) {
  const { blockFaces, blockKinds } = t.basketball;
  if (block in blockFaces)
    return [blockFaces[block], block === "perfect" && h("small", {}, blockKinds.perfect)];
  const kind = block.length > 1 ? blockKinds.double : blockKinds.single;
  return [
    h(
      "span",
      {},
      [...block].map((uniform) => uniformChip(uniform)),
    ),
    h("small", {}, kind),
  ];
}

export default {
  showcase: () => ["W2", "B4", "R6", "W1", "B5"].map(face),
  defaults: ({ layout, freeThrow }) => ({
    players: 2,
    layout,
    ownThrows: Math.round(freeThrow[0] * 100),
    otherThrows: Math.round(freeThrow[1] * 100),
  }),
  fields: (setup) => [
    segments(t.basketball.layout, setup, "layout", Object.entries(t.basketball.layouts)),
    numberField(t.basketball.ownThrows, setup, "ownThrows", 1, 99),
    numberField(t.basketball.otherThrows, setup, "otherThrows", 1, 99),
  ],
  rules: ({ layout, ownThrows, otherThrows }) => ({
    basketball: { layout, freeThrow: [ownThrows / 100, otherThrows / 100] },
  }),
  board: court,
  choices: (scene) => scene.choices("block", blockFace, BLOCKS),
  prompt({ phase, basketball }) {
    return t.basketball.prompts[phase === "attack" && basketball.canSubstitute ? "sub" : phase];
  },
  narrate,
  lingers: endsAttack,
  stage: ({ phase, basketball, scores }) =>
    phase === "open"
      ? t.basketball.stages.open
      : t.basketball.stages.play(basketball.attacksLeft, scoreText(scores)),
  moveName(move) {
    const [kind, subject] = move.split(":");
    if (kind === "block") return blockName(subject);
    return t.basketball.moves[kind](kind === "attack" ? subject : cardName(subject));
  },
  chip,
  compareCards: (a, b) => a.localeCompare(b),
  formatValue: percent,
};
