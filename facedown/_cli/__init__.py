"""The `facedown` command."""

import importlib
import pkgutil
import sys

import typer

from facedown._cli import commands
from facedown.errors import FacedownError


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def facedown() -> None:
        """An AI opponent for card games with hidden information."""

    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
    return app


def main() -> None:
    try:
        build_app()()
    except FacedownError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
