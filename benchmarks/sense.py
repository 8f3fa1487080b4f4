"""How often each level makes an error that any person would see, in positions from real play.

The positions come from whole matches between `casual` and the policy alone.
Each kind of error is a rule of thumb, which a rare position rightly breaks.
The moves that a long search makes too are counted apart, in brackets.
"""

import argparse
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import facedown
from facedown.engine.registry import open_view
from facedown.engine.tricks.notation import SUIT_WIDTH
from facedown.search.driver import think
from facedown.search.tricks.trick_sense import winning_cards
from facedown.v1.bot_service_pb2 import Bot
from facedown.v1.game_pb2 import Observation

BOTS = ["beginner", "casual", "strong", "expert"]
EXPERT_ITERATIONS, JUDGE_ITERATIONS = 1000, 8000
# Tuning uses seeds below this.
FIRST_SEED = 100_000


def _is_last(view: Any) -> bool:
    return bool(view.phase == "play" and view.position.in_trick == view.position.game.seats - 1)


def _takers(view: Any) -> set[int]:
    return set(winning_cards(view))


def _may_end(view: Any) -> bool:
    """Spades: the round could well end the match, which overrides every rule of thumb."""
    sides = view.describe().spades.sides
    nils = [view.position.calls[side::2].count(0) for side in range(2)]
    return any(
        score + 10 * side.contract + 100 * nil >= view.setup.target - 3
        for score, side, nil in zip(view.standing.scores, sides, nils, strict=True)
    )


def _holds_the_top_trump(view: Any) -> bool:
    trumps = view.position.trumps & ~view.position.gone
    return bool(trumps and view.hand >> trumps.bit_length() - 1 & 1)


def loses_its_nil(view: Any) -> set[int]:
    """One that holds the top trump is lost already."""
    is_alive = view.is_clean_nil(view.seat) and not _holds_the_top_trump(view)
    return _takers(view) if _is_last(view) and is_alive else set()


def leaves_a_nil_uncovered(view: Any) -> set[int]:
    in_danger = _is_last(view) and view.position.winner == view.partner
    if in_danger and view.is_clean_nil(view.partner) and not view.is_clean_nil(view.seat):
        return set(view.moves) - _takers(view)
    return set()


def trumps_its_partners_ace(view: Any) -> set[int]:
    position = view.position
    if view.phase != "play" or position.in_trick < 2 or position.winner != view.partner:
        return set()
    contract, tricks = view.progress()
    is_ace = view.history[-2][-1] == "A" and position.led != position.trumps
    return _takers(view) if is_ace and tricks < contract and 0 not in position.calls else set()


def bids_nothing_with_the_top_trump(view: Any) -> set[int]:
    return {0} & set(view.moves) if view.phase == "bid" and _holds_the_top_trump(view) else set()


def gives_a_six_for_a_one(view: Any) -> set[int]:
    """Hasp: to a trick that is lost, in a round that is played for points."""
    position = view.position
    if not _is_last(view) or _takers(view) or max(position.calls) > 2:
        return set()
    if view.setup.sides[position.winner] == view.setup.sides[view.seat]:
        return set()
    return {card for card in view.moves if card % SUIT_WIDTH == 5 and card - 5 in view.moves}


def names_a_suit_that_it_lacks(view: Any) -> set[int]:
    """Hasp: with three cards of another."""
    suits = {card[0] for card in view.notation.names(view.hand)}
    if view.phase != "trump" or len(suits) > 1 or suits == {"V"}:
        return set()
    return {move for move, name in view.moves.items() if name[6:] not in (*suits, "none")}


def spoils_its_bid(view: Any) -> set[int]:
    """Oh Hell: it takes a trick too many."""
    has_enough = view.position.calls[view.seat] == view.position.taken[view.seat]
    return _takers(view) if _is_last(view) and has_enough else set()


def takes_the_queen(view: Any) -> set[int]:
    """Hearts: when two seats have points, so that there is no moon to shoot or to stop."""
    if not _is_last(view) or sum(seat.points > 0 for seat in view.describe().hearts.seats) < 2:
        return set()
    on_table = "play:SQ" in view.history[-view.position.in_trick :]
    return {card for card in _takers(view) if on_table or view.moves[card] == "play:SQ"}


