"""Hearts: take no hearts and no queen of spades, or take them all. See docs/games/hearts.md."""

from functools import partial
from importlib import import_module

from facedown.games.hearts.advice import HeartsFollower
from facedown.games.hearts.arrays import ENCODING
from facedown.games.hearts.course import COURSES
from facedown.games.hearts.greedy import greedy
from facedown.games.hearts.levels import knowledge
from facedown.games.hearts.notation import NOTATION
from facedown.games.hearts.options import OPTIONS, Setup
from facedown.games.hearts.referee import HeartsReferee
from facedown.games.hearts.view import HeartsView
from facedown.games.hearts.words import HOW_TO_PLAY, JAPANESE, house_rules
from facedown.search.skills import SkilledGame
from facedown.search.tricks.luck import luck_of_rounds

GAME = SkilledGame(
    id="hearts",
    title="Hearts",
    seat_counts=(3, 4, 5),
    options=OPTIONS,
    complete_rules=Setup.complete_rules,
    parse_move=NOTATION.parse_move,
    view=HeartsView,
    referee=HeartsReferee,
    follower=HeartsFollower,
    encoding=ENCODING,
    how_to_play=HOW_TO_PLAY,
    house_rules=house_rules,
    translations={"ja": JAPANESE},
    lowest_wins=True,
    twin=partial(import_module, f"{__name__}.twin"),
    greedy=greedy,
    knowledge=knowledge,
    courses=COURSES,
    luck=luck_of_rounds,
)
