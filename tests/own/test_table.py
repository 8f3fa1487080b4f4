"""What the table and its piles do, and what each seat sees of it."""

import json
from collections import Counter
from collections.abc import Sequence

import pytest
from google.protobuf.json_format import MessageToJson

import facedown
from facedown import EVERYONE
from tests.own.helpers import after, forget_games, log, start  # noqa: F401


def seen(match, kind):
    """By seat, the cards of the last event of that kind."""
    return [
        [event[kind] for event in log(match, seat) if kind in event][-1].get("cards")
        for seat in range(match.seats)
    ]


def test_a_pile_reads_as_a_sequence_with_its_top_card_last():
    def script(table):
        pile, empty = table.pile("pile", ["a", "b", "a", "c"]), table.pile("empty")
        assert isinstance(pile, Sequence)
        assert (len(pile), pile[0], pile[-1], pile[1:3]) == (4, "a", "c", ["b", "a"])
        assert (list(pile), list(reversed(pile))) == (list("abac"), list("caba"))
        assert ("b" in pile, "z" in pile, pile.count("a"), pile.index("c")) == (True, False, 2, 3)
        assert (bool(pile), bool(empty), pile.name) == (True, False, "pile")
        assert [*"z"] + pile + empty == list("zabac")  # noqa: RUF005
        assert f"{pile}" == "['a', 'b', 'a', 'c']"
        assert pile.deal(empty) == ["c"]

    after(script)


def test_a_pile_equals_a_list_of_its_cards_but_no_other_pile():
    def script(table):
        one, other = table.pile("one", "ab"), table.pile("other", "ab")
        assert (one == ["a", "b"], one != ["b", "a"], table.pile("none") == []) == (True,) * 3
        assert (one == other, [one, other].index(other), {one: 1, other: 2}[one]) == (False, 1, 1)
        one.copy().clear()
        assert one.copy() == ["a", "b"]

    after(script)


def test_deal_move_and_move_all_put_cards_on_top():
    def script(table):
        deck, hand = table.pile("deck", "abacde"), table.pile("hand", "z")
        assert deck.deal(hand, 2) == ["e", "d"]
        assert (deck.deal(hand, 0), list(hand)) == ([], list("zed"))
        deck.move("a", hand)
        assert (list(deck), list(hand)) == (list("abc"), list("zeda"))
        deck.move("a", deck)
        deck.move_all(hand)
        assert (list(deck), list(hand)) == ([], list("zedabca"))

    after(script)


def test_a_pile_may_change_while_a_loop_reads_it():
    def script(table):
        hand, out = table.pile("hand", "abc"), table.pile("out")
        for card in hand:
            hand.move(card, out)
        assert list(out) == list("abc")

    after(script)


def test_everyone_knows_what_a_pile_starts_with():
    match = after(lambda table: table.pile("hand", ["x", "x", "y"], seen_by=1))
    for seat in range(3):
        assert log(match, seat)[0] == {"pile": {"name": "hand", "cards": [*"xxy"], "seenBy": [1]}}


def test_piles_of_one_name_are_told_apart():
    match = after(lambda table: [table.pile(name) for name in ("a", "a #2", "a", "a")])
    names = [event["pile"]["name"] for event in log(match, 0)[:-1]]
    assert names == ["a", "a #2", "a #3", "a #4"]


@pytest.mark.parametrize(
    ("source", "target", "seats"),
    [
        *[((), None, []), (0, (), [0]), ((), 1, [1]), (0, 2, [0, 2]), ([1, 2], (), [1, 2])],
        *[((), EVERYONE, [0, 1, 2]), (EVERYONE, (), [0, 1, 2]), (range(2), {1}, [0, 1])],
    ],
)
@pytest.mark.parametrize("way", ["deal", "move", "move_all"])
def test_all_see_how_many_cards_move_and_who_sees_either_pile_sees_which(
    source, target, seats, way
):
    def script(table):
        one, other = table.pile("one", ["x"], source), table.pile("other", seen_by=target)
        getattr(one, way)(*["x"] * (way == "move"), other)

    match = after(script)
    for seat in range(3):
        moved = {"pile": "one", "to": "other", "count": 1} | (
            {"cards": ["x"]} if seat in seats else {}
        )
        assert log(match, seat)[2] == {"moved": moved}


@pytest.mark.parametrize(
    ("arguments", "cards"),
    [
        ({}, [["a", "b"]] * 3),
        ({"card": "a"}, [["a"]] * 3),
        ({"card": "b", "to": 1}, [["b"], ["b"], None]),
        ({"to": [2]}, [["a", "b"], None, ["a", "b"]]),
    ],
)
def test_show_leaves_the_cards_where_they_are(arguments, cards):
    def script(table):
        hand = table.pile("hand", "ab", seen_by=0)
        hand.show(**arguments)
        assert list(hand) == ["a", "b"]

    assert seen(after(script), "shown") == cards


def test_a_shuffle_is_fair_follows_the_seed_and_shows_only_to_who_sees_the_pile():
    def order(seed):
        match = after(lambda table: table.pile("hand", "abc", seen_by=0).shuffle(), 2, seed)
        mine, theirs = seen(match, "shuffled")
        assert theirs is None
        return "".join(mine)

    counts = Counter(map(order, range(180)))
    assert len(counts) == 6
    assert min(counts.values()) > 15
    assert order(7) == order(7)


