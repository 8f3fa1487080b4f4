"""`facedown advise`: advice for a match that is played with real cards."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from facedown._cli import position, printable, rules
from facedown.errors import InvalidArgumentError

if TYPE_CHECKING:
    from facedown._terminal.notes import Notes

_DEFAULT_TIME_MS = 500


def register(app: typer.Typer) -> None:
    app.command()(advise)


def advise(
    game: Annotated[str, typer.Argument(help="The game. An unknown name lists them.")],
    seat: Annotated[
        int | None, typer.Option(metavar="N", help="Your seat.", show_default="it asks")
    ] = None,
    rule: rules.Rule = None,
    rules_file: rules.RulesFile = None,
    save: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Keep the match here, and resume it if the file exists.",
            show_default="a new file in --data-dir",
        ),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with this game's latest match in --data-dir.")
    ] = False,
    data_dir: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            envvar="FACEDOWN_DATA_DIR",
            help="Where matches are kept.",
            show_default="your data folder",
        ),
    ] = None,
    bot: position.BotName = None,
    iterations: position.Iterations = None,
    time_ms: Annotated[
        int | None,
        typer.Option(metavar="N", help="The time budget.", show_default=str(_DEFAULT_TIME_MS)),
    ] = None,
    threads: position.Threads = None,
    seed: position.Seed = None,
    weights: position.Weights = None,
) -> None:
    """Follow a game with real cards, and advise you on your turns."""
    from platformdirs import user_data_path

    from facedown._cli.saving import SaveFile
    from facedown._terminal.advisor import Advisor
    from facedown.base.reading import read_message
    from facedown.engine.registry import find_game
    from facedown.search.weights import read_weights
    from facedown.v1.bot_service_pb2 import GetMoveRequest

    game = find_game(game).id
    folder = (data_dir or user_data_path("facedown", appauthor=False)) / "advice" / game
    path = save or (_latest(folder) if resume else _new_file(folder))
    file = SaveFile(path)
    notes = _open_notes(game, path, resume, seat, rules.read_rules(game, rules_file, rule))
    if iterations is None and time_ms is None:
        time_ms = _DEFAULT_TIME_MS
    budget = {"iterations": iterations, "time_ms": time_ms, "threads": threads, "seed": seed}
    judge = read_message({"bot": {"name": bot} | budget}, GetMoveRequest).bot
    Advisor(notes, judge, lambda: file.save(notes.to_json()), read_weights(weights)).run()
    file.flush()
    if file.saved:
        flag = f"--save {path}" if save else "--resume"
        more = f" `facedown advise {game} {flag}` goes on." if notes.question else ""
        print(printable(f"Saved in {path}.{more}"))


def _latest(folder: Path) -> Path:
    latest = max(folder.glob("*.json"), key=lambda path: path.stat().st_mtime_ns, default=None)
    if latest is None:
        raise InvalidArgumentError(f"there is no match in {folder}", "--resume")
    return latest


def _new_file(folder: Path) -> Path:
    import secrets

    return folder / f"{time.strftime('%Y-%m-%d-%H%M')}-{secrets.token_hex(3)}.json"


def _open_notes(game: str, path: Path, resume: bool, seat: int | None, given: object) -> "Notes":
    from facedown._terminal.notes import Notes
    from facedown.engine.registry import GAMES

    notes = Notes(GAMES[game], given)
    if resume or (path.exists() and (path.is_dir() or path.stat().st_size)):
        saved = Notes.load(path)
        for what, differs in (
            (f"is of {saved.game.id}", saved.game is not notes.game),
            ("has other rules", given and saved.rules != notes.rules),
            (f"is for seat {saved.seat}", saved.entries and seat not in (None, saved.seat)),
        ):
            if differs:
                raise InvalidArgumentError(f"the match in this file {what}", str(path))
        notes = saved
    if seat is not None and not notes.entries:
        try:
            notes.enter(str(seat))
        except InvalidArgumentError as error:
            raise error.within("--seat") from None
    return notes
