"""Whist, a traditional English game."""

import facedown

SUITS = {"C": "clubs", "D": "diamonds", "S": "spades", "H": "hearts"}
RANKS = "23456789TJQKA"
CARDS = [suit + rank for suit in SUITS for rank in RANKS]


@facedown.game(seats=4, sides=[0, 1, 0, 1], options={"tricks": 13, "target": 5})
def whist(table, tricks, target):
    """Partners sit opposite each other. The dealer's last card is shown, and its suit is trumps.

    Follow suit if you can. The highest trump takes the trick, or else the highest card of the suit
    that was led. Each trick past six scores a point, or past half of them in a shorter hand. The
    first pair to 5 points wins.
    """
    if not 1 <= tricks <= 13:
        raise facedown.InvalidArgumentError("a hand has from 1 to 13 tricks", "tricks")
    if target < 1:
        raise facedown.InvalidArgumentError("play to 1 point or more", "target")
    dealer = 3
    while max(table.scores) < target:
        yield from table.round(play_hand, dealer, tricks)
        dealer = (dealer + 1) % 4
    return table.scores


def play_hand(table, dealer, tricks):
    deck = table.pile("deck", CARDS)
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in range(4)]
    trick = table.pile("trick", seen_by=facedown.EVERYONE)
    taken = table.pile("taken")
    deck.shuffle()
    for hand in hands:
        deck.deal(hand, tricks)
    turned = hands[dealer][-1]
    hands[dealer].show(turned)
    trumps = SUITS[turned[0]]
    table.note("trumps", trumps)

    leader, won = (dealer + 1) % 4, [0, 0, 0, 0]
    for _ in range(tricks):
        card = yield table.ask(leader, hands[leader], prompt="Lead a card")
        hands[leader].move(card, trick)
        led = card[0]
        for step in (1, 2, 3):
            seat = (leader + step) % 4
            following = [card for card in hands[seat] if card[0] == led]
            prompt = "Follow suit" if following else "Play any card"
            card = yield table.ask(seat, following or hands[seat], prompt=prompt)
            hands[seat].move(card, trick)
        powers = [power(card, led, trumps) for card in trick]
        leader = (leader + powers.index(max(powers))) % 4
        won[leader] += 1
        table.announce(f"Seat {leader} takes the trick")
        table.note("tricks", won[leader], seat=leader)
        trick.move_all(taken)

    for side in (0, 1):
        odd_tricks = won[side] + won[side + 2] - tricks // 2
        if odd_tricks > 0:
            table.score(side, odd_tricks, "odd tricks")


def power(card, led, trumps):
    return SUITS[card[0]] == trumps, card[0] == led, RANKS.index(card[1])


@whist.policy
def cheapest_winner(observation):
    """Leads high, takes a trick from the other pair as cheaply as it can, or plays low."""
    trumps, trick = observation.notes["trumps"], observation.pile("trick")
    if not trick:
        return max(observation.moves, key=lambda card: RANKS.index(card[1]))
    led = trick[0][0]
    cards = sorted(observation.moves, key=lambda card: power(card, led, trumps))
    powers = [power(card, led, trumps) for card in trick]
    best = max(powers)
    if powers.index(best) == len(trick) - 2:  # Our partner is winning.
        return cards[0]
    return next((card for card in cards if power(card, led, trumps) > best), cards[0])
