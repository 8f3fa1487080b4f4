"""A first look at a game: some matches at random, for its names and the shape of its rounds."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from statistics import StatisticsError, correlation, fmean, pstdev

from facedown.authoring.learning.glossary import Glossary, find_owners
from facedown.authoring.learning.model import Habits
from facedown.authoring.learning.trial import TrialMatch
from facedown.authoring.rules.events import ASKED, BEGAN, FINISHED, LAID, SCORED, Event
from facedown.authoring.rules.options import Setup
from facedown.authoring.rules.policy import ask_policy
from facedown.authoring.rules.recording import Recording

_MOVES, _MOVES_A_MATCH, _MOST_MATCHES = 12_000, 3000, 400
_MOST_PILES = 200


class Survey:
    """It gives the same result every time. Every other match follows the policy, if any."""

    def __init__(self, setups: Sequence[Setup], follows_policy: bool = True) -> None:
        self.moves: Counter[str] = Counter()
        """How often each was on offer."""
        self.offers_choice = False
        self._cards: dict[str, None] = {}
        self._kinds: set[int] = set()
        self._asks_outside = self._in_round = False
        self._longest = self._asked = 0
        self._spreads, self._follows_policy = [0.0, 0.0], follows_policy
        self._endings: list[tuple[float, float]] = []
        """Each side's points and its final score, less the means of their match."""
        tables = [(setup, self._play_matches(setup, _MOVES // len(setups))) for setup in setups]
        owners = find_owners((setup.seats, setup.side_count, piles) for setup, piles in tables)
        named = Glossary(owners=owners)
        seen = [(*named.pile(name), by) for _, piles in tables for name, by in piles.items()]
        self.piles = [list(piles) for _, piles in tables]
        """Their names, by setup."""
        self.glossary = Glossary(
            tuple(self._cards),
            tuple(dict.fromkeys(stem for stem, owner, _, _ in seen if owner < 0))[:_MOST_PILES],
            owners,
            # A seat can name the cards of a hand that it does not see only by their places.
            any(by and owner >= 0 and not (side or by >> owner & 1) for _, owner, side, by in seen),
        )
        has_rounds = BEGAN in self._kinds
        self.habits = Habits(
            has_rounds,
            SCORED in self._kinds,
            has_rounds and self._asks_outside,
            self._spreads[1] >= self._spreads[0] / 2,
            self._longest,
            self._runs_against(),
        )

    def _runs_against(self) -> bool:
        points, scores = ([ending[part] for ending in self._endings] for part in (0, 1))
        try:
            return correlation(points, scores) < -0.5
        except StatisticsError:
            return False

    def _play_matches(self, setup: Setup, moves: int) -> dict[str, int]:
        """Gives the seats that see each pile."""
        piles: dict[str, int] = {}
        for seed in range(_MOST_MATCHES):
            if moves <= 0 and seed >= 2:
                break
            match = self._play(setup, seed)
            moves, self._asked, self._in_round = moves - match.moves, 0, False
            for event in match.log:
                self._read(event, piles)
            if match.scores:
                self._read_ending(match.totals, match.scores)
        return piles

    def _play(self, setup: Setup, seed: int) -> TrialMatch:
        rng, policy = Random(seed), setup.policy if self._follows_policy and seed % 2 else None

        def choose(run: Recording) -> str:
            if policy and rng.random() < 0.9:
                return ask_policy(policy, run)
            return str(rng.choice(sorted(run.log[-1].text)))

        return TrialMatch(setup, seed, choose, _MOVES_A_MATCH)

    def _read_ending(self, totals: Sequence[float], scores: Sequence[float]) -> None:
        self._spreads[0] += pstdev(totals)
        self._spreads[1] += pstdev(scores)
        means = (fmean(totals), fmean(scores)) if len(scores) > 1 else (0, 0)
        pairs = zip(totals, scores, strict=True)
        self._endings += [(points - means[0], score - means[1]) for points, score in pairs]

    def _read(self, event: Event, piles: dict[str, int]) -> None:
        self._kinds.add(event.kind)
        if event.kind == LAID:
            piles[event.text] = event.second
            self._cards.update(dict.fromkeys(event.cards or ()))
        elif event.kind == ASKED:
            self.moves.update(set(event.text))
            self.offers_choice |= len(set(event.text)) > 1
            self._asked += 1
            self._longest = max(self._longest, self._asked)
            self._asks_outside |= not self._in_round
        elif event.kind in (BEGAN, FINISHED):
            self._in_round, self._asked = event.kind == BEGAN, 0
