import { count } from "../../js/texts/en.js";

export default {
  title: "Hearts",
  blurb: "Dodge the hearts and the Queen of Spades, or take them all and shoot the moon.",
  credit: "Hearts is a traditional game.",
  help: [
    [
      "The aim",
      "Take as few points as you can. Each plays alone. Usually four play, with 13 cards each. Aces are high, and there are no trumps.",
    ],
    [
      "Passing",
      "Before play, everyone passes three cards, and sees what they receive only when all have passed. The rounds pass left, right, across and not at all, in turn.",
    ],
    [
      "Tricks",
      "Whoever holds the 2 of Clubs leads it. Follow the suit led if you can; otherwise play anything. The highest card of the suit led takes the trick, and its taker leads next.",
    ],
    [
      "Two limits",
      "No heart or Queen of Spades may go on the first trick. Hearts may not be led until they are broken, by a heart or the Queen of Spades being played. Neither limit binds a hand that holds nothing else.",
    ],
    [
      "Scoring",
      "Each heart that you take costs 1, and the Queen of Spades 13. Take all 26 and you have shot the moon: you score 0, and each of the others 26.",
    ],
    [
      "The end",
      "The match ends after a round in which somebody reaches the target, 100 unless you change it, or after the last round if you set a limit. The lowest score wins, shared on a tie.",
    ],
    [
      "Options",
      "You can play without passing, let the Jack of Diamonds score −10 for whoever takes it (a moon neither needs nor cancels that), let only a heart break hearts, or allow points on the first trick.",
    ],
    [
      "Three or five players",
      "Three have 17 cards each, without the 2 of Diamonds. Five have 10 each, without the 2 of Clubs and the 2 of Diamonds, and the 3 of Clubs leads. With either, the rounds pass left, right and not at all.",
    ],
    [
      "Other ways to score a moon",
      "A moon can score −26 for the shooter and nothing for the others. Or the shooter can choose between the two ways, after the last trick.",
    ],
  ],
  moonScores: "A moon scores",
  moons: { MOON_ADD: "Others +26", MOON_SUBTRACT: "Shooter −26", MOON_CHOOSE: "Either" },
  askMoon: "You shot the moon! How will you score it?",
  ways: { add: "Add 26 to the others", subtract: "Take 26 off my score" },
  chose: {
    add: (who) => `${who} added 26 to the others.`,
    subtract: (who) => `${who} took 26 off.`,
  },
  switches: {
    passing: "Pass three cards",
    jackOfDiamonds: "The Jack of Diamonds scores −10",
    queenBreaksHearts: "The Queen of Spades breaks hearts",
    pointsOnFirstTrick: "Points may go on the first trick",
  },
  endsAt: "Ends at",
  took: (points) => count(points, "pt"),
  askPass: (number) => `Choose ${count(number, "card")} to pass.`,
  passTo: (who) => `Pass to ${who}`,
  justReceived: "just received",
  bars: {
    opening: (card) => `The ${card} leads the first trick.`,
    unbroken: "Hearts may not be led until they are broken.",
    firstTrick: "No heart or Queen of Spades may go on the first trick.",
  },
  directions: {
    left: "Cards pass to the left.",
    right: "Cards pass to the right.",
    across: "Cards pass across.",
    none: "No cards are passed.",
  },
  dealt: (round, passing) => `Round ${round}. ${passing}`,
  passed: (card, who) => `You passed ${card} to ${who}.`,
  received: (cards, who) => `${who} passed you ${cards}.`,
  broken: "Hearts are broken.",
  moon: (who) => `${who} shot the moon!`,
  moonMark: "moon",
};
