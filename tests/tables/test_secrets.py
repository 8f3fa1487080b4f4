"""No view, event, hint or error tells a seat what it may not know."""

import random
import re
import time

import pytest
from google.protobuf.json_format import MessageToJson

import facedown
from facedown.search.driver import Search
from facedown.search.seeds import derive
from facedown.server.tables.table import Table
from facedown.v1.bot_service_pb2 import STOPPED_BY_PROOF
from tests.tables.seats import GREEDY, PERSON, QUICK, SHORT_HASP, Refused, Seat, sit

SEED = 7_391_640_285_117_003
HINT = {"bot": QUICK | {"seed": 1}, "beliefs": True}


def told(seat, method, **fields):
    """The answer or the error, as text."""
    try:
        return MessageToJson(seat(method, **fields))
    except Refused as refusal:
        return str(refusal)


@pytest.mark.parametrize(
    ("game", "count", "rules"),
    [
        ("hasp", 4, SHORT_HASP),
        ("basketball", 2, {}),
        ("oh_hell", 4, {}),
        ("hearts", 4, {"hearts": {"rounds": 1}}),
        ("spades", 4, {"spades": {"rounds": 1}}),
    ],
)
def test_over_a_whole_match_a_seat_gets_its_observation_and_no_more(call, game, count, rules):
    seats = sit(call, game, [PERSON] * count, rules=rules, seed=SEED)
    match = facedown.new_match(game, seed=SEED, rules=rules)
    choose = random.Random(1).choice
    observed = [[match.observation(number)] for number in range(count)]
    while not match.over:
        mover = choose(match.to_move)
        hint = seats[mover]("GetHint", **HINT)
        *_, alone = facedown.analyze(
            match.observation(mover), "ismcts", iterations=100, seed=1, beliefs=True
        )
        assert (hint.candidates, hint.beliefs) == (alone.candidates, alone.beliefs)
        for method in ("GetRecord", "GetReview"):
            assert told(seats[mover], method).endswith("not given until the match is over")
        move, number = hint.move, match.round
        seats[mover]("PlayMove", turn=hint.turn, move=move)
        match.play(move, mover)
        for watcher, observations in enumerate(observed):
            if match.round > number:
                observations.append(match.previous_round(watcher))
            observations.append(match.observation(watcher))

    for seat, observations in zip(seats, observed, strict=True):
        for event, observation in zip(seat.events(), observations, strict=True):
            assert str(SEED) not in MessageToJson(event)
            got, expected = event.view.description, facedown.describe(observation)
            if got.phase in ("open", "pass"):
                for description in (got, expected):
                    description.ClearField("to_move")
                    description.ClearField("legal_moves")
            assert got == expected
        assert str(SEED) not in told(seat, "GetRecord") + told(seat, "GetReview", bot=QUICK)


def test_nothing_names_a_card_that_another_seat_still_holds(call):
    seats = sit(call, "oh_hell", [PERSON] * 3, seed=SEED)
    while not (views := [seat.view() for seat in seats])[0].over:
        mover = views[0].description.to_move[0]
        for number, seat in enumerate(seats):
            hidden = {
                card
                for view in views
                for card in view.description.observation.oh_hell.hand
                if view.seat != number
            }
            heard = told(seat, "PollEvents", after=views[0].sequence - 1)
            heard += told(seat, "GetHint", bot=QUICK)
            heard += told(seat, "PlayMove", turn=views[number].turn or 1, move="bid:17")
            assert hidden.isdisjoint(re.findall(r"\w+", heard))
        seats[mover].play(views[mover])


@pytest.mark.parametrize("first", [0, 1])
def test_every_answer_is_the_same_whichever_card_the_other_seat_chose(call, first):
    def everything(choice):
        seats = sit(call, "basketball", [PERSON, PERSON], seed=1)
        other, me = seats[first], seats[1 - first]
        cards = other.view().description.legal_moves
        assert other.play(other.view(), choice).move == cards[choice]
        foreign = sorted(set(cards) - set(me.view().description.legal_moves))
        assert foreign
        heard = [told(me, method) for method in ("GetView", "PollEvents", "GetRecord", "GetReview")]
        heard += [told(me, "GetHint", **HINT), next(me("WatchEvents", after=1))]
        return heard + [
            told(me, "PlayMove", turn=turn, move=move) for turn in (0, 1, 2) for move in foreign
        ]

    assert everything(0) == everything(1)


def test_no_pass_shows_in_another_seats_events(call):
    seats, passes = sit(call, "hearts", [PERSON] * 4, seed=SEED), []
    for seat in seats * 3:
        passes.append(seat.play(seat.view()))
    assert all(event.move.startswith("pass:") for event in passes)
    for number, seat in enumerate(seats):
        told_of = [event.move for event in seat.events(after=1)]
        assert told_of == [event.move if event.seat == number else "" for event in passes]


