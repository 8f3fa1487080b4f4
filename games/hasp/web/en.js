import { count } from "../../js/texts/en.js";

export default {
  title: "Hasp",
  blurb: "Take tricks across forest, meadow, river and canyon, and raise the pot with bold calls.",
  credit:
    "Hasp is by Christian Kruchten and Dennis Kirps (Agie Games, 2018). The artwork here is our own. The card values, the rule for ties and parts of the games for two and three are assumed.",
  help: [
    [
      "The aim",
      "Win rounds to score the pot. The first side to reach the target, 12 unless you change it, wins. With four players, you and the player opposite are a team.",
    ],
    [
      "The cards",
      "There are 28: Forest, Meadow, River and Canyon from 1 to 6, and Village from 7 to 10. The coin on a card shows its points: 0 for a 1 or 2; 1, 2, 3 and 4 for a 3, 4, 5 and 6; 2 for a 7, 8 or 9; and 4 for the 10. These values are assumed, and you can change them before you deal.",
    ],
    [
      "Trumps",
      "The player left of the dealer sees three cards and names a suit, or none. Everyone then gets four more, and that player leads. Village cards are always trumps. They and the named suit are one suit, also for following.",
    ],
    [
      "Calls",
      "The pot starts at 1. Just before your first card, pass or make one call: show Village 7 and 8 (minor find, +1), show Village 9 (great find, +1), or promise that your side will take all the tricks or none (+2). Shown cards stay in your hand. A round has at most one promise.",
    ],
    [
      "Tricks",
      "Follow the suit led. If you cannot, you must play a trump, though it need not be a higher one. With neither, play anything. The highest trump takes the trick, or else the highest card of the suit led. The taker leads next.",
    ],
    [
      "Scoring",
      "After seven tricks, the side with more card points scores the pot. If they are level nobody does, unless you choose to give it to the defenders, who did not name trumps. After a promise, card points do not count: a kept promise scores the pot, and a broken one ends the round at once and gives the pot to the other side. The deal then passes to the left.",
    ],
    [
      "Two or three players",
      "Everyone plays alone with seven cards. Three play without the 1s, and two without the 1s and 2s. A leftover card is turned up for trumps; if it is a Village card, only those are trumps. The one player with the most card points scores the pot, and nobody does if the top is shared. A broken promise gives the whole pot to each of the others. To win, you must reach the target and be ahead of everyone.",
    ],
  ],
  suits: { Y: "Forest", G: "Meadow", B: "River", P: "Canyon", V: "Village" },
  villageOnly: "Village only",
  card: (suit, strength) => `${suit} ${strength}`,
  worth: (card, points) => `${card}, ${count(points, "point")}`,
  pot: "Pot",
  cardPoints: (points) => `${points} card pts`,
  predictions: {
    pass: "Pass",
    minor: "Minor find",
    great: "Great find",
    all: "All tricks",
    none: "No tricks",
  },
  meanings: {
    pass: "No call",
    minor: "Show 7 and 8 · +1",
    great: "Show 9 · +1",
    all: "Pot +2",
    none: "Pot +2",
  },
  prompts: {
    trump: "Name trumps from your first three cards.",
    predict: "Make a call, or pass.",
  },
  named: (who, suit) => `${who} named trumps: ${suit}.`,
  passed: (who) => `${who} passed.`,
  called: (who, call, pot) => `${who} called “${call}”. The pot is ${pot}.`,
  reasons: {
    points: (points) => `Card points: ${points}.`,
    tie: (points) => `Card points are level: ${points}.`,
    call_made: (who, call) => `${who} called “${call}”, and it held.`,
    call_broken: (who, call) => `${who} called “${call}”, and it was broken.`,
  },
  promises: { call_made: "call held", call_broken: "call broken" },
  scored: (who, pot) => `${who} scored ${pot}.`,
  nobody: "Nobody scored.",
  tie: "A tied round goes to",
  ties: { TIE_NOBODY: "Nobody", TIE_DEFENDERS: "The defenders" },
  cardValues: "Card values (assumed)",
  refusals: { cardValues: "The values of the cards in play must total at least 10 points." },
  cardValuesNote:
    "The default values are assumed. If you own the game, enter the ones printed on your cards.",
};
