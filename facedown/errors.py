"""The errors that Facedown raises, the same in-process and over the network."""

from typing import Self


class FacedownError(Exception):
    """The base of every refusal. `field` is the path of the input at fault, or empty."""

    def __init__(self, reason: str, field: str = "") -> None:
        super().__init__(reason, field)
        self.reason = reason
        self.field = field

    def __str__(self) -> str:
        return f"{self.field}: {self.reason}" if self.field else self.reason

    def within(self, parent: str) -> Self:
        """The same error, with its field seen from the message that holds it."""
        return type(self)(self.reason, f"{parent}.{self.field}" if self.field else parent)


class InvalidArgumentError(FacedownError, ValueError):
    """An observation, move, setting or file is malformed or impossible."""


class IllegalMoveError(InvalidArgumentError):
    """A well-formed move that the rules do not allow now."""


class FailedPreconditionError(FacedownError):
    """The input is sound, but the call does not fit the state of play."""


class NotYourTurnError(FailedPreconditionError):
    """The seat is not to move."""


class GameOverError(FailedPreconditionError):
    """The round or the match has finished."""
