"""From the states of OpenSpiel's `spades`, which is one round, to our observations.

Its history is the cards one a seat from seat 0, and then the moves. The match's score and
the first bidder are not in it: whoever runs the match sets them on the state.
"""

from collections.abc import Mapping, Sequence

import pyspiel

from facedown.engine.tricks import twins
from facedown.engine.tricks.series import Standing
from facedown.engine.tricks.standard import RANKS
from facedown.errors import InvalidArgumentError
from facedown.games.spades.notation import TRICKS
from facedown.games.spades.options import SCORE_LIMIT, USUAL, Setup
from facedown.v1.game_pb2 import Observation
from facedown.v1.spades_pb2 import SpadesObservation, SpadesRules

CARDS = [suit + rank for suit in "CDHS" for rank in RANKS]
MOVES = [f"play:{card}" for card in CARDS] + [f"bid:{bid}" for bid in range(TRICKS + 1)]
"""By OpenSpiel's action number."""
ACTIONS = {move: action for action, move in enumerate(MOVES)}
_SEATS = 4
_NOT_NEGATIVE = range(2**31)
_PARAMETERS: dict[str, Sequence[object]] = {
    "win_threshold": range(1, SCORE_LIMIT + 1),
    "use_mercy_rule": twins.EITHER,
    "mercy_threshold": range(-SCORE_LIMIT, 1),
    # The bots play to win, which is right for any bonus that is not a penalty.
    "win_or_loss_bonus": _NOT_NEGATIVE,
    # It only sizes OpenSpiel's tensors.
    "num_tricks": _NOT_NEGATIVE,
}


def check_game(game: pyspiel.Game) -> None:
    twins.read_parameters(game, _PARAMETERS)


def check_rules(rules: SpadesRules) -> None:
    raise InvalidArgumentError("OpenSpiel's bot cannot play spades: it has no way to deal it anew")


def to_observation(state: pyspiel.State, player: int) -> Observation:
    """What one player may see of a dealt state, as a round of a match to the game's thresholds."""
    parameters = twins.read_parameters(state.get_game(), _PARAMETERS)
    twins.require_dealt(state, player)
    history = state.history()
    dealt, moves = history[: len(CARDS)], history[len(CARDS) :]
    floor = parameters["mercy_threshold"] if parameters["use_mercy_rule"] else 0
    rules = SpadesRules(target_score=parameters["win_threshold"], floor_score=floor or -SCORE_LIMIT)
    scores = _scores_before(state, parameters)
    # OpenSpiel takes a score's last digit for its bags, and a negative score has none.
    bags = [max(score, 0) % USUAL.bag_limit for score in scores]
    if Setup.of(rules).winners(Standing(0, tuple(scores))):
        # OpenSpiel lets a decided match go on. Only the round is then left to play for.
        rules.rounds, scores = 1, [0, 0]
    return Observation(
        spades=SpadesObservation(
            rules=Setup.of(rules).rules,
            seat=player,
            dealer=(_first_bidder(state) - 1) % _SEATS,
            scores=scores,
            bags=bags,
            hand=sorted(CARDS[card] for card in dealt[player::_SEATS] if card not in moves),
            moves=[MOVES[action] for action in moves],
        )
    )


def _scores_before(state: pyspiel.State, parameters: Mapping[str, int]) -> list[int]:
    """A finished round is in the state's scores. Its returns are the gains, and any bonus."""
    gains = [round(gain) for gain in state.returns()[:2]]
    if state.is_game_over():
        bonus, ahead = parameters["win_or_loss_bonus"], gains.index(max(gains))
        if gains[ahead] - bonus >= parameters["win_threshold"]:
            gains[ahead] -= bonus
        if gains[1 - ahead] + bonus <= parameters["mercy_threshold"] < 0:
            gains[1 - ahead] += bonus
    return [score - gain for score, gain in zip(state.get_current_scores(), gains, strict=True)]


def _first_bidder(state: pyspiel.State) -> int:
    """Refuses a state in which `set_current_player` has changed any later turn."""
    moves = state.full_history()[len(CARDS) :]
    movers: list[int] = [*(move.player for move in moves), state.current_player()]
    replay = twins.new_state(state.get_game(), state.history()[: len(CARDS)])
    replay.set_current_player(movers[0])
    for move, next_mover in zip(moves, movers[1:], strict=True):
        replay.apply_action(move.action)
        if replay.current_player() != next_mover:
            reason = "has a seat out of turn: set_current_player may choose only the first bidder"
            raise InvalidArgumentError(reason, "state")
    return movers[0]
