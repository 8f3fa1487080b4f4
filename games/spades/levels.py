"""What the bots know of Spades."""

from facedown.games.spades.policy import SpadesPolicy
from facedown.games.spades.view import SpadesView
from facedown.search.knowledge import Knowledge
from facedown.search.skills import Load
from facedown.search.tricks.levels import LEVELS
from facedown.search.tricks.trick_sense import futile_bids
from facedown.v1.spades_pb2 import TRUMPS_STANDARD, SpadesRules


def network_for(options: SpadesRules) -> str:
    if not options.partners:
        return "three" if options.players == 3 else "solo"
    if options.nil_pass:
        return "exchange"
    return "policy" if options.trumps == TRUMPS_STANDARD else "jokers"


def knowledge(view: SpadesView, level: str, load: Load) -> Knowledge:
    options = view.setup.options
    policy = SpadesPolicy(view.round_rules, load(network_for(options)))
    # A nil that may pass its top trump away is not futile.
    futile = 0 if options.nil_pass else futile_bids(view)
    return LEVELS[level](view.info_set, policy, futile=futile, discouraged=_ruffs_of_partner(view))


def _ruffs_of_partner(view: SpadesView) -> int:
    """As a set of moves: the trumps that would take a needed trick from the partner."""
    position = view.position
    if view.phase != "play" or position.in_trick < 3 or position.winner != view.partner:
        return 0
    contract, tricks = view.progress()
    if view.is_clean_nil(view.partner) or tricks >= contract or position.led == position.trumps:
        return 0
    return position.beats & position.trumps
