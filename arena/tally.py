"""Results from record lines alone, in constant memory. The unit of the statistics is the deal."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

from facedown.arena.intervals import Interval, Moments, mean_interval, share_interval
from facedown.arena.luck import WithoutLuck
from facedown.arena.player import FAULT_KINDS
from facedown.arena.ratings import Ratings
from facedown.arena.settings import Settings
from facedown.arena.sprt import Sprt
from facedown.engine.registry import GAMES

RESULTS_VERSION = 1
_CLOCK = ("moves", "iterations", "ms", "longestMs")
_OUTCOMES = ("wins", "draws", "losses", "forfeits")
_FORFEIT = (False, False, 0)
# Every release plays these alike. Not so `ismcts`, whose rewards are a game's match odds.
_BASELINES = ("random", "greedy")
_MOST_FAILURES = 20


class _Result(NamedTuple):
    """One match, by side."""

    entrants: list[int]
    ranks: list[tuple[bool, bool, float]]
    scores: list[float]
    luck: list[float] | None = None


class Tally:
    """Takes the matches in order. Ask for results between deals, once one has counted."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._per_deal = settings.schedule.matches_per_deal
        self._names = [entrant.name for entrant in settings.entrants]
        self._numbers = {name: number for number, name in enumerate(self._names)}
        self._pairs = settings.schedule.pairs()
        self._ratings = Ratings(len(self._names), self._pairs)
        self._sprt = Sprt(settings.sprt) if settings.sprt else None
        # Keyed by a measure's name and the entrants that it is about.
        self._this_deal: defaultdict[tuple[Any, ...], list[float]] = defaultdict(list)
        self._deals: defaultdict[tuple[Any, ...], Moments] = defaultdict(Moments)
        self._sizes: dict[tuple[Any, ...], int] = {}
        self._all_scores = Moments()
        self._fractions = False
        self._outcomes: Counter[tuple[int, str]] = Counter()
        self._faults: dict[tuple[str, str], dict[str, Any]] = {}
        self._timings = {bot.name: dict.fromkeys(_CLOCK, 0.0) for bot in settings.bots}
        self._without_luck = WithoutLuck()
        self._better = -1 if GAMES[settings.game].lowest_wins else 1
        self._releases: defaultdict[str, set[str]] = defaultdict(set)
        self._fallbacks: Counter[str] = Counter()
        self._stopped = 0
        self._failures: dict[str, dict[str, Any]] = {}
        self._waiting: list[_Result | None] = []
        """This deal's matches so far. None for one that failed."""
        self.deals = 0
        """Those that count: a deal with a failed match does not."""
        self.matches = 0

    @property
    def finished(self) -> bool:
        return self.matches == self._settings.matches or bool(self._sprt and self._sprt.accepted)

    def add(self, record: Mapping[str, Any]) -> None:
        entry = record["tournament"]
        if "failure" in entry:
            self._add_failure(entry)
        else:
            self._add_conduct(entry)
            self._stopped += not record["over"]
        self._waiting.append(None if "failure" in entry else self._read_result(record))
        self.matches += 1
        if len(self._waiting) == self._per_deal:
            if len(played := list(filter(None, self._waiting))) == self._per_deal:
                self._close_deal(played)
            self._waiting.clear()

    @property
    def failures(self) -> list[dict[str, Any]]:
        return list(self._failures.values())

    def results(self) -> dict[str, Any]:
        ratings, gaps = self._ratings.fit()
        standings = [
            {
                "name": name,
                "matches": sum(self._outcomes[number, outcome] for outcome in _OUTCOMES),
                **{outcome: self._outcomes[number, outcome] for outcome in _OUTCOMES},
                "faults": {
                    kind: self._faults.get((name, kind), {}).get("count", 0) for kind in FAULT_KINDS
                },
                "winRate": share_interval(self._deals["win", number]),
                "score": self._score_interval("score", number),
                "elo": ratings[number],
            }
            for number, name in enumerate(self._names)
        ]
        pairs = [
            {
                "first": self._names[first],
                "second": self._names[second],
                "ahead": share_interval(self._deals["ahead", first, second]),
                "scoreDifference": self._score_interval("lead", first, second),
                "eloDifference": gap,
            }
            for (first, second), gap in zip(self._pairs, gaps, strict=True)
        ]
        results: dict[str, Any] = _rounded(
            {
                "deals": self.deals,
                "matches": self.matches,
                "stoppedAtMoveLimit": self._stopped,
                "standings": sorted(_rounded(standings), key=lambda row: -row["elo"]["value"]),
                "pairs": pairs,
                "sprt": self._sprt.to_json() if self._sprt else None,
                "sprtPath": self._sprt.path() if self._sprt else None,
                "withoutLuck": self._without_luck.results(self._names, self._pairs),
                "mixedReleases": [
                    bot.name
                    for bot in self._settings.bots
                    if bot.kind == "builtin" and bot.target not in _BASELINES
                    if len(self._releases[bot.name]) > 1
                ],
                "faults": list(self._faults.values()),
                "failures": self.failures,
                "fallbacks": dict(+self._fallbacks),
                "timings": {name: _per_move(clock) for name, clock in self._timings.items()},
            }
        )
        return {"version": RESULTS_VERSION, "settings": self._settings.to_json()} | results

    def _score_interval(self, *key: object) -> Interval:
        # A sample too small or too even to show its own spread borrows that of all the scores.
        spread = self._all_scores.squares / self._all_scores.count
        spread = spread if spread and self._fractions else max(spread, 1.0)
        return mean_interval(self._deals[key], spread * _scale(key) ** 2 / self._sizes[key])

    def _read_result(self, record: Mapping[str, Any]) -> _Result:
        entry, scores = record["tournament"], list(map(float, record["scores"]))
        entrants = [self._numbers[name] for name in entry["entrants"]]
        forfeited = {self._numbers.get(fault["bot"]) for fault in entry["faults"]}
        winners = {entry["sides"][seat] for seat in record["winners"]}
        ranks = [
            _FORFEIT if entrant in forfeited else (True, side in winners, self._better * score)
            for side, (entrant, score) in enumerate(zip(entrants, scores, strict=True))
        ]
        return _Result(entrants, ranks, scores, entry.get("luck"))

    def _add_result(self, result: _Result) -> None:
        entrants, ranks, scores, luck = result
        deal, best = self._this_deal, max(ranks)
        held: dict[int, list[int]] = {}
        for side, entrant in enumerate(entrants):
            held.setdefault(entrant, []).append(side)
            deal["score", entrant].append(scores[side])
            self._all_scores.add(scores[side])
            self._fractions |= not scores[side].is_integer()
        for entrant, sides in held.items():
            played_on = ranks[sides[0]][0]
            share = played_on * sum(ranks[side] == best for side in sides) / ranks.count(best)
            deal["win", entrant].append(share)
            outcome = "wins" if share == 1 else "draws" if share else "losses"
            self._outcomes[entrant, outcome if played_on else "forfeits"] += 1
        for first, second in combinations(sorted(held), 2):
            deal["ahead", first, second] += [
                0.5 if ranks[one] == ranks[other] else ranks[one] > ranks[other]
                for one in held[first]
                for other in held[second]
            ]
            deal["lead", first, second] += [scores[side] for side in held[first]]
            deal["lead", first, second] += [-scores[side] for side in held[second]]
        if luck:
            self._without_luck.add(held, luck)

    def _add_failure(self, entry: Mapping[str, Any]) -> None:
        detail = entry["failure"]
        if detail not in self._failures and len(self._failures) >= _MOST_FAILURES:
            detail = "other causes"
        first = {"detail": detail, "count": 0, "firstMatch": entry["match"] + 1}
        self._failures.setdefault(detail, first)["count"] += 1

    def _add_conduct(self, entry: Mapping[str, Any]) -> None:
        for fault in entry["faults"]:
            first = {"bot": fault["bot"], "kind": fault["kind"], "count": 0}
            first |= {"firstMatch": entry["match"] + 1, "firstDetail": fault["detail"]}
            self._faults.setdefault((fault["bot"], fault["kind"]), first)["count"] += 1
        for name, clock in entry["timings"].items():
            self._releases[name].add(entry.get("facedown", ""))
            self._fallbacks[name] += clock.get("fallbacks", 0)
            total = self._timings[name]
            for key in _CLOCK:
                longest = key == "longestMs"
                total[key] = max(total[key], clock[key]) if longest else total[key] + clock[key]

    def _close_deal(self, results: list[_Result]) -> None:
        self.deals += 1
        if self._settings.schedule.cooperative:
            results = _side_by_side(results, len(self._names))
        for result in results:
            self._add_result(result)
        means = {key: fmean(values) for key, values in self._this_deal.items()}
        self._sizes = self._sizes or {key: len(values) for key, values in self._this_deal.items()}
        self._this_deal.clear()
        for key, mean in means.items():
            self._deals[key].add(_scale(key) * mean)
        self._without_luck.close_deal(means)
        shares = [means["ahead", *pair] for pair in self._pairs]
        self._ratings.add(shares)
        if self._sprt:
            self._sprt.add(shares[0])


def _side_by_side(results: list[_Result], entrants: int) -> list[_Result]:
    """Takes the matches that the entrants played alone, in the same seats, for one between them."""
    places = len(results) // entrants
    return [
        _Result(
            [result.entrants[0] for result in alike],
            [result.ranks[0] for result in alike],
            [result.scores[0] for result in alike],
        )
        for alike in (results[place::places] for place in range(places))
    ]


def _scale(key: tuple[Any, ...]) -> int:
    """Half of a lead's values are each entrant's, so their mean is half the difference."""
    return 2 if key[0] == "lead" else 1


def _per_move(clock: Mapping[str, float]) -> dict[str, float]:
    moves = max(clock["moves"], 1)
    return {
        "moves": int(clock["moves"]),
        "msPerMove": clock["ms"] / moves,
        "longestMs": clock["longestMs"],
        "iterationsPerMove": clock["iterations"] / moves,
    }


def _rounded(data: Any) -> Any:
    """Drops the last digits, in which one processor's arithmetic differs from another's."""
    if isinstance(data, dict):
        return {key: _rounded(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_rounded(value) for value in data]
    return round(data, 8) + 0.0 if isinstance(data, float) else data
