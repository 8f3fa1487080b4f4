"""Rounds, scores, notes, prompts and goals: what the rules get, and what a seat is told."""

import json

import pytest
from google.protobuf.json_format import MessageToDict

import facedown
from facedown.engine.match import restore
from tests.own.helpers import after, forget_games, log, play_out, start  # noqa: F401


def high_card(table, dealer):
    deck = table.pile("deck", "123456")
    hands = [table.pile(f"hand {seat}", seen_by=seat) for seat in (0, 1)]
    played = table.pile("played", seen_by=facedown.EVERYONE)
    deck.shuffle()
    table.note("dealer", dealer)
    for hand in hands:
        deck.deal(hand, 2)
    for seat, hand in enumerate(hands):
        hand.move((yield table.ask(seat, hand, prompt="Play a card")), played)
        table.note("card", played[-1], seat=seat)
    winner = int(played[1] > played[0])
    table.score(winner, 2, "the higher card")
    return winner


def series(table):
    table.note("target", 9)
    dealer = 0
    while max(table.scores) < 9:
        dealer = yield from table.round(high_card, dealer)
    return table.scores


def play(match, moves):
    for _ in range(moves):
        match.play(match.legal_moves()[0])
    return match


def kinds(events):
    return [next(iter(event)) for event in events]


def test_a_finished_round_is_one_event():
    match, sizes = start(series, 2), []
    for _ in range(5):
        sizes.append(len(log(match, 0)))
        seen = log(play(match, 2), 0) if len(sizes) < 5 else log(match, 0)
    assert sizes == list(range(sizes[0], sizes[0] + 5))
    assert kinds(seen[:6]) == ["noted", *["finished"] * 4, "began"]
    assert (match.round, seen[4]["finished"]["scores"]) == (4, match.scores)
    assert seen[6]["pile"]["name"] == "deck"


def test_a_description_has_the_scores_the_sheet_the_notes_and_the_prompt():
    match = play(start(series, 2), 3)
    asked, waiting = (facedown.describe(match.observation(seat)) for seat in (1, 0))
    winner = match.scores.index(2)
    assert list(asked.scores) == list(asked.own.rounds[0].scores) == match.scores
    assert [(note.name, note.text) for note in asked.own.notes] == [
        ("target", "9"),
        ("dealer", str(winner)),
        ("card", match.moves[-1][1]),
    ]
    assert [note.HasField("seat") for note in asked.own.notes] == [False, False, True]
    assert (asked.own.prompt, waiting.own.prompt) == ("Play a card", "")
    assert log(match, 0)[-1] == {"asked": {"seat": 1}}


def test_the_end_of_a_round_and_of_the_match_show_that_round_in_full():
    match = play(start(series, 2), 4)
    ended = facedown.describe(match.previous_round(0))
    assert (ended.phase, list(ended.to_move), len(ended.own.rounds)) == ("round_over", [], 2)
    assert list(ended.own.piles[-1].cards) == [move for _, move in match.moves[2:]]
    last = facedown.describe(play_out(match).observation(0))
    assert list(last.own.piles[-1].cards) == [move for _, move in match.moves[-2:]]
    assert (last.phase, list(last.winners)) == ("match_over", match.winners)
    assert len(last.own.rounds) == match.round + 1


def test_a_client_may_send_finished_rounds_in_full():
    match = play(start(series, 2), 2)
    brief = MessageToDict(match.observation(0))
    full = MessageToDict(match.previous_round(0))
    full["own"]["log"] += brief["own"]["log"][2:]
    answers = [facedown.best_move(seen, iterations=50, seed=1) for seen in (brief, full)]
    assert answers[0].candidates == answers[1].candidates


def test_a_record_holds_every_round():
    match = play_out(start(series, 2))
    record = json.loads(json.dumps(match.record()))
    assert len(record["chance"]) == match.round + 1 == len(record["moves"]) / 2
    assert restore(record).observation(1) == match.observation(1)


