"""What each of the expert's techniques adds: the expert against itself with one taken away.

The budgets are iterations, so the results repeat and do not need a quiet machine.
"""

import argparse
import zlib
from collections.abc import Callable
from typing import Any

from strength import SEED, summary

import facedown
from facedown.engine.registry import open_view
from facedown.games.basketball.knowledge import CourtKnowledge
from facedown.games.basketball.planner import Planner
from facedown.games.hasp.levels import team_settings
from facedown.search.bots import knowledge_of
from facedown.search.knowledge import Knowledge
from facedown.search.network import load_network
from facedown.search.race import Race
from facedown.search.ranking import rank
from facedown.search.tricks.knowledge import TrickKnowledge
from facedown.v1.game_pb2 import Observation

ITERATIONS = {"hasp": 400, "oh_hell": 400, "basketball": 150}
DEALS = {"hasp": 200, "oh_hell": 150, "basketball": 150}
# In single rounds of Hasp every deal is paired, which cancels more luck than whole matches do.
RULES = {"hasp": {"targetScore": 1}}


def choose(observation: Observation, knowledge: Callable[[Any], Knowledge]) -> str:
    view = open_view(observation)
    seed = zlib.crc32(view.fingerprint().encode())
    race = Race(view.info_set, seed, knowledge(view))
    race.run(ITERATIONS[view.game] if len(view.moves) > 1 else 1, 1e9, facedown.Cancel())
    return view.moves[rank(view, [race])[0].move]


def trick_knowledge(view: Any, **settings: Any) -> Knowledge:
    whole: Any = knowledge_of(view, "strong")
    usual = team_settings(view) if view.game == "hasp" else {}
    return TrickKnowledge(view.info_set, whole.policy, **usual | settings)


def court_knowledge(view: Any, value_weight: float, horizon: int) -> Knowledge:
    if view.facts.last_minute:
        return knowledge_of(view, "expert")
    network = load_network("facedown.games.basketball", "value")
    return CourtKnowledge(view.info_set, Planner(view.facts.game, network, value_weight), horizon)


def no_inference(observation: Observation) -> str:
    return choose(observation, lambda view: trick_knowledge(view, opponent_types=()))


def no_solver(observation: Observation) -> str:
    return choose(observation, lambda view: trick_knowledge(view, solves=False))


def no_tree(observation: Observation) -> str:
    return choose(observation, lambda view: trick_knowledge(view, plans=False))


def no_prior(observation: Observation) -> str:
    return choose(observation, lambda view: trick_knowledge(view, trust=0))


def random_playouts(observation: Observation) -> str:
    return choose(observation, lambda view: trick_knowledge(view, depth=1))


def no_learned_value(observation: Observation) -> str:
    return choose(observation, lambda view: court_knowledge(view, value_weight=0, horizon=6))


def no_playing_on(observation: Observation) -> str:
    return choose(observation, lambda view: court_knowledge(view, value_weight=1, horizon=0))


TRICK_GAMES: list[Any] = [
    no_inference,
    random_playouts,
    no_prior,
    no_solver,
    no_tree,
    "expert:iterations=1",
]
WITHOUT = {
    "hasp": TRICK_GAMES,
    "oh_hell": TRICK_GAMES,
    "basketball": [no_learned_value, no_playing_on],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(WITHOUT))
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--deals", type=int, help="in place of each game's own number")
    parser.add_argument("--only", action="append", help="an opponent, such as no_inference")
    options = parser.parse_args()
    for game in options.games:
        for other in WITHOUT[game]:
            name = getattr(other, "__name__", other)
            if options.only and name not in options.only:
                continue
            bots = [f"expert:iterations={ITERATIONS[game]}", other]
            results = facedown.run_tournament(
                game,
                bots,
                deals=options.deals or DEALS[game],
                seed=SEED,
                rules=RULES.get(game),
                jobs=options.jobs,
            )
            print(f"{game}: v {name}: {summary(results)}", flush=True)


if __name__ == "__main__":
    main()
