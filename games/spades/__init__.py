"""Spades: bid the tricks that you and your partner will take. See docs/games/spades.md."""

from functools import partial
from importlib import import_module

from facedown.games.spades.advice import SpadesFollower
from facedown.games.spades.arrays import ENCODING
from facedown.games.spades.course import COURSES
from facedown.games.spades.greedy import greedy
from facedown.games.spades.levels import knowledge
from facedown.games.spades.notation import parse_move
from facedown.games.spades.options import OPTIONS, Setup
from facedown.games.spades.referee import SpadesReferee
from facedown.games.spades.view import SpadesView
from facedown.games.spades.words import HOW_TO_PLAY, JAPANESE, house_rules
from facedown.search.skills import SkilledGame
from facedown.search.tricks.luck import luck_of_rounds

GAME = SkilledGame(
    id="spades",
    title="Spades",
    seat_counts=(3, 4),
    options=OPTIONS,
    complete_rules=Setup.complete_rules,
    parse_move=parse_move,
    view=SpadesView,
    referee=SpadesReferee,
    follower=SpadesFollower,
    encoding=ENCODING,
    how_to_play=HOW_TO_PLAY,
    house_rules=house_rules,
    translations={"ja": JAPANESE},
    twin=partial(import_module, f"{__name__}.twin"),
    greedy=greedy,
    knowledge=knowledge,
    courses=COURSES,
    luck=luck_of_rounds,
)
