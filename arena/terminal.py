"""Results as tables for a terminal. Names are always `Text`, so they are never read as markup."""

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from facedown.arena import wording
from facedown.arena.values import printable
from facedown.arena.wording import Results

_USUAL_WIDTH = 80
_UNLIMITED_WIDTH = 1000


def print_results(results: Results) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _UNLIMITED_WIDTH
    console.print(
        Text.assemble(
            (wording.title(results), "bold"), ": ", printable(wording.conditions(results), 2000)
        )
    )
    luck = [_luck_table(results)] if results["withoutLuck"] else []
    for part in (standings_table(results), _pairs_table(results), *luck):
        console.print()
        console.print(part)
    console.print()
    console.print(Text("Intervals are 95%, over deals.", "dim"))
    if wording.notes(results):
        console.print(notes(results))


def notes(results: Results) -> RenderableType:
    return Group(*(Text(printable(line, 1000)) for line in wording.notes(results)))


def standings_table(results: Results) -> Table:
    forfeits = any(row["forfeits"] for row in results["standings"])
    outcomes = ["wins", "draws", "losses"] + ["forfeits"] * forfeits
    record = "-".join(outcome[0].upper() for outcome in outcomes)
    table = _table(["#", "Bot"], ["Elo", "Win rate", "Score", record, "ms/move"])
    for rank, row in enumerate(results["standings"], 1):
        table.add_row(
            str(rank),
            Text(row["name"]),
            _estimate(wording.plus_minus(row["elo"], 0, "+")),
            _estimate(wording.percent(row["winRate"])),
            _estimate(wording.plus_minus(row["score"], 2)),
            "-".join(str(row[outcome]) for outcome in outcomes),
            f"{results['timings'][row['name']]['msPerMove']:.2f}",
        )
    return table


def _pairs_table(results: Results) -> Table:
    table = _table(["Bot", "Against"], ["Elo", "Ahead", "Score"])
    for index, row in enumerate(wording.cross_table(results)):
        for pair in filter(None, row[index:]):
            table.add_row(
                Text(pair["first"]),
                Text(pair["second"]),
                _estimate(wording.plus_minus(pair["eloDifference"], 0, "+")),
                _estimate(wording.percent(pair["ahead"])),
                _estimate(wording.plus_minus(pair["scoreDifference"], 2, "+")),
            )
    return table


def _luck_table(results: Results) -> Table:
    table = _table(["Bot"], ["Win rate without luck", "Worth deals"])
    for name, rate, deals in wording.luck_lines(results):
        table.add_row(Text(name), _estimate(rate), deals)
    return table


def _table(names: list[str], figures: list[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    # Given a usual width, only the names wrap.
    roomy = Console().width >= _USUAL_WIDTH
    for heading in names:
        table.add_column(heading, overflow="fold")
    for heading in figures:
        table.add_column(heading, justify="right", no_wrap=roomy, overflow="fold")
    return table


def _estimate(parts: tuple[str, str]) -> Text:
    value, doubt = parts
    doubt = doubt if doubt.startswith("±") else f"({doubt.replace(' to ', '-')})"
    return Text.assemble(value, " ", (doubt, "dim"))