def test_an_exchange_in_spades_shows_only_to_the_partners(call):
    seats = sit(call, "spades", [PERSON] * 4, rules={"spades": {"nilPass": 1}}, seed=SEED)
    passes = []
    while (view := seats[0].view()).description.phase != "play":
        seat = seats[view.description.to_move[0]]
        mine = seat.view()
        wanted = "bid:0" if seat is seats[0] else "bid:3"
        move = wanted if view.description.phase == "bid" else mine.description.legal_moves[0]
        seat("PlayMove", turn=mine.turn, move=move)
        passes += [move[5:]] * move.startswith("pass:")
    assert len(passes) == 2
    for number, seat in enumerate(seats):
        heard = told(seat, "PollEvents")
        assert [card in heard for card in passes] == [number % 2 == 0] * 2


def test_a_bare_move_is_the_same_move(call):
    me = sit(call, "basketball", [PERSON, PERSON], seed=1)[0]
    move = me.view().description.legal_moves[0]
    bare = move.removeprefix("open:").lower()
    made, *retries = (me("PlayMove", turn=1, move=text).event for text in (bare, move, bare))
    assert (made.move, retries) == (move, [made, made])


def test_bots_keep_their_seeds_and_their_hands(call):
    players = [PERSON, {"bot": QUICK | {"seed": 424_242}}, {"bot": QUICK}]
    me, bot, _ = sit(call, "oh_hell", players, seed=SEED)
    assert bot.token == ""
    assert told(bot, "GetView").startswith("INVALID_ARGUMENT: seatToken: is required")
    me.play_out()
    heard = "".join(told(me, method) for method in ("GetView", "PollEvents", "GetRecord"))
    assert not re.search(r"\bseed\b", heard)
    for secret in (SEED, 424_242, derive(SEED, "bot/2/1")):
        assert str(secret) not in heard


def test_a_token_for_a_table_of_bots_only_watches(call):
    watcher = sit(call, "hasp", [GREEDY] * 2)[0]
    assert "can only watch" in told(watcher, "PlayMove", turn=1, move="predict:pass")


def test_a_token_opens_one_seat_of_one_table(call):
    mine, theirs = (sit(call, "hasp", [PERSON] * 4, seed=1) for _ in range(2))
    tokens = {seat.token for seat in mine + theirs}
    assert len(tokens) == 8
    assert min(map(len, tokens)) >= 32
    assert [seat.view().seat for seat in mine] == [0, 1, 2, 3]
    stranger = Seat(call, mine[0].keys, 0)
    answers = set()
    for token in (theirs[0].token, mine[0].keys.owner_token, "ａ"):
        stranger.token = token
        methods = ("GetView", "PlayMove", "PollEvents", "GetHint", "GetRecord", "GetReview")
        answers |= {told(stranger, method) for method in methods}
    theirs[0].keys.table_id = "' OR 1=1 --"
    (answer,) = answers | {told(theirs[0], "GetView")}
    assert answer.startswith("NOT_FOUND")


@pytest.mark.parametrize("budget", [{"timeMs": 400}, {"iterations": 20_000}])
def test_a_bot_with_a_proof_replies_no_sooner_than_one_without(call, monkeypatch, budget):
    answers, moved, answer, play = [], {}, Search.answer, Table.play

    def answered(search):
        found = answer(search)
        # The bots of earlier tests' tables may still be playing on this server.
        if not {search.budget.time_ms, search.budget.iterations} & {*budget.values()}:
            return found
        if not answers:
            # The bid is the slow one, whatever the machine.
            found.elapsed_ms = 400
        answers.append((found.stopped_by, time.monotonic() - found.elapsed_ms / 1000))
        return found

    async def played(table, seat, *move):
        moved.setdefault(table.id, []).extend([time.monotonic()] * (seat == 2))
        return await play(table, seat, *move)

    monkeypatch.setattr(Search, "answer", answered)
    monkeypatch.setattr(Table, "play", played)
    players, rules = [PERSON, PERSON, {"bot": budget}], {"ohHell": {"tricks": 2}}
    seats = sit(call, "oh_hell", players, rules=rules, seed=SEED)[:2]
    while not seats[0].view().over:
        for seat in seats:
            if (view := seat.view()).turn:
                seat.play(view)
        time.sleep(0.01)
    assert STOPPED_BY_PROOF in dict(answers)
    times = zip(moved[seats[0].keys.table_id], answers, strict=True)
    assert all(at - began > 0.39 for at, (_, began) in times)
