import { count } from "../../js/texts/en.js";

export default {
  title: "Oh Hell",
  blurb: "Say how many tricks you will take, then take exactly that many.",
  credit: "Oh Hell is a traditional game.",
  help: [
    [
      "The deal",
      "Everyone plays alone, with a pack of 52 in which aces are high. After the deal the next card is turned up, and its suit is trumps. The rest stay out of play, unseen. A deal of all 52 cards has no trumps, and you can choose to play without them.",
    ],
    [
      "Bidding",
      "From the dealer's left, each player bids the number of tricks that they will take. The dealer bids last, and may not make the bids add up to the number of tricks, unless you turn that rule off.",
    ],
    [
      "Tricks",
      "The player left of the dealer leads. Follow the suit led if you can; otherwise play anything. The highest trump takes the trick, or else the highest card of the suit led. The taker leads next.",
    ],
    [
      "Scoring",
      "Each trick scores 1, and taking exactly your bid scores 10 more. With “Exact only”, a made bid scores the bid plus 10, and any other nothing. “Penalty” scores a made bid the same, and takes 1 off for each trick over or under.",
    ],
    [
      "The match",
      "A match is one deal, or several rounds with a card fewer or more each time: down to one card, up from one, or down and up again. The deal passes to the left, and scores add up. The highest total wins, shared on a tie.",
    ],
  ],
  value: "Expected score",
  tricks: (most) => `Cards each (1–${most})`,
  trick: "Trick",
  bids: "Bids",
  bidsFor: (tricks) => `for ${count(tricks, "trick")}`,
  result: (bid, tricks) => `bid ${bid}\ntook ${tricks}`,
  hooked: (bid, tricks) =>
    `As dealer you may not bid ${bid}: the bids would add up to ${tricks}, the number of tricks.`,
  trumpsAre: (suit) => `${suit} are trumps.`,
  trumpless: "There are no trumps.",
  noTrumps: "None",
  schedule: "Rounds",
  schedules: { single: "One deal", down: "Down", up: "Up", both: "Down and up" },
  scoring: "Scoring",
  scorings: {
    SCORING_TRICKS: "Every trick",
    SCORING_EXACT: "Exact only",
    SCORING_PENALTY: "Penalty",
  },
  switches: { hook: "The dealer may not make the bids add up", noTrumps: "No trumps" },
};
