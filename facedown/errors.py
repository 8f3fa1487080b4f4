"""The errors that Facedown raises, the same in-process and over the network."""

from typing import ClassVar, Self


class FacedownError(Exception):
    """The base of every refusal. `field` is the path of the input at fault, or empty."""

    code: ClassVar[str] = "UNKNOWN"
    """The name of the gRPC status code that carries it."""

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

    code = "INVALID_ARGUMENT"


class IllegalMoveError(InvalidArgumentError):
    """A well-formed move that the rules do not allow now."""


class FailedPreconditionError(FacedownError):
    """The input is sound, but the call does not fit the state of play."""

    code = "FAILED_PRECONDITION"


class NotYourTurnError(FailedPreconditionError):
    """The seat is not to move."""


class GameOverError(FailedPreconditionError):
    """The round or the match has finished."""


class RulesError(FailedPreconditionError):
    """A game's own rules raised, hung or broke a limit. The message shows no hidden card."""


class NotFoundError(FacedownError):
    """There is no such table, or it has expired."""

    code = "NOT_FOUND"


class PermissionDeniedError(FacedownError):
    """The caller is not allowed to do this."""

    code = "PERMISSION_DENIED"


class UnauthenticatedError(FacedownError):
    """A token is missing or wrong."""

    code = "UNAUTHENTICATED"


class ResourceExhaustedError(FacedownError):
    """A limit is reached. `retry_after` is the seconds to wait, or None if waiting cannot help."""

    code = "RESOURCE_EXHAUSTED"

    def __init__(self, reason: str, field: str = "", retry_after: float | None = None) -> None:
        super().__init__(reason, field)
        self.retry_after = retry_after


class UnavailableError(FacedownError):
    """The server cannot be reached, or cannot serve the call now."""

    code = "UNAVAILABLE"


class DeadlineExceededError(FacedownError):
    """No answer came in time."""

    code = "DEADLINE_EXCEEDED"


class UnimplementedError(FacedownError):
    """The server does not offer this call. A third-party bot may have only `GetMove`."""

    code = "UNIMPLEMENTED"


class InternalError(FacedownError):
    """The server failed through no fault of the caller. Its log says where."""

    code = "INTERNAL"
