"""Between our observations and the states of OpenSpiel's `hearts`, which is one round.

Its history is how many seats to the left the cards are passed, the cards one a seat from seat 0,
each seat's three passes in turn, and then the cards played.
"""

from collections.abc import Sequence
from functools import cache
from random import Random

import pyspiel

from facedown.engine.tricks import twins
from facedown.engine.tricks.standard import RANKS
from facedown.errors import InvalidArgumentError
from facedown.games.hearts.notation import NOTATION
from facedown.games.hearts.options import PASSES, Setup
from facedown.games.hearts.rules import CARDS_PASSED
from facedown.games.hearts.view import HeartsView
from facedown.v1.game_pb2 import Observation
from facedown.v1.hearts_pb2 import HeartsObservation, HeartsRules

CARDS = [suit + rank for rank in RANKS for suit in "CDHS"]
"""By OpenSpiel's action number."""
ACTIONS = {f"{verb}:{card}": n for verb in ("pass", "play") for n, card in enumerate(CARDS)}
GUESSES = 1
SEATS = 4
_PARAMETERS: dict[str, Sequence[object]] = {
    "jd_bonus": twins.EITHER,
    "no_pts_on_first_trick": twins.EITHER,
    "qs_breaks_hearts": twins.EITHER,
    # OpenSpiel draws the pass all the same, and the history has it.
    "pass_cards": twins.EITHER,
    "avoid_all_tricks_bonus": [False],
    "can_lead_any_club": [False],
    "can_lead_hearts_instead_of_qs": [False],
    "must_break_hearts": [True],
}


@cache
def _game(jack: bool, queen_breaks: bool, first_points: bool) -> pyspiel.Game:
    options = {"qs_breaks_hearts": queen_breaks, "no_pts_on_first_trick": not first_points}
    return pyspiel.load_game("hearts", options | {"jd_bonus": jack})


def load_game(rules: HeartsRules) -> pyspiel.Game:
    return _game(rules.jack_of_diamonds, rules.queen_breaks_hearts, rules.points_on_first_trick)


def check_game(game: pyspiel.Game) -> None:
    twins.read_parameters(game, _PARAMETERS)


def check_rules(rules: HeartsRules) -> None:
    """It plays each round for its points, and has every option of a round but the house rules."""
    for name in ("players", "moon"):
        if getattr(rules, name):
            reason = "must have its default: OpenSpiel's hearts has no such option"
            raise InvalidArgumentError(reason, f"rules.{name}")


def score_range(view: HeartsView) -> int:
    return 36 if view.setup.rules.jack_of_diamonds else 26


def to_observation(state: pyspiel.State, player: int) -> Observation:
    """What one player may see of a dealt state, as a round early in a match.

    There, a chance of winning follows the round's points closely, as OpenSpiel's returns do.
    """
    parameters = twins.read_parameters(state.get_game(), _PARAMETERS)
    twins.require_dealt(state, player)
    pass_to, *actions = state.history()
    cards = [CARDS[action] for action in actions]
    end_of_passing = len(CARDS) + SEATS * CARDS_PASSED * bool(pass_to)
    passes, played = cards[len(CARDS) : end_of_passing], cards[end_of_passing:]
    parcels = [passes[seat * CARDS_PASSED :][:CARDS_PASSED] for seat in range(SEATS)]
    passing = len(cards) < end_of_passing
    received = [] if passing else parcels[(player - pass_to) % SEATS]
    leader = (cards.index("C2") + pass_to * ("C2" in passes)) % SEATS
    rules = HeartsRules(
        jack_of_diamonds=parameters["jd_bonus"],
        queen_breaks_hearts=parameters["qs_breaks_hearts"],
        points_on_first_trick=not parameters["no_pts_on_first_trick"],
    )
    return Observation(
        hearts=HeartsObservation(
            rules=Setup.of(rules).rules,
            seat=player,
            round=PASSES[SEATS].index(pass_to),
            scores=[0] * SEATS,
            hand=sorted(
                {*cards[player : len(CARDS) : SEATS], *received} - {*parcels[player], *played}
            ),
            passed=sorted(parcels[player]),
            received=sorted(received),
            leader=None if passing else leader,
            moves=[f"play:{card}" for card in played],
        )
    )


def sample_state(view: HeartsView, seed: int) -> pyspiel.State:
    """A state that the seat cannot tell from the true one. The hidden cards are a fresh guess."""
    hands, luck = twins.guess_hands(view, seed), Random(seed)
    passes: list[str] = []
    if view.passing:
        # OpenSpiel crashes if it deals anew for a seat that has been passed to and is still
        # passing. All pass at once, so the table may be turned to put this seat first.
        hands, passes = hands[view.seat :] + hands[: view.seat], NOTATION.names(view.passed)
    elif view.pass_to:
        arrived = [luck.sample(hand, CARDS_PASSED) for hand in hands]
        arrived[view.passes_to] = NOTATION.names(view.passed)
        arrived[view.seat] = NOTATION.names(view.received)
        sent = arrived[view.pass_to :] + arrived[: view.pass_to]
        hands = [sorted({*hands[s], *sent[s]} - {*arrived[s]}) for s in range(SEATS)]
        passes = [card for parcel in sent for card in parcel]
    actions = [ACTIONS[f"pass:{card}"] for card in twins.dealt_in_turn(hands) + passes]
    actions += [ACTIONS[move] for move in view.history]
    return twins.new_state(load_game(view.setup.rules), [view.pass_to, *actions])
