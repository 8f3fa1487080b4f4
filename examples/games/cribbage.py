"""Six-card Cribbage for two. The game is credited to Sir John Suckling, in the 17th century."""

from functools import lru_cache
from itertools import combinations

import facedown

RANKS = "A23456789TJQK"
CARDS = [suit + rank for suit in "CDSH" for rank in RANKS]
RANK = {card: RANKS.index(card[1]) + 1 for card in CARDS}
VALUE = {card: min(RANK[card], 10) for card in CARDS}


@facedown.game(seats=2, options={"target": 121})
def cribbage(table, target):
    """Put two of your six cards in the dealer's crib. Then a starter is turned up, and if it is a
    jack the dealer scores 2. Aces are low and count 1, and pictures count 10.

    Play cards in turn, without taking the count past 31. Score 2 for making it 15 or 31, 2 for each
    pair, and 1 a card for a run of three or more. When neither can play, the last card scores 1
    unless it made 31, and the count starts again.

    Then each hand is counted with the starter, the dealer's second and the crib last: 2 for each
    fifteen and each pair, 1 a card for each run and for a flush, and 1 for the jack of the
    starter's suit. A flush takes the whole hand, and in the crib the starter too.

    The first player to 121 wins, at once.
    """
    if target < 1:
        raise facedown.InvalidArgumentError("play to 1 point or more", "target")
    dealer = 1
    while max(table.scores) < target:
        yield from table.round(play_hand, dealer, target)
        dealer = 1 - dealer
    return table.scores


def play_hand(table, dealer, target):
    deck = table.pile("deck", CARDS)
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in (0, 1)]
    crib = table.pile("crib")
    turned_up = table.pile("starter", seen_by=facedown.EVERYONE)
    deck.shuffle()
    for hand in hands:
        deck.deal(hand, 6)
    table.note("dealer", f"seat {dealer}")

    for seat in (1 - dealer, dealer):
        prompt = f"Put a card in {'your' if seat == dealer else 'their'} crib"
        for _ in range(2):
            card = yield table.ask(seat, hands[seat], secret=True, prompt=prompt)
            hands[seat].move(card, crib)
    [starter] = deck.deal(turned_up)
    if starter[1] == "J":
        table.score(dealer, 2, "his heels")

    yield from pegging(table, 1 - dealer, hands, target)

    for seat, pile in ((1 - dealer, hands[1 - dealer]), (dealer, hands[dealer]), (dealer, crib)):
        if max(table.scores) >= target:
            return
        pile.show()
        where = "the crib" if pile is crib else "the hand"
        for why, points in hand_points(pile.copy(), starter, is_crib=pile is crib).items():
            if points:
                table.score(seat, points, f"{why} in {where}")


def pegging(table, seat, hands, target):
    """Both play out their hands, and then take them back to be counted."""
    in_play = table.pile("in play", seen_by=facedown.EVERYONE)
    played = table.pile("played", seen_by=facedown.EVERYONE)
    kept = [hand.copy() for hand in hands]
    while any(hands):
        count, last, stuck = 0, None, set()
        while count < 31 and len(stuck) < 2:
            if max(table.scores) >= target:
                return
            table.note("count", count)
            if playable := [card for card in hands[seat] if count + VALUE[card] <= 31]:
                card = yield table.ask(seat, playable, prompt="Play a card")
                hands[seat].move(card, in_play)
                count, last = count + VALUE[card], seat
                for why, points in pegging_points(ranks_of(in_play)):
                    table.score(seat, points, why)
            else:
                if hands[seat] and not stuck:
                    table.announce(f"Seat {seat} says go")
                stuck.add(seat)
            seat = 1 - seat
        if count < 31:
            table.score(last, 1, "the last card")
        in_play.move_all(played)
        seat = 1 - last
    table.note("count", None)
    for card in played:
        played.move(card, hands[0] if card in kept[0] else hands[1])


def ranks_of(cards):
    """From 1 for an ace to 13 for a king."""
    return tuple([RANK[card] for card in cards])


def count_of(ranks):
    return sum(min(rank, 10) for rank in ranks)


def is_run(ranks):
    return len(set(ranks)) == len(ranks) == max(ranks) - min(ranks) + 1


# Most points depend on ranks alone, and the bots meet the same ranks again and again.
@lru_cache(maxsize=50_000)
def pegging_points(ranks):
    """What the last of the cards in play scores, as pairs of a reason and its points."""
    found = []
    if (count := count_of(ranks)) in (15, 31):
        found.append(("fifteen" if count == 15 else "thirty-one", 2))
    for size, why in ((4, "four of a kind"), (3, "three of a kind"), (2, "a pair")):
        if ranks[-size:] == ranks[-1:] * size:
            found.append((why, size * (size - 1)))
            break
    if run := max((n for n in range(3, len(ranks) + 1) if is_run(ranks[-n:])), default=0):
        found.append(("a run", run))
    return found


@lru_cache(maxsize=10_000)
def rank_points(ranks):
    """The points for fifteens, pairs and runs among these sorted ranks."""
    groups = [group for size in range(2, 6) for group in combinations(ranks, size)]
    runs = [len(group) for group in groups if len(group) >= 3 and is_run(group)]
    longest = max(runs, default=0)
    return {
        "fifteens": 2 * sum(count_of(group) == 15 for group in groups),
        "pairs": 2 * sum(a == b for a, b in combinations(ranks, 2)),
        "runs": longest * runs.count(longest),
    }


def hand_points(cards, starter, is_crib=False):
    """What four cards score with the starter, by reason."""
    suits = {card[0] for card in cards}
    flush = 5 if suits == {starter[0]} else 4 if len(suits) == 1 and not is_crib else 0
    nob = int(starter[0] + "J" in cards)
    ranks = tuple(sorted(ranks_of([*cards, starter])))
    return rank_points(ranks) | {"a flush": flush, "his nob": nob}


@cribbage.policy
def count_ahead(observation):
    """Keeps the four cards that score most on average, and pegs what it can without risk."""
    if "count" not in observation.notes:
        ranks = tuple(sorted(ranks_of(observation.moves)))
        rank = rank_to_throw(ranks, observation.notes["dealer"] == f"seat {observation.seat}")
        return next(card for card in observation.moves if RANK[card] == rank)

    in_play, count = ranks_of(observation.pile("in play")), observation.notes["count"]

    def promise(card):
        gain = sum(points for _, points in pegging_points((*in_play, RANK[card])))
        # Any of the sixteen ten-cards would make these counts 15 or 31.
        risky = count + VALUE[card] in (5, 21)
        return gain - risky, count + VALUE[card] < 5, VALUE[card]

    return max(observation.moves, key=promise)


@lru_cache(maxsize=50_000)
def rank_to_throw(ranks, our_crib):
    def promise(kept):
        fives_thrown = ranks.count(5) - kept.count(5)
        return average_points(kept) + (2 if our_crib else -2) * fives_thrown

    best = max(combinations(ranks, 4), key=promise)
    return next(rank for rank in ranks if ranks.count(rank) > best.count(rank))


@lru_cache(maxsize=2000)
def average_points(ranks):
    with_starters = (tuple(sorted((*ranks, starter))) for starter in range(1, 14))
    return sum(sum(rank_points(five).values()) for five in with_starters) / 13
