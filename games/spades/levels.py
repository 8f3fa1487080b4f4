"""What the bots know of Spades."""

from facedown.games.spades.notation import NIL
from facedown.games.spades.policy import SpadesPolicy
from facedown.games.spades.view import SpadesView
from facedown.search.knowledge import Knowledge
from facedown.search.skills import Load
from facedown.search.tricks.levels import LEVELS
from facedown.search.tricks.trick_sense import futile_bids


def knowledge(view: SpadesView, level: str, load: Load) -> Knowledge:
    policy = SpadesPolicy(view.round_rules, load("policy"))
    return LEVELS[level](
        view.info_set, policy, futile=futile_bids(view), discouraged=_ruffs_of_partner(view)
    )


def _ruffs_of_partner(view: SpadesView) -> int:
    """As a set of moves: the trumps that would take a needed trick from the partner."""
    position, partner = view.position, (view.seat + 2) % 4
    if view.phase != "play" or position.in_trick < 3 or position.winner != partner:
        return 0
    contract, tricks = view.round_rules.progress(position, view.seat % 2)
    covers_nil = position.calls[partner] == NIL and not position.taken[partner]
    if covers_nil or tricks >= contract or position.led == position.trumps:
        return 0
    return position.beats & position.trumps