def test_a_reshuffle_in_one_round_leaves_the_next_deal_alone():
    def deal(table):
        deck = table.pile("deck", "abcdefgh", seen_by=0)
        deck.shuffle()
        if (yield table.ask(0, ["keep", "shuffle"])) == "shuffle":
            deck.shuffle()

    def twice(table):
        for _ in range(2):
            yield from table.round(deal)
        return [0]

    matches = [start(twice, 1) for _ in range(2)]
    matches[0].play("keep")
    matches[1].play("shuffle")
    assert log(matches[0], 0) == log(matches[1], 0)


@pytest.mark.parametrize(
    "result", [None, 2.0, True, "7", [1, ["a"]], {"z": 1, "a": 2}, {7: 0, "7": 1, "#7": 2, -1: 3}]
)
def test_a_bot_gives_the_rules_the_very_result_that_the_round_gave(result):
    def telling(table):
        got = yield from table.round(lambda _table: result)
        table.announce(repr(got))
        return [int((yield table.ask(0, "01")))]

    match = start(telling, 1)
    assert log(match, 0)[1] == {"announced": repr(result)}
    assert facedown.best_move(match.observation(0), iterations=8).move == "1"


def test_a_search_runs_neither_a_finished_round_nor_the_next():
    ran = []

    def numbered(table, number):
        ran.append(number)
        table.score(int((yield table.ask(0, "01"))), 1)

    def five(table):
        for number in range(5):
            yield from table.round(numbered, number)
        return table.scores

    match = play(start(five, 2), 2)
    ran.clear()
    assert facedown.best_move(match.observation(0), iterations=40).move == "0"
    assert set(ran) == {2}


def test_fractions_that_add_up_alike_are_a_tie():
    def tenths(table):
        for side, points in ((0, 0.1), (0, 0.2), (1, 0.3)):
            table.score(side, points)
        yield table.ask(0, "a")
        return table.scores

    assert play_out(start(tenths, 2)).winners == [0, 1]


