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
    [
      "House rules: without partners",
      "Each plays alone, and each bid is a contract of its own, with no limit on their sum. The highest score wins. Three players always play so, with 17 cards each and without the 2 of Clubs.",
    ],
    [
      "House rules: jokers",
      "The Big Joker and then the Little Joker are the highest spades, and the 2 of Clubs and 2 of Hearts are left out. With the deuce, the 2 of Spades ranks next, above the Ace.",
    ],
    [
      "House rules: nil",
      "You can change what a nil is worth. With blind nil, whoever trails by 100 or more is asked first of all, before seeing any card, and a blind nil counts double. One player of a team may bid it. With passing, after the bids a nil passes one or two cards to the partner, who looks at them and passes as many back.",
    ],
    [
      "House rules: contracts and bags",
      "With a least contract, a team's second bidder must bring the contract up to it. With ten for 200, a contract of 10 or more that is made scores 200, in place of 10 a trick. You can change how many bags cost, and how much. With a limit of 0 they never do.",
    ],
  ],
  floorScore: "Lose at",
  switches: {
    nilTricksHelp: "A failed nil's tricks help the contract",
    spadesMustBreak: "Spades must be broken before they are led",
  },
  house: {
    title: "House rules",
    partners: "Play with partners",
    trumps: {
      TRUMPS_STANDARD: "Spades",
      TRUMPS_JOKERS: "Jokers",
      TRUMPS_JOKERS_DEUCE: "Jokers, deuce",
    },
    nilValue: "Nil is worth",
    nilPass: "Cards that a nil passes",
    minimumContract: "Least contract",
    bagLimit: "Bag limit",
    bagPenalty: "Bag penalty",
    blindNil: "Blind nil, when 100 behind",
    tenForTwoHundred: "A contract of 10 scores 200",
  },
  refusals: { blindNil: "A blind nil needs a nil that is worth more than 0." },
  jokers: { XB: "Big Joker", XL: "Little Joker" },
  nil: "Nil",
  askBlind: "You are behind. Will you bid nil unseen, for double?",
  blind: { nil: "Blind nil", no: "See my cards" },
  answered: { nil: (who) => `${who} bid blind nil!`, no: (who) => `${who} declined a blind nil.` },
  askPass: (number) => `Choose ${count(number, "card")} to pass to your partner.`,
  passTo: (who) => `Pass to ${who}`,
  justReceived: "just received",
  passed: (card, who) => `You passed ${card} to ${who}.`,
  received: (cards, who) => `${who} passed you ${cards}.`,
  passedUnseen: (who, number, to) => `${who} passed ${count(number, "card")} to ${to}.`,
  least: (tricks) => `Your bid and your partner's must add up to at least ${tricks}.`,
  standing: (tricks, contract, bags) => `Took ${tricks} of ${contract} · ${count(bags, "bag")}`,
  points: { contractPoints: "contract", nilPoints: "nil", bags: "bags", bagPenalty: "bag penalty" },
  capped: "Your bid and your partner's may not add up to more than 13.",
  unbroken: "Spades may not be led until one has been played.",
  bidNil: (who) => `${who} bid nil.`,
  broken: "Spades are broken.",
};
