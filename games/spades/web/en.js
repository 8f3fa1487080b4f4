import { count } from "../../js/texts/en.js";

export default {
  title: "Spades",
  blurb: "Bid with your partner and make your contract. Dare a nil, and mind the bags.",
  credit: "Spades is a traditional game.",
  help: [
    [
      "The teams",
      "You and the player opposite are a team. Everyone has 13 cards. Aces are high, and spades are always trumps.",
    ],
    [
      "Bidding",
      "From the dealer's left, each player bids once. Your team's contract is the sum of its two bids, which may not be more than 13. A bid of 0 is nil: a promise to take no trick yourself.",
    ],
    [
      "Tricks",
      "The player left of the dealer leads. Follow the suit led if you can; otherwise play anything. The highest spade takes the trick, or else the highest card of the suit led, and its taker leads next. Spades may not be led until one has been played, unless you hold nothing else.",
    ],
    [
      "The contract",
      "A team that takes at least its contract scores 10 for each trick of it. One that falls short loses 10 for each trick of it.",
    ],
    [
      "Bags",
      "Each trick over the contract is a bag, and scores 1. Bags carry over from round to round, and every tenth costs 100.",
    ],
    [
      "Nil",
      "A nil that takes no trick scores 100, and any other loses 100. A failed nil's tricks count towards the contract, unless you choose that they are only bags.",
    ],
    [
      "The end",
      "The deal passes to the left. The match ends after a round in which a team reaches 500 or falls to −200, unless you change those. The higher score wins, and on a tie you play on. With a limit on the rounds, a match may end tied.",
    ],
  ],
  floorScore: "Lose at",
  switches: {
    nilTricksHelp: "A failed nil's tricks help the contract",
    spadesMustBreak: "Spades must be broken before they are led",
  },
  nil: "Nil",
  standing: (tricks, contract, bags) => `Took ${tricks} of ${contract} · ${count(bags, "bag")}`,
  points: { contractPoints: "contract", nilPoints: "nil", bags: "bags", bagPenalty: "ten bags" },
  capped: "Your bid and your partner's may not add up to more than 13.",
  unbroken: "Spades may not be led until one has been played.",
  bidNil: (who) => `${who} bid nil.`,
  broken: "Spades are broken.",
};
