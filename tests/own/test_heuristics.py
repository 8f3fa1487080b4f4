"""Each heuristic of the finder, and what it reads from the names of cards. Effort is counted."""

import pytest

from facedown.authoring.dealing.finder import Finder
from facedown.authoring.dealing.lexicon import Lexicon, distance
from facedown.authoring.dealing.tuning import HEURISTICS
from facedown.engine.loading import load_file
from tests.own.positions import position, sample_games, view_of  # noqa: F401
from tests.own.training import FILES

# A game that needs it, and how many times the effort its last positions take without it, at least.
NEEDS = {
    "construction": ("rummy", 3),
    "restarts": ("scrying", 1.1),
    "suspects": ("passing", 1.1),
    "offers": ("crazy_eights", 3),
    "equal cards": ("climbing", 3),
    "counts": ("old_maid", 3),
    "hints": ("fireworks", 2),
    "listed places": ("fireworks", 1.4),
    "named cards": ("long_fish", 2),
    "patterns": ("long_fish", 1.5),
    "places": ("scrying", 3),
    "order": ("old_maid", 3),
}
DECK = Lexicon(tuple(suit + rank for suit in "SHD" for rank in "789K"))


@pytest.fixture(autouse=True)
def _climbing():
    load_file(FILES["climbing"])


def effort(view, without):
    finder = Finder(view.setup, view.seat, view.events, without)
    while not finder.finished and finder.effort < 500_000:
        finder.step()
    return finder.effort


@pytest.mark.parametrize("heuristic", HEURISTICS)
def test_a_heuristic_saves_effort_in_a_game_that_needs_it(heuristic):
    game, ratio = NEEDS[heuristic]
    rules = {"places": "klmno"} if heuristic == "hints" else None
    views = [view_of(position(game, seed, 1, rules)) for seed in range(10 if ratio >= 2 else 20)]
    with_it, without = (sum(effort(view, off) for view in views) for off in ([], [heuristic]))
    assert without > ratio * with_it


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("any kings?", {"SK", "HK", "DK"}),
        ("Hearts are trumps", {"H7", "H8", "H9", "HK"}),
        ("ask for 7", {"S7", "H7", "D7"}),
        ("ask seat 1 for sevens", {"S7", "H7", "D7"}),
        ("play D9", {"D9"}),
        ("pass", set()),
    ],
)
def test_a_text_mentions_the_cards_that_its_words_stand_for(text, cards):
    families = [DECK.families[family] for family, _ in DECK.families_in(text)]
    assert {DECK.names[face] for family in families for face in family} == cards


def test_like_moves_have_one_wording():
    assert DECK.wording("ask 1 for K") == DECK.wording("ask 2 for 7") != DECK.wording("give S7")


def test_a_nearer_number_is_a_nearer_text():
    assert distance("Sum: 30", "Sum: 29") < distance("Sum: 30", "Sum: 12")
