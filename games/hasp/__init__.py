"""Hasp, by Christian Kruchten and Dennis Kirps. See docs/games/hasp.md."""

from facedown.games.hasp.advice import HaspFollower
from facedown.games.hasp.arrays import ENCODING
from facedown.games.hasp.course import COURSES
from facedown.games.hasp.greedy import greedy
from facedown.games.hasp.levels import knowledge
from facedown.games.hasp.luck import luck
from facedown.games.hasp.notation import NOTATION
from facedown.games.hasp.options import OPTIONS, Setup
from facedown.games.hasp.referee import HaspReferee
from facedown.games.hasp.view import HaspView
from facedown.games.hasp.words import HOW_TO_PLAY, JAPANESE
from facedown.search.skills import SkilledGame

GAME = SkilledGame(
    id="hasp",
    title="Hasp",
    seat_counts=(2, 3, 4),
    options=OPTIONS,
    complete_rules=Setup.complete_rules,
    parse_move=NOTATION.parse_move,
    view=HaspView,
    referee=HaspReferee,
    follower=HaspFollower,
    encoding=ENCODING,
    how_to_play=HOW_TO_PLAY,
    translations={"ja": JAPANESE},
    greedy=greedy,
    knowledge=knowledge,
    courses=COURSES,
    luck=luck,
)
