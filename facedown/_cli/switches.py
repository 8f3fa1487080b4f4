"""Keeps a switch from looking, in the help, as if it took a value."""

from typing import Any

from typer.core import TyperGroup


class PlainSwitches(TyperGroup):
    """Typer prints a type, or the metavar, after every flag."""

    def get_params(self, ctx: Any) -> list[Any]:
        return _plain(super().get_params(ctx))

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if command := super().get_command(ctx, cmd_name):
            _plain(command.get_params(ctx))
        return command


def _plain(parameters: list[Any]) -> list[Any]:
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters
