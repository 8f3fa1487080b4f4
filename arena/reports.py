"""The files that a finished tournament leaves: JSON, two CSV tables and one HTML page."""

import csv
import io
import json
import math
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from facedown.arena import wording
from facedown.arena.folder import REPORT_FILES, Folder
from facedown.arena.wording import Results

if TYPE_CHECKING:
    import jinja2


def write_reports(folder: Folder, results: Results) -> None:
    standings = [row | results["timings"][row["name"]] for row in results["standings"]]
    pairs = [pair for row in wording.cross_table(results) for pair in row if pair]
    if adjusted := results["withoutLuck"]:
        rates = {row["name"]: row["winRate"] for row in adjusted["standings"]}
        standings = [row | {"winRateWithoutLuck": rates[row["name"]]} for row in standings]
    texts = (json.dumps(results, indent=2) + "\n", _csv(standings), _csv(pairs), _html(results))
    for name, text in zip(REPORT_FILES, texts, strict=True):
        folder.write(name, text)


def _csv(rows: list[dict[str, Any]]) -> str:
    flat = [_flattened(row) for row in rows]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(flat[0]))
    writer.writeheader()
    writer.writerows(flat)
    # Without the mark, Excel misreads names that are not ASCII.
    return ("" if text.getvalue().isascii() else "\ufeff") + text.getvalue()


def _flattened(row: Mapping[str, Any]) -> dict[str, Any]:
    flat = {}
    for key, value in row.items():
        if isinstance(value, dict):
            for part, figure in value.items():
                flat[key if part == "value" else key + part[0].upper() + part[1:]] = figure
        elif isinstance(value, str) and value.startswith(tuple("=+-@＝＋－＠")):
            # A spreadsheet would run it as a formula.
            flat[key] = f"'{value}"
        else:
            flat[key] = value
    return flat


def _html(results: Results) -> str:
    ticks = _ticks([row["elo"][end] for row in results["standings"] for end in ("low", "high")])
    return page_template().render(
        results=results,
        wording=wording,
        ticks=ticks,
        chart=_sprt_chart(results) if results["sprt"] else None,
        position=lambda elo: f"{100 * (elo - ticks[0]) / (ticks[-1] - ticks[0]):.2f}%",
    )


@cache
def page_template() -> "jinja2.Template":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("facedown.arena"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html")


def _sprt_chart(results: Results) -> dict[str, Any]:
    """In percent of the drawing, from its top left."""
    test, path = results["sprt"], results["sprtPath"]
    heights = [test["lower"], test["upper"], *(point["llr"] for point in path)]
    low, high = min(heights), max(heights)

    def down(llr: float) -> float:
        return float(round(5 + 90 * (high - llr) / (high - low), 2))

    def across(deals: int) -> float:
        return float(round(100 * deals / results["deals"], 2))

    return {
        "points": " ".join(f"{across(point['deals'])},{down(point['llr'])}" for point in path),
        "down": down,
        "ticks": {n: across(n) for n in _ticks([0, results["deals"]]) if n <= results["deals"]},
    }


def _ticks(values: list[float]) -> list[int]:
    """A few round numbers that span the values."""
    rough = max((max(values) - min(values)) / 7, 1)
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    return [
        step * n for n in range(math.floor(min(values) / step), math.ceil(max(values) / step) + 1)
    ]
