"""A Japanese basketball card game for two. See docs/games/basketball.md."""

from facedown.games.basketball.advice import BasketballFollower
from facedown.games.basketball.arrays import ENCODING
from facedown.games.basketball.course import COURSES
from facedown.games.basketball.greedy import greedy
from facedown.games.basketball.levels import knowledge
from facedown.games.basketball.luck import luck
from facedown.games.basketball.notation import parse_move
from facedown.games.basketball.options import OPTIONS, complete_rules
from facedown.games.basketball.referee import BasketballReferee
from facedown.games.basketball.view import BasketballView
from facedown.games.basketball.words import HOW_TO_PLAY, JAPANESE
from facedown.search.skills import SkilledGame

GAME = SkilledGame(
    id="basketball",
    title="Basketball",
    seat_counts=(2,),
    options=OPTIONS,
    complete_rules=complete_rules,
    parse_move=parse_move,
    view=BasketballView,
    referee=BasketballReferee,
    follower=BasketballFollower,
    encoding=ENCODING,
    how_to_play=HOW_TO_PLAY,
    translations={"ja": JAPANESE},
    greedy=greedy,
    knowledge=knowledge,
    courses=COURSES,
    luck=luck,
)
