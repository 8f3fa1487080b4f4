"""Terminal play, with a script in the person's place."""

import io
import random
import re

import pytest
from rich.console import Console

import facedown
from facedown._terminal.match import TerminalMatch
from facedown._terminal.menu import Menu
from facedown._terminal.narrator import Narrator, Sight
from facedown.engine.registry import BUILT_IN, GAMES, open_view
from facedown.v1.bot_service_pb2 import Belief, Bot, GetMoveResponse, Place
from facedown.v1.table_service_pb2 import Review, ReviewedMove
from tests.engine.dealing import play, spades_match


class Sitting:
    """Types `lines` and then leaves; with none, plays seeded random moves to the end."""

    def __init__(self, game, *lines, seat=0, seed=3, rules=None):
        self.match = facedown.new_match(game, seed=seed, rules=rules)
        self.seat = seat
        self.screen = io.StringIO()
        self.lines = [*lines, EOFError] if lines else None
        self.random = random.Random(seed)
        self.terminal = TerminalMatch(
            self.match,
            seat,
            Bot(name="greedy", iterations=300, seed=1),
            console=Console(file=self.screen, width=80),
            ask=self.answer,
        )
        self.finished = self.terminal.play()

    @property
    def text(self):
        return self.screen.getvalue()

    def answer(self, prompt):
        if self.lines is None:
            return self.random.choice(self.match.legal_moves(self.seat))
        line = self.lines.pop(0)
        if not isinstance(line, str):
            raise line
        return line


@pytest.mark.parametrize("game", BUILT_IN)
@pytest.mark.parametrize("seat", [0, 1])
def test_a_whole_match_shows_every_move_and_the_result(game, seat):
    sitting = Sitting(
        game, seat=seat, rules={"rounds": 2} if game in ("hearts", "spades") else None
    )
    match = sitting.match
    assert sitting.finished
    shown = re.findall(r"^(You|Seat \d): (\w+:\w+)$", sitting.text, re.MULTILINE)
    public = [(by, move) for by, move in match.moves if by == seat or not move.startswith("pass:")]
    assert shown == [("You" if by == seat else f"Seat {by}", move) for by, move in public]
    verdict = "You (win|share)" if seat in match.winners else "You lose"
    score = "(-|, )".join(map(str, match.scores))
    assert re.search(f"{verdict}.*Final score {score}\n", sitting.text)
    assert set(re.findall(r"Seat (\d) holds", sitting.text)) == {str(seat)}

    sitting.terminal.review()
    assert re.search(r"Review: clear mistakes in \d+ of your \d+ choices", sitting.text)


def test_a_parcel_is_told_whole_though_a_card_of_it_comes_back():
    def sight():
        return Sight(open_view(match.observation(0)))

    match = spades_match(["C", "S", "D", "H"], {"nilPass": 2})
    play(match, "bid:0 bid:3 bid:3 bid:3 pass:CA pass:C2 pass:C2")
    before, narrator = sight(), Narrator(0, match.sides, "", None)
    match.play("pass:D2")
    assert list(narrator.outcome("chooses in secret", before, sight())) == ["You get: C2 D2"]


def test_each_attack_says_what_it_came_to():
    sitting = Sitting("basketball")
    gains = re.findall(r"\+(\d) for (you|seat 1)\.", sitting.text)
    assert len(gains) + sitting.text.count("No points") == 34
    totals = [60 + sum(int(n) for n, to in gains if to == who) for who in ("you", "seat 1")]
    assert totals == sitting.match.scores
    turned_over = re.findall(r"block:\w+\n  Now seen: [RBW]\d\n", sitting.text)
    assert len(turned_over) == sum(move.startswith("block") for _, move in sitting.match.moves)


def test_each_round_and_trick_says_what_it_came_to():
    sitting = Sitting("hasp")
    assert sitting.match.round > 0
    assert sitting.text.count("The round is over") == sitting.match.round + 1
    assert "seat 2 is your partner" in sitting.text
    assert Sitting("oh_hell", rules={"tricks": 5}).text.count("The trick (") == 5


def test_three_cards_are_passed_on_one_line_and_the_others_stay_hidden():
    hand = facedown.new_match("hearts", seed=3).observation(0).hearts.hand
    sitting = Sitting("hearts", "1 1 2", "1 2 3 4", f"1, pass {hand[5].lower()}", hand[12])
    assert sitting.text.count("choose up to 3 different moves") == 2
    seen = sitting.match.observation(0).hearts
    assert seen.passed == [hand[0], hand[5], hand[12]]
    assert "The lowest score wins" in sitting.text
    assert f"You get: {' '.join(seen.received)}\n" in sitting.text
    told = re.findall(r"^Seat (\d): (pass.*|chooses in secret)", sitting.text, re.MULTILINE)
    assert told == [(seat, "chooses in secret") for seat in "123"]


def test_a_schedule_is_played_round_by_round_for_a_winning_chance():
    rules = {"schedule": [2, 1, 2], "scoring": "penalty"}
    assert re.findall(r"^Round (\d)$", Sitting("oh_hell", rules=rules).text, re.M) == ["2", "3"]
    assert "your winning chance" in Sitting("oh_hell", "hint", rules=rules).text


