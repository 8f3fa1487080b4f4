"""Oh Hell: bid the exact number of tricks that you will take. See docs/games/oh_hell.md."""

from functools import partial
from importlib import import_module

from facedown.games.oh_hell.advice import OhHellFollower
from facedown.games.oh_hell.arrays import ENCODING
from facedown.games.oh_hell.course import COURSES
from facedown.games.oh_hell.greedy import greedy
from facedown.games.oh_hell.levels import knowledge
from facedown.games.oh_hell.luck import luck
from facedown.games.oh_hell.notation import NOTATION
from facedown.games.oh_hell.options import OPTIONS, Setup, top_score
from facedown.games.oh_hell.referee import OhHellReferee
from facedown.games.oh_hell.view import OhHellView
from facedown.games.oh_hell.words import HOW_TO_PLAY, JAPANESE
from facedown.search.skills import SkilledGame

GAME = SkilledGame(
    id="oh_hell",
    title="Oh Hell",
    seat_counts=(3, 4, 5, 6, 7),
    options=OPTIONS,
    complete_rules=Setup.complete_rules,
    parse_move=NOTATION.parse_move,
    view=OhHellView,
    referee=OhHellReferee,
    follower=OhHellFollower,
    encoding=ENCODING,
    how_to_play=HOW_TO_PLAY,
    translations={"ja": JAPANESE},
    value_name="expected share of the top score",
    top_score=top_score,
    twin=partial(import_module, f"{__name__}.twin"),
    greedy=greedy,
    knowledge=knowledge,
    courses=COURSES,
    luck=luck,
)