def test_a_die_is_public_and_goes_from_1_to_its_sides():
    rolls = []
    match = after(lambda table: rolls.extend(table.roll(4) for _ in range(100)))
    assert set(rolls) == {1, 2, 3, 4}
    for seat in range(3):
        assert log(match, seat)[:-1] == [{"rolled": {"sides": 4, "result": n}} for n in rolls]


def test_everyone_hears_an_announcement():
    match = after(lambda table: [table.announce(text) for text in ("<b>♠</b>\n", "", 7)])
    for seat in range(3):
        assert log(match, seat)[:-1] == [{"announced": text} for text in ("<b>♠</b>\n", "", "7")]


@pytest.mark.parametrize("secret", [False, True])
def test_all_see_who_is_asked_and_only_that_seat_sees_the_choices(secret):
    def asking(table):
        move = yield table.ask(1, ["b", "a", "b"], secret=secret)
        return [move == "b", 0, 0]

    match = start(asking)
    assert (match.to_move, match.legal_moves()) == ((1,), ["a", "b"])
    with pytest.raises(facedown.NotYourTurnError):
        match.play("a", 0)
    with pytest.raises(facedown.IllegalMoveError):
        match.play("c")
    match.play("b")
    asked = {"seat": 1} | ({"secret": True} if secret else {})
    ended = {"ended": {"scores": [1, 0, 0]}}
    assert log(match, 1) == [{"asked": asked | {"moves": ["a", "b"]}}, {"answered": "b"}, ended]
    assert log(match, 2) == [{"asked": asked}, {"answered": "" if secret else "b"}, ended]


def test_moves_that_differ_only_in_case_or_spaces_are_different_moves():
    def fussy(table):
        moves = ["ace", "Ace", " ace", "play: ace"]
        return [moves.index((yield table.ask(0, moves)))]

    for score, move in enumerate(["ace", "Ace", " ace", "play: ace"]):
        match = start(fussy, 1)
        match.play(move)
        assert match.scores == [score]


def test_deals_that_a_seat_cannot_tell_apart_give_it_one_observation_and_one_answer():
    def guess(table):
        deck = table.pile("deck", "abcd")
        hands = [table.pile("hand", seen_by=seat) for seat in range(2)]
        deck.shuffle()
        for hand in hands:
            deck.deal(hand)
        return [(yield table.ask(0, "abcd")) == hands[1][0], 0.5]

    answers, deals = {}, set()
    for seed in range(24):
        match = start(guess, 2, seed)
        deals.add(str(match.record()["chance"]))
        text = MessageToJson(match.observation(0))
        answer = facedown.best_move(json.loads(text), iterations=20, seed=1)
        assert answers.setdefault(text, answer.candidates) == answer.candidates
    assert len(answers) == 4 < len(deals)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (lambda table, pile: pile.deal(pile, 3), "has 2 cards, too few to deal 3"),
        (lambda table, pile: pile.deal(pile, -1), "the count must be from 0"),
        (lambda table, pile: pile.deal(2, pile), "must go to a pile of this table, not int"),
        (lambda table, pile: pile.move("SECRET-3", pile), "that card is not in 'pile'"),
        (lambda table, pile: pile.move(pile[:1], pile), "a card must be a string, not list"),
        (lambda table, pile: pile.show(to=3), "to must be from 0 to 2"),
        (lambda table, pile: table.pile("n", [1]), "a card must be a string, not int"),
        (lambda table, pile: table.pile("n", seen_by="all"), "seen_by must be a whole number"),
        (lambda table, pile: table.roll(0), "sides must be from 1"),
        (lambda table, pile: table.ask(3, "a"), "the seat must be from 0 to 2"),
        (lambda table, pile: table.ask(0, []), "seat 0 is asked, but has no move"),
        (lambda table, pile: table.ask(0, range(2)), "a move must be a string, not int"),
        (lambda table, pile: {}[pile[0]], "it raised KeyError"),
        (lambda table, pile: table.announce("\ud800"), "it raised UnicodeEncodeError"),
    ],
)
def test_a_misuse_gives_the_line_and_no_card(script, words):
    with pytest.raises(facedown.FailedPreconditionError, match=words) as caught:
        after(lambda table: script(table, table.pile("pile", ["SECRET-1", "SECRET-2"])))
    assert "scripted failed at helpers.py:" in str(caught.value)
    assert "SECRET" not in str(caught.value)


def test_rules_that_fail_leave_the_match_as_it_was():
    def brittle(table):
        table.pile("deck", "abcdef").shuffle()
        move = yield table.ask(0, ["0", "1"])
        table.roll(6)
        return [1 / int(move)]

    match = start(brittle, 1)
    before = match.record(), match.observation(0)
    line = brittle.__code__.co_firstlineno + 4
    with pytest.raises(facedown.FailedPreconditionError, match=rf"test_table\.py:{line}: "):
        match.play("0")
    assert (match.record(), match.observation(0)) == before
    match.play("1")
    assert match.scores == [1]
