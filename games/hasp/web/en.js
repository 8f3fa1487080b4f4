import { count } from "../../js/texts/en.js";

export default {
  title: "Hasp",
  blurb:
    "Take tricks across forest, meadow, river and canyon, and raise the pot with bold calls.",
  credit:
    "Hasp is by Christian Kruchten and Dennis Kirps (Agie Games, 2018). The artwork here is our own. The card values, the rule for ties and parts of the games for two and three are assumed.",
  help: [
    "With four players, you and the player opposite are a team. With two or three, everyone plays alone.",
    "The player left of the dealer sees three cards and names trumps; with fewer players a card is turned up. Village cards are always trumps.",
    "Before your first card, pass or make a call that raises the pot: show Village 7 and 8 (minor find, +1), show Village 9 (great find, +1), or promise all the tricks or none (+2).",
    "Follow the suit led. If you cannot, you must play a trump. The highest trump takes the trick, or else the highest card of the suit led.",
    "The coin on a card shows its points. After seven tricks, the side with the most points scores the pot. After a call of all or none, only that promise counts.",
    "The first side to reach the target score wins.",
  ],
  value: "Winning chance",
  suits: { Y: "Forest", G: "Meadow", B: "River", P: "Canyon", V: "Village" },
  villageOnly: "Village only",
  card: (suit, strength) => `${suit} ${strength}`,
  worth: (card, points) => `${card}, ${count(points, "point")}`,
  teams: ["Your team", "Their team"],
  partner: "Partner",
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
  dealt: (round, dealer) => `Round ${round}. ${dealer} dealt.`,
  named: (who, suit) => `${who} named trumps: ${suit}.`,
  passed: (who) => `${who} passed.`,
  called: (who, call, pot) => `${who} called “${call}”. The pot is ${pot}.`,
  reasons: {
    points: (points) => `Card points: ${points}.`,
    tie: (points) => `Card points are level: ${points}.`,
    call_made: () => "The call held.",
    call_broken: () => "The call was broken.",
  },
  scored: (who, pot) => `${who} scored ${pot}.`,
  nobody: "Nobody scored.",
  targetScore: "Play to",
  tie: "A tied round goes to",
  ties: { TIE_NOBODY: "Nobody", TIE_DEFENDERS: "The defenders" },
  cardValues: "Card values",
  cardValuesNote:
    "The default values are assumed. If you own the game, enter the ones printed on your cards.",
};
