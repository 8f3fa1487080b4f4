import { count } from "../../js/texts/en.js";

export default {
  noRules: "The author has not written how to play.",
  credit:
    "This game was loaded by whoever runs the server. The rules above are its author's words.",
  failed: "The game's own rules have failed or changed, which only its author can put right.",
  seat: (number) => `Seat ${number}`,
  quoted: (name) => `“${name}”`,
  pileOf: (who, name) => `${who}'s ${name}`,
  yourPile: (name) => `your ${name}`,
  faceDown: "face down",
  cards: (number) => count(number, "card"),
  all: (number) => `All ${number}`,
  known: (number) => `${number} known`,
  cleared: "Last cleared away",
  narrow: (number) => `${number} choices. Show only those with:`,
  prompts: {
    card: "Your turn. Choose a card.",
    move: "Your turn. Make a choice.",
    either: "Your turn. Choose a card, or a move below.",
    verb: (verb) => `A card means “${verb}”.`,
    secret: "Nobody else will see it.",
  },
  chose: (who, move) => `${who} chose “${move}”.`,
  choseInSecret: (who) => `${who} chose in secret.`,
  put: (who, card, pile) => `${who} played ${card} to ${pile}.`,
  moved: (cards, from, to) => `${cards} went from ${from} to ${to}.`,
  shown: (cards, pile) => `Shown from ${pile}: ${cards}.`,
  shownTo: (cards, pile, who) => `${who} saw ${cards} of ${pile}.`,
  shuffled: (pile) => `The cards of ${pile} were shuffled.`,
  rolled: (result, sides) => `A die of ${sides} sides showed ${result}.`,
};
