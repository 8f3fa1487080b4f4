"""What the bots know of Hasp."""

from facedown.engine.game import members
from facedown.engine.tricks.notation import SUIT_WIDTH
from facedown.games.hasp.notation import NAMING, SUITS
from facedown.games.hasp.policy import HaspPolicy
from facedown.games.hasp.view import HaspView
from facedown.search.knowledge import Knowledge
from facedown.search.skills import Load
from facedown.search.tricks.levels import LEVELS

NETWORKS = {2: "two", 3: "three", 4: "four"}


def knowledge(view: HaspView, level: str, load: Load) -> Knowledge:
    network = load(NETWORKS[view.setup.players])
    policy = HaspPolicy(view.info_set.game, network)
    return LEVELS[level](view.info_set, policy, futile=_futile_trumps(view))


def _futile_trumps(view: HaspView) -> int:
    """As a set of moves: the suits that the namer lacks, if its cards are all of one other."""
    suits = {card // SUIT_WIDTH for card in members(view.hand)}
    if view.position.phase != NAMING or len(suits) > 1 or suits == {len(SUITS)}:
        return 0
    return sum(1 << suit for suit in range(len(SUITS)) if suit not in suits)
