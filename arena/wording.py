"""Results as text, the same in the terminal and in the report."""

import json
from collections.abc import Mapping
from typing import Any

from facedown.engine.registry import GAMES, complete_rules
from facedown.engine.turns import MAX_MOVES

Results = Mapping[str, Any]
_FAULT_NAMES = {"illegalMove": "illegal move"}


def percent(interval: Mapping[str, float]) -> tuple[str, str]:
    """The value, and its interval."""
    low, high = 100 * interval["low"], 100 * interval["high"]
    return f"{interval['value']:.1%}", f"{low:.1f} to {high:.1f}"


def plus_minus(interval: Mapping[str, float], digits: int, sign: str = "") -> tuple[str, str]:
    margin = max(interval["high"] - interval["value"], 10**-digits)
    return f"{interval['value']:{sign}z.{digits}f}", f"±{margin:.{digits}f}"


def title(results: Results) -> str:
    settings = results["settings"]
    kind = "gauntlet" if settings["gauntlet"] else "round robin"
    return f"{GAMES[settings['game']].title} {kind}"


def conditions(results: Results) -> str:
    settings = results["settings"]
    parts = [
        f"{results['deals']:,} deal{'s' * (results['deals'] > 1)}",
        f"{results['matches']:,} matches",
        f"seed {settings['seed']}",
    ]
    rules = settings["rules"]
    if "version" in rules:
        parts.append(f"rules version {rules['version']}")
    for key, value in GAMES[settings["game"]].options_in(rules).items():
        parts.append(f"{key}={value if isinstance(value, str) else json.dumps(value)}")
    if settings["partner"]:
        parts.append(f"partner {settings['partner']['bot']}")
    return ", ".join(parts)


def sprt_line(results: Results) -> str:
    test = results["sprt"]
    first, second = (bot["name"] for bot in results["settings"]["bots"])
    verdict = {
        "H1": f"H1 accepted: {first} is more than {test['elo0']:g} Elo above {second}",
        "H0": f"H0 accepted: {first} is less than {test['elo1']:g} Elo above {second}",
        None: "undecided",
    }[test["accepted"]]
    return (
        f"SPRT of {test['elo0']:g} against {test['elo1']:g} Elo: LLR {test['llr']:.2f} "
        f"({test['lower']:.2f}, {test['upper']:.2f}), {verdict}"
    )


def fault_name(kind: str) -> str:
    return _FAULT_NAMES.get(kind, kind)


def notes(results: Results) -> list[str]:
    lines = [sprt_line(results)] if results["sprt"] else []
    lines += [
        f"{fault['bot']}: {fault['count']:,} × {fault_name(fault['kind'])}, "
        f"first in match {fault['firstMatch']}: {fault['firstDetail']}"
        for fault in results["faults"]
    ]
    lines += [
        f"{failure['count']:,} × failed, and left out with the deal, "
        f"first in match {failure['firstMatch']}: {failure['detail']}"
        for failure in results["failures"]
    ]
    lines += [
        f"{name}: {count:,} of {results['timings'][name]['moves']:,} moves were the policy's or "
        "random, as the search played out no deal"
        for name, count in results["fallbacks"].items()
    ]
    game = GAMES[results["settings"]["game"]]
    if len(set(game.sides(complete_rules(game, results["settings"]["rules"])))) == 1:
        lines.append("An entrant plays each deal alone, and wins it with the best score.")
    if game.lowest_wins:
        lines.append("The lowest score wins, so a negative difference of scores is a lead.")
    if mixed := results["mixedReleases"]:
        lines.append(f"Played by more than one release, whose bots may differ: {', '.join(mixed)}")
    if stopped := results["stoppedAtMoveLimit"]:
        lines.append(f"Stopped after {MAX_MOVES:,} moves and judged on score: {stopped:,} matches")
    return lines


def luck_lines(results: Results) -> list[tuple[str, tuple[str, str], str]]:
    """Each entrant's win rate without luck, and how many deals of the plain kind that is worth."""
    rows = {row["name"]: row for row in results["withoutLuck"]["standings"]}
    ranked = (rows[row["name"]] for row in results["standings"])
    return [
        (row["name"], percent(row["winRate"]), f"{results['deals'] / row['varianceRatio']:,.0f}")
        for row in ranked
    ]


def cross_table(results: Results) -> list[list[dict[str, Any] | None]]:
    """Each row's results against each column, both in the order of the standings."""
    cells = {}
    for pair in results["pairs"]:
        cells[pair["first"], pair["second"]] = pair
        cells[pair["second"], pair["first"]] = {
            "first": pair["second"],
            "second": pair["first"],
            "ahead": _mirrored(pair["ahead"], 1),
            "scoreDifference": _mirrored(pair["scoreDifference"], 0),
            "eloDifference": _mirrored(pair["eloDifference"], 0),
        }
    names = [row["name"] for row in results["standings"]]
    return [[cells.get((row, column)) for column in names] for row in names]


def _mirrored(interval: Mapping[str, float], total: float) -> dict[str, float]:
    ends = {"value": "value", "low": "high", "high": "low"}
    return {key: round(total - interval[source], 8) for key, source in ends.items()}
