export default {
  title: "Oh Hell",
  blurb: "Say how many tricks you will take, then take exactly that many.",
  credit: "Oh Hell is a traditional game. Here a match is one deal.",
  help: [
    [
      "The deal",
      "Everyone plays alone, with a pack of 52 in which aces are high. After the deal the next card is turned up, and its suit is trumps. The rest stay out of play, unseen.",
    ],
    [
      "Bidding",
      "From the dealer's left, each player bids the number of tricks that they will take. The dealer bids last, and may not make the bids add up to the number of tricks.",
    ],
    [
      "Tricks",
      "The player left of the dealer leads. Follow the suit led if you can; otherwise play anything. The highest trump takes the trick, or else the highest card of the suit led. The taker leads next.",
    ],
    [
      "Scoring",
      "Each trick scores 1, and taking exactly your bid scores 10 more. The highest score wins, shared on a tie.",
    ],
  ],
  value: "Expected score",
  tricks: (most) => `Cards each (1–${most})`,
  trick: "Trick",
  bids: "Bids",
  bid: (number) => `Bid ${number}`,
  noBid: "No bid yet",
  took: (number) => `Took ${number}`,
  askBid: "How many tricks will you take?",
  hooked: (bid, tricks) =>
    `As dealer you may not bid ${bid}: the bids would add up to ${tricks}, the number of tricks.`,
  bidMade: (who, number) => `${who} bid ${number}.`,
  dealt: (dealer, suit) => `${dealer} dealt. ${suit} are trumps.`,
};