@pytest.mark.parametrize("seat", [0, 1])
def test_the_other_tip_off_card_comes_only_after_ours(seat):
    undecided = Sitting("basketball", "hint", "show", seat=seat)
    assert undecided.match.moves == []
    text = Sitting("basketball", "1", seat=seat).text
    assert text.index("You: open:") < text.index(f"Seat {1 - seat}: open:")


@pytest.mark.parametrize("game", BUILT_IN)
def test_a_hint_values_every_move_and_places_the_cards(game):
    sitting = Sitting(game, "HINT")
    for move in sitting.match.legal_moves(0):
        assert re.search(rf"^  {move} +(\d+\.\d|~\d+)", sitting.text, re.MULTILINE)
    assert re.search(r"^  Seat 1: .+ \d+%$", sitting.text, re.MULTILINE)
    assert sitting.match.moves == []


def test_beliefs_list_the_likeliest_cards_unless_all_are_alike():
    def belief(card, held):
        places = [Place(name="seat:1", chance=held), Place(name="stock", chance=0.1)]
        return Belief(card=card, places=places)

    beliefs = [belief(f"B{n}", n / 10) for n in (1, 2, 3, 4, 5, 6, 7, 8, 9, 9)]
    answer = GetMoveResponse(candidates=[{"move": "bid:1", "value": 0.5}], beliefs=beliefs)
    assert list(Narrator(0, (0, 1), "share", 17).hint(answer)) == [
        "Best first, with your expected score:",
        "  bid:1    8.5",
        "The likeliest cards in each place:",
        "  Seat 1: B9 x2 90%, B8 80%, B7 70%, B6 60%, B5 50%, B4 40%, B3 30%, B2 20%",
        "  Stock: any of 9 cards, each about 10%",
    ]


@pytest.mark.parametrize("leaving", [EOFError, KeyboardInterrupt, "quit"])
def test_leaving_is_clean(leaving):
    sitting = Sitting("hasp", leaving, "1")
    assert not sitting.finished
    assert sitting.match.moves == []
    assert sitting.text.endswith("You left the match.\n")


def test_bad_input_is_explained_as_plain_text_and_asked_again():
    sitting = Sitting("hasp", "[/bold]\x1b[2J", "play:B1", "99", "", "ｙ")
    assert r"'[/bold]\x1b[2J' is not on the menu" in sitting.text
    assert "play:B1 is not legal now" in sitting.text
    assert sitting.match.moves == [(0, "trump:Y")]


@pytest.mark.parametrize(
    ("game", "moves", "typed", "move"),
    [
        *[
            ("hasp", ["play:B1", "play:B5"], typed, "play:B5")
            for typed in ("2", " ２ ", "b5", "Play B5", "play: b5")
        ],
        ("hasp", ["play:B1"], "", "play:B1"),
        ("oh_hell", ["bid:0", "bid:1", "bid:2"], "1", "bid:1"),
        ("basketball", ["attack:26", "attack:9", "sub:R1"], "9", "attack:9"),
        ("basketball", ["attack:26", "attack:9", "sub:R1"], "a", "sub:R1"),
        ("basketball", ["block:R", "block:RB"], "br", "block:RB"),
    ],
)
def test_the_ways_to_type_a_move(game, moves, typed, move):
    assert Menu(moves, GAMES[game].parse_move).read(typed) == move


def test_a_number_never_stands_for_another_number():
    with pytest.raises(facedown.IllegalMoveError, match="attack:1 is not legal"):
        Menu(["attack:26", "sub:R1"], GAMES["basketball"].parse_move).read("1")


def test_the_review_puts_the_costliest_mistake_first():
    def mistake(index, value):
        return ReviewedMove(
            index=index, round=1, move="play:B1", best_move="play:B2", mistake=True,
            value=value, best_value=0.5, loss=0.5 - value,
        )  # fmt: skip

    review = Review(moves=[ReviewedMove(forced=True), mistake(40, 0.4), mistake(44, 0.2)])
    assert list(Narrator(0, (0, 1), "winning chance", None).review(review)) == [
        "Review: clear mistakes in 2 of your 2 choices.",
        "The costliest, with your winning chance:",
        "  Round 2, your move 2: play:B1 (20.0%); play:B2 was better (50.0%)",
        "  Round 2, your move 1: play:B1 (40.0%); play:B2 was better (50.0%)",
    ]


def test_a_rough_figure_looks_rough():
    candidates = [
        {"move": "a", "value": 0.6, "visits": 900, "standard_error": 0.01},
        {"move": "b", "value": 0.49, "visits": 12, "standard_error": 0.14, "rough": True},
    ]
    narrator = Narrator(0, (0, 1), "winning chance", None)
    assert list(narrator.hint(GetMoveResponse(candidates=candidates)))[1:] == [
        "  a  60.0% ± 2.0%",
        "  b   ~49% ± 28%",
        "~ marks a rough figure. Playouts: as few as 12",
    ]
    assert list(narrator.review(Review(moves=[ReviewedMove(unjudged=True)] * 2))) == [
        "Review: too few playouts to judge any of your 2 choices."
    ]


@pytest.mark.parametrize("iterations", [150, 20_000])
def test_the_figures_of_a_pass_agree_with_their_order(iterations):
    seen = facedown.new_match("hearts", seed=3).observation(0)
    candidates = facedown.best_move(seen, iterations=iterations, seed=1).candidates
    values = [candidate.value for candidate in candidates]
    assert values == sorted(values, reverse=True)
    assert candidates[0].rough == (iterations == 150)
