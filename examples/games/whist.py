"""Whist, a traditional English game."""

import facedown

RANKS = "23456789TJQKA"


@facedown.game(seats=4, sides=[0, 1, 0, 1], options={"tricks": 13})
def whist(table, tricks):
    """Follow suit if you can. The last card dealt gives trumps. The pair with more tricks wins."""
    deck = table.pile("deck", [suit + rank for suit in "CDSH" for rank in RANKS])
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in range(4)]
    trick = table.pile("trick", seen_by=facedown.EVERYONE)
    taken = table.pile("taken")
    deck.shuffle()
    for hand in hands:
        deck.deal(hand, tricks)
    trumps = hands[3][-1][0]
    hands[3].show(hands[3][-1])
    table.announce(f"Trumps: {trumps}")
    leader, won = 0, [0, 0]
    for _ in range(tricks):
        for step in range(4):
            seat = (leader + step) % 4
            led = trick[0][0] if trick else None
            following = [card for card in hands[seat] if card[0] == led]
            card = yield table.ask(seat, following or hands[seat])
            hands[seat].move(card, trick)
        best = max(
            trick, key=lambda card: (card[0] == trumps, card[0] == led, RANKS.index(card[1]))
        )
        leader = (leader + trick.index(best)) % 4
        won[leader % 2] += 1
        table.announce(f"Seat {leader} takes the trick: {won[0]} to {won[1]}")
        trick.move_all(taken)
    return won


@whist.policy
def cheapest_winner(observation):
    """Leads high, takes a trick from the other pair as cheaply as it can, or plays low."""
    trumps, trick = observation.announcements[0][-1], observation.pile("trick")
    cards = sorted(observation.moves, key=lambda card: (card[0] == trumps, RANKS.index(card[1])))
    if not trick:
        return max(cards, key=lambda card: RANKS.index(card[1]))

    def power(card):
        return card[0] == trumps, card[0] == trick[0][0], RANKS.index(card[1])

    best = max(trick, key=power)
    if trick.index(best) == len(trick) - 2:
        return cards[0]
    return next((card for card in cards if power(card) > power(best)), cards[0])
