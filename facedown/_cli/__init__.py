"""The `facedown` command."""

import errno
import importlib
import io
import pkgutil
import sys
from contextlib import suppress
from typing import Annotated

import typer

import facedown
from facedown._cli import commands
from facedown._cli.loading import with_load_flag
from facedown._cli.switches import PlainSwitches
from facedown.errors import FacedownError, FailedPreconditionError

_WITHOUT_OWN_GAMES = ("bench", "check_game", "copy_tables")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def build_app() -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        cls=PlainSwitches,
    )
    app.callback()(_before_any_command)
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
    for command in app.registered_commands:
        if command.callback and command.callback.__name__ not in _WITHOUT_OWN_GAMES:
            command.callback = with_load_flag(command.callback)
    return app


def main() -> None:
    # A terminal that cannot show a character is no reason to lose the result.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _run()
    except FacedownError as error:
        print("\n".join(map(printable, f"error: {error}".split("\n"))), file=sys.stderr)
        sys.exit(2)


def _run() -> None:
    try:
        try:
            build_app()()
        finally:
            with suppress(BrokenPipeError):
                print(end="", flush=True)
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        # Or Python would try to write the rest as it exits.
        with suppress(OSError):
            sys.stdout.close()
        what = error.filename or "the output"
        raise FailedPreconditionError(f"cannot write {what}: {error.strerror}") from None


def printable(text: str) -> str:
    """Text from a file or another server must not steer the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"facedown {facedown.__version__}")
        raise typer.Exit


def _before_any_command(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """An AI opponent for card games with hidden information."""