class Error(NamedTuple):
    game: str
    name: str
    wrong_moves: Callable[[Any], set[int]]
    scores: tuple[int, int] | None = None
    """Of the seat's side and the other, in place of the real ones."""


FAR_BEHIND = (-50, 380)
ERRORS = [
    Error("spades", "Last, loses its own nil", loses_its_nil),
    Error("spades", "...when far behind", loses_its_nil, FAR_BEHIND),
    Error("spades", "Last, leaves its partner's nil uncovered", leaves_a_nil_uncovered),
    Error("spades", "...when far behind", leaves_a_nil_uncovered, FAR_BEHIND),
    Error("spades", "Trumps its partner's ace, short of the contract", trumps_its_partners_ace),
    Error("spades", "Bids nil with the ace of spades", bids_nothing_with_the_top_trump),
    Error("hasp", "Last, gives a lost trick the 6 and keeps the 1", gives_a_six_for_a_one),
    Error("hasp", "Names a suit that it lacks, over three of another", names_a_suit_that_it_lacks),
    Error("oh_hell", "Last, takes a trick too many", spoils_its_bid),
    Error("oh_hell", "Bids 0 with the top trump", bids_nothing_with_the_top_trump),
    Error("hearts", "Last, takes the queen with no moon in sight", takes_the_queen),
]


class Chance(NamedTuple):
    error: Error
    observation: Observation
    wrong: set[str]


def chances(game: str, rounds: int, first_seed: int = FIRST_SEED) -> Iterator[Chance]:
    """Each turn of so many rounds at which one of the errors could be made, and avoided."""
    seed = first_seed
    while rounds > 0:
        match = facedown.new_match(game, seed=seed)
        while not match.over and match.round < rounds:
            seen = match.observation(match.turn)
            view = open_view(seen, trusted=True)
            for error in ERRORS if len(view.moves) > 1 else ():
                if error.game == game and (chance := _chance(error, seen, view)):
                    yield chance
            match.play(think(view, _player(seed + match.turn)).move)
        rounds -= match.round + 1
        seed += 1


def _player(seed: int) -> Bot:
    return (
        Bot(name="casual", seed=seed) if seed % 2 else Bot(name="strong", iterations=1, seed=seed)
    )


def _chance(error: Error, seen: Observation, view: Any) -> Chance | None:
    wrong = {view.moves[move] for move in error.wrong_moves(view)}
    if not 0 < len(wrong) < len(view.moves):
        return None
    if error.scores:
        seen = Observation.FromString(seen.SerializeToString())
        seen.spades.scores[:] = error.scores[:: -1 if view.seat % 2 else 1]
        view = open_view(seen)
    return None if error.game == "spades" and _may_end(view) else Chance(error, seen, wrong)


def errs(bot: str, chance: Chance, seed: int) -> bool:
    answer = facedown.best_move(chance.observation, bot, iterations=EXPERT_ITERATIONS, seed=seed)
    return answer.move in chance.wrong


def is_coup(chance: Chance) -> bool:
    """Whether a long search breaks the rule of thumb too."""
    answer = facedown.best_move(chance.observation, iterations=JUDGE_ITERATIONS, seed=FIRST_SEED)
    return answer.move in chance.wrong


def tally(bot: str, some: list[Chance]) -> str:
    made = [chance for seed, chance in enumerate(some) if errs(bot, chance, seed)]
    coups = sum(map(is_coup, made))
    return f"{len(made) - coups} (+{coups})" if coups else str(len(made))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=600, help="of each game")
    parser.add_argument("--most", type=int, default=150, help="chances of each error")
    options = parser.parse_args()
    print("Error", "Chances", *BOTS, sep=" | ")
    for game in dict.fromkeys(error.game for error in ERRORS):
        found = list(chances(game, options.rounds))
        for error in (error for error in ERRORS if error.game == game):
            some = [chance for chance in found if chance.error is error][: options.most]
            counts = [tally(bot, some) for bot in BOTS]
            print(f"{game}: {error.name}", len(some), *counts, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
