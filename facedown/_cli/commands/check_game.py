"""`facedown check-game`."""

import shlex
import shutil
import textwrap
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from facedown._cli import printable, rules
from facedown.errors import InvalidArgumentError

if TYPE_CHECKING:
    from facedown.authoring.checking.checker import Verdict
    from facedown.authoring.checking.faults import Fault
    from facedown.authoring.checking.source import Line


def register(app: typer.Typer) -> None:
    app.command("check-game")(check_game)


def check_game(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A Python file with games of your own.")
    ],
    game: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Check this game only. Repeatable.", show_default="all"),
    ] = None,
    rule: rules.Rule = None,
    rules_file: rules.RulesFile = None,
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=10**6,
            help="For each number of seats. With 1, it shows what your code prints.",
            show_default="6 to 1000, by their length",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Of the first game.")] = 0,
) -> None:
    """Play each game of a file many times, and explain what is wrong. Exits 1 on a fault."""
    from facedown.authoring.checking.checker import Checker
    from facedown.authoring.checking.faults import FaultFoundError
    from facedown.authoring.checking.source import Source
    from facedown.base.text import quote, suggest

    if not file.is_file():
        raise InvalidArgumentError(f"cannot read {file}: there is no such file")
    read = partial(rules.read_rules, file=rules_file, flags=rule) if rule or rules_file else None
    flags = [f"--rules={rules_file}"] * bool(rules_file) + [f"--rule={text}" for text in rule or ()]
    command = ["facedown", "check-game", str(file)]
    verdicts, noted = [], set[tuple[str, str]]()
    with Checker(Source(file)) as checker:
        try:
            known = checker.games()
            for name in game or ():
                if name not in known:
                    reason = f"{quote(name)} is not a game of {file}: {suggest(name, known)}"
                    raise InvalidArgumentError(reason, "--game")
            for name in dict.fromkeys(game or known):
                for verdict in checker.check(name, read, seed, games):
                    verdicts.append(verdict)
                    _report(verdict, command + flags, noted)
        except FaultFoundError as found:
            _explain(str(file), found.fault, command)
            raise typer.Exit(1) from None
    for slip in checker.slips():
        _note(slip)
    if any(verdict.fault for verdict in verdicts):
        raise typer.Exit(1)
    play = shlex.join(["facedown", "play", verdicts[0].case.game, "--load", str(file), "--web"])
    print(f"No fault found. To play: {printable(play)}")


def _report(verdict: "Verdict", command: list[str], noted: set[tuple[str, str]]) -> None:
    (game, _, seats, is_one_of_several), played, seeds = verdict.case, verdict.played, verdict.seeds
    title = f"{game}, {seats} seat{'s' * (seats > 1)}"
    if verdict.refusal:
        _say(f"{title}: the rules refuse these options. {verdict.refusal}", "skip")
        return
    if verdict.fault:
        command += ["--game", game, *[f"--rule=players={seats}"] * is_one_of_several]
        command += ["--seed", str(seeds.start), "--games", str(len(seeds))]
        _explain(title, verdict.fault, command)
        return
    moves, twins = sum(each.moves for each in played), sum(each.twins for each in played)
    rounds = sum(each.scoring.rounds for each in played)
    counts = f"{len(played):,} game{'s' * (len(played) > 1)}, "
    counts += f"{rounds:,} round{'s' * (rounds > 1)}, " * bool(rounds)
    counts += f"{moves:,} moves, {twins:,} trials"
    print(f"ok    {printable(title)}: {counts} with the hidden things changed", flush=True)
    for note in verdict.notes():
        # Once is enough for all the numbers of seats.
        if (game, note.problem) not in noted:
            noted.add((game, note.problem))
            _note(note)


def _note(note: "Fault") -> None:
    _say(f"{note.problem}. {note.advice}", "note")
    if note.lines:
        _quote(note.lines)


def _explain(title: str, fault: "Fault", command: list[str]) -> None:
    print(f"FAIL  {printable(title)}")
    _say(fault.problem.removesuffix(".") + ".")
    _quote(fault.lines)
    if fault.story:
        _say("The last events, with every card face up:")
        print(*(f"        {line}" for line in fault.story), "", sep="\n")
    if fault.advice:
        _say(f"To mend it: {fault.advice}")
    print(f"      To repeat it: {printable(shlex.join(command))}\n", flush=True)


def _quote(lines: Iterable[tuple["Line", str]]) -> None:
    print()
    for line, remark in lines:
        path = Path(line.file)
        shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        print(printable(f"      {shown}:{line.number}" + f": {remark}" * bool(remark)))
        print(printable(f"          {line.text}"))
    print()


def _say(text: str, label: str = "") -> None:
    width, indent = min(shutil.get_terminal_size((100, 0)).columns, 100), " " * 6
    lines = textwrap.wrap(printable(text), max(width - len(indent), 20), break_on_hyphens=False)
    print(label.ljust(len(indent)) + f"\n{indent}".join(lines))
