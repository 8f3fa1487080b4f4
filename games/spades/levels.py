"""What the bots know of Spades."""

from facedown.games.spades.policy import SpadesPolicy
from facedown.games.spades.tuning import AIMS
from facedown.games.spades.view import SpadesView
from facedown.search.knowledge import Knowledge
from facedown.search.skills import Load
from facedown.search.tricks.levels import level_knowledge, to_the_score
from facedown.v1.spades_pb2 import TRUMPS_STANDARD, SpadesRules


def network_for(options: SpadesRules) -> str:
    if not options.partners:
        return "three" if options.players == 3 else "solo"
    if options.nil_pass:
        return "exchange"
    return "policy" if options.trumps == TRUMPS_STANDARD else "jokers"


def knowledge(view: SpadesView, level: str, load: Load) -> Knowledge:
    network = load(network_for(view.setup.options))
    game, aim = view.round_rules, AIMS[view.setup.options.partners]
    settings = to_the_score(level, game.stake(view.seat), aim.swing, aim.points_share)
    return level_knowledge(view, level, SpadesPolicy(game, network), **settings)
