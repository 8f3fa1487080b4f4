"""A position that arose always gets a move, and only a log that is shown to be wrong is refused."""

import re
import zlib
from itertools import count

import pytest

import facedown
from facedown.authoring.bots import worker
from facedown.engine import registry
from facedown.engine.registry import open_view
from facedown.search import driver
from facedown.v1.bot_service_pb2 import STOPPED_BY_NO_DEAL, STOPPED_BY_TIME, Bot
from tests.own.helpers import forget_games, start  # noqa: F401
from tests.own.positions import position, sample_games  # noqa: F401


def sealed(table):
    """No search can find the order behind the checksum."""
    deck = table.pile("deck", map(str, range(30)))
    deck.shuffle()
    table.announce(zlib.crc32(repr(deck).encode()))
    return [int((yield table.ask(0, "012"))), 1]


@pytest.fixture
def clock(monkeypatch):
    """A millisecond passes whenever a search looks."""
    ticks = count()
    monkeypatch.setattr(worker, "monotonic", lambda: next(ticks) / 1000)
    for module in (driver, registry):
        monkeypatch.setattr(module, "time", type("time", (), {"monotonic": worker.monotonic}))


@pytest.mark.parametrize("bot", ["ismcts", "expert"])
def test_without_a_deal_the_policy_moves_and_the_answer_says_so(bot, clock):
    facedown.game(2)(sealed).policy(lambda _observation: "1")
    seen = facedown.new_match("sealed").observation(0)
    found = facedown.best_move(seen, bot, time_ms=50, beliefs=True)
    assert (found.move, found.iterations, found.stopped_by) == ("1", 0, STOPPED_BY_TIME)
    assert re.match(r"The move is the policy's.* in time.* log\[2\].*announced", found.fallback)
    assert [c.HasField("value") for c in found.candidates] == [False] * 3
    assert found.elapsed_ms < 60


def test_a_budget_of_iterations_gives_up_too_and_needs_no_policy():
    found = facedown.best_move(start(sealed, 2).observation(0), "beginner")
    assert (found.move in "012", found.stopped_by) == (True, STOPPED_BY_NO_DEAL)
    assert "by lot" in found.fallback


def test_the_clock_stops_a_playout_halfway(clock):
    def long(table):
        for _ in range(2900):
            yield table.ask(0, "ab")
        return [0, 0]

    found = facedown.best_move(start(long, 2).observation(0), time_ms=40)
    assert (found.iterations, found.elapsed_ms < 50) == (0, True)
    assert "time ran out" in found.fallback


def test_what_needs_no_deal_looks_for_none():
    facedown.game(2)(sealed).policy(lambda _observation: "1")
    view = open_view(facedown.new_match("sealed").observation(0))
    assert view.legal_moves() == list(view.describe().legal_moves)
    assert driver.think(view, Bot(name="greedy")).move == "1"
    assert not driver.think(view, Bot(name="random")).fallback
    assert "finder" not in vars(view)


def test_a_difference_before_the_rules_look_at_a_hidden_card_is_refused_at_once():
    seen = position("whist", 1, 0.5).observation(0)
    dealt = [line for line, event in enumerate(seen.own.log) if event.moved.to == "hand 2"]
    seen.own.log[dealt[0]].moved.to = "hand 3"
    seen.own.log[dealt[0] + 1].moved.to = "hand 2"
    with pytest.raises(facedown.InvalidArgumentError, match='"to": "hand 2"') as refusal:
        facedown.legal_moves(seen)
    assert refusal.value.field == f"own.log[{dealt[0]}]"
    assert "cards" not in refusal.value.reason


def forgiving(look):
    def looking(card):
        try:
            return look(card)
        except BaseException:
            return None

    return looking


@pytest.mark.filterwarnings("error")
def test_a_finally_in_the_rules_does_not_get_a_real_position_refused():
    def tidy(table):
        deck = table.pile("deck", "abc")
        deck.shuffle()
        try:
            yield table.ask(1, deck, secret=True)
            yield table.ask(0, "ab")
        finally:
            table.announce("That is all")
        return [0, 0]

    match = start(tidy, 2)
    match.play("a")
    assert not facedown.best_move(match.observation(0), iterations=10).fallback


@pytest.mark.parametrize(
    "look",
    [
        lambda card: card == "c",
        lambda card: card in "c",
        lambda card: card in {"c"},
        lambda card: f"{card}" == "c",
        lambda card: card > "b",
        lambda card: "c" in card,
        lambda card: card.upper() == "C",
        lambda card: isinstance(card, str),
        forgiving(lambda card: card.upper()),
        forgiving(lambda card: int(card, 16)),
        forgiving(lambda card: card in "c"),
    ],
)
def test_what_follows_from_a_hidden_card_is_never_refused(look):
    def telling(table):
        deck = table.pile("deck", "abc")
        deck.shuffle()
        [card] = deck.deal(table.pile("hand"))
        table.announce(look(card))
        return [len((yield table.ask(0, "ab")))]

    for seed in range(8):
        assert facedown.legal_moves(start(telling, 1, seed).observation(0)) == ["a", "b"]


def test_the_place_of_a_card_that_may_have_a_hidden_copy_is_never_refused():
    def placing(table):
        deck = table.pile("deck", "aab")
        deck.shuffle()
        deck.show(deck[-1])
        table.announce(deck.index("a"))
        return [len((yield table.ask(0, "ab")))]

    for seed in range(8):
        assert facedown.legal_moves(start(placing, 1, seed).observation(0)) == ["a", "b"]


def test_a_move_that_is_listed_twice_gets_no_more_of_a_search():
    def visits(moves):
        def listing(table):
            move = yield table.ask(0, moves)
            won = table.roll(6) > 2 + (move == "a")
            return [won, not won]

        seen = start(listing, 2).observation(0)
        found = facedown.best_move(seen, "ismcts", iterations=300, seed=1)
        return {candidate.move: candidate.visits for candidate in found.candidates}

    assert visits("aaaab") == visits("ab")


def test_choices_that_the_rules_do_not_give_are_refused_with_those_that_they_do():
    match = next(
        m for seed in range(20) if len((m := position("whist", seed, 0.5)).legal_moves()) > 2
    )
    seen = match.observation(match.turn)
    missing = seen.own.log[-1].asked.moves.pop()
    with pytest.raises(facedown.InvalidArgumentError, match=missing) as refusal:
        facedown.best_move(seen, iterations=1)
    assert refusal.value.field == f"own.log[{len(seen.own.log) - 1}]"