def test_a_policy_sees_the_same_in_a_search_as_in_the_real_position():
    seen = []

    @facedown.game(2)(series).policy
    def watch(observation):
        facts = observation.scores, observation.notes, observation.history, list(observation.log)
        seen.append((observation.seat, *facts, observation.pile("hand 1"), observation.prompt))
        return observation.moves[0]

    match = play(facedown.new_match("series", seed=1), 2)
    first = facedown.best_move(match.observation(0), "greedy").move
    facedown.best_move(match.observation(0), iterations=200, seed=1)
    in_search = list(seen)
    match.play(first)
    facedown.best_move(match.observation(1), "greedy")
    assert (seen[-1] in in_search, seen[-1][-1]) == (True, "Play a card")
    assert seen[-1][1:3] == (
        match.scores,
        {"target": 9, "dealer": match.scores[1] // 2, ("card", 0): first},
    )


def test_a_note_goes_when_it_is_set_to_none():
    def noting(table):
        for value in ("S", "S", ("H", 1)):
            table.note("trumps", value)
        table.note("bid", 3, seat=1)
        table.note("bid", None, seat=1)

    match = after(noting)
    assert kinds(log(match, 2)).count("noted") == 4
    assert [note.text for note in facedown.describe(match.observation(2)).own.notes] == ["H, 1"]


def test_a_seat_that_sees_a_pile_knows_which_copy_left_it():
    def taking(table):
        row = table.pile("row", "aba", seen_by=1)
        row.move(row[0], table.pile("out", seen_by=facedown.EVERYONE))

    match = after(taking)
    assert list(facedown.describe(match.observation(1)).own.piles[0].cards) == ["b", "a"]
    assert "copiesAbove" not in str(log(match, 0))


def idle(table):
    return table.pile("inner", "a")


@pytest.mark.parametrize(
    ("misuse", "words"),
    [
        (lambda t: t.round(lambda t: t.round(idle)), "do not nest"),
        (lambda t: t.round(lambda _, pile: len(pile), t.pile("outer")), "may not touch 'outer'"),
        (lambda t: t.round(lambda t, to: idle(t).deal(to), t.pile("outer")), "may not touch"),
        (lambda t: t.round(lambda _: {1}), "result must be None, numbers"),
        (lambda t: t.round(lambda _: float("nan")), "result must be finite"),
        (lambda t: t.round(lambda _: "x" * 1000), "1,000 characters"),
        (lambda t: t.round(idle(t)), "the function itself"),
        (lambda t: t.round(idle) and (), "never played"),
        (lambda t: t.score(2, 1), "the side must be from 0 to 1"),
        (lambda t: t.score(0, "1"), "must be a number"),
        (lambda t: t.note("pot", object()), "a note must be"),
        (lambda t: t.ask(0, "a", prompt="x" * 1001), "a prompt may have"),
    ],
)
def test_a_misuse_is_named(misuse, words):
    def wrong(table):
        yield from misuse(table)
        return [0, 0]

    with pytest.raises(facedown.FailedPreconditionError, match=words):
        start(wrong, 2)


def test_a_round_s_piles_are_gone_when_it_ends():
    def keeping(table):
        kept = []
        yield from table.round(lambda table: kept.append(idle(table)))
        return [len(kept[0])]

    with pytest.raises(facedown.FailedPreconditionError, match="cleared when its round ended"):
        start(keeping, 1)


def test_the_limits_count_a_finished_round_as_one_event():
    def busy(table):
        deck = table.pile("deck", map(str, range(500)))
        deck.shuffle()

    def long(table, rounds):
        for _ in range(rounds):
            yield from table.round(busy)
        return [int((yield table.ask(0, "01")))]

    seen = start(long, 1, options={"rounds": 100}).observation(0)
    assert facedown.best_move(seen, iterations=8).move == "1"
    with pytest.raises(facedown.FailedPreconditionError, match="after 1,000 rounds"):
        facedown.new_match("long", rules={"rounds": 1001})


def test_rules_may_refuse_an_option_in_their_own_words():
    def sized(table, cards):
        if cards == 7:
            raise facedown.InvalidArgumentError("is unlucky", "cards")
        table.pile("deck", "abc").deal(table.pile("hand"), cards)
        yield table.ask(0, "a")
        raise facedown.InvalidArgumentError("the top card is c")

    match = start(sized, 1, options={"cards": 1})
    with pytest.raises(facedown.InvalidArgumentError, match=r"^rules.cards: is unlucky$"):
        facedown.new_match("sized", rules={"cards": 7})
    with pytest.raises(facedown.FailedPreconditionError, match="may not allow this cards"):
        facedown.new_match("sized", rules={"cards": 4})
    with pytest.raises(facedown.FailedPreconditionError, match=r"raised InvalidArgumentError$"):
        match.play("a")


@pytest.mark.parametrize(
    ("place", "event", "words"),
    [
        (1, {"finished": {"scores": [1]}}, r"log\[1\].finished.scores: must list 2"),
        (1, {"finished": {"scores": [1, 1e300]}}, "must be within"),
        (1, {"finished": {"scores": [0, 2], "result": "[" * 900}}, "result: must be JSON"),
        (1, {"finished": {"scores": [9, 0], "result": "0"}}, r'log\[2\].* give {"ended"'),
        (0, {"noted": {"name": "target", "value": r'"\ud800"'}}, "value: must be JSON"),
        (2, {"began": 2}, "must be 1"),
        (3, {"began": 1}, "before the last round has finished"),
        (0, {"noted": {"name": "target", "value": "10"}}, r'log\[0\].*"value": "9"'),
        (0, {"noted": {"name": "target", "seat": 2}}, "seat"),
        (0, {"scored": {"side": 2}}, "side"),
    ],
)
def test_a_log_with_rounds_is_checked(place, event, words):
    seen = MessageToDict(play(start(series, 2), 2).observation(0))
    seen["own"]["log"][place] = event
    with pytest.raises(facedown.InvalidArgumentError, match=words):
        facedown.legal_moves(seen)
