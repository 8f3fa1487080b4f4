"""Carries errors over the network as `google.rpc.Status`, so that both ends see the same class."""

import re
from typing import Any

from google.protobuf.message import DecodeError
from google.rpc import code_pb2, error_details_pb2, status_pb2  # type: ignore[import-untyped]

from facedown import errors
from facedown.errors import FacedownError, InvalidArgumentError, ResourceExhaustedError
from facedown.v1.bot_service_pb2 import Failure

DETAILS_KEY = "grpc-status-details-bin"
_DOMAIN = "facedown"


def _reason_of(kind: type[FacedownError]) -> str:
    """`NotYourTurnError` travels as NOT_YOUR_TURN."""
    return re.sub(r"(?<=.)(?=[A-Z])", "_", kind.__name__.removesuffix("Error")).upper()


# A status code's name is also the reason of the most general class with that code.
_KINDS = {
    _reason_of(kind): kind
    for kind in vars(errors).values()
    if isinstance(kind, type) and issubclass(kind, FacedownError)
}


def to_status(error: FacedownError) -> Any:
    status = status_pb2.Status(code=code_pb2.Code.Value(error.code), message=str(error))
    info = error_details_pb2.ErrorInfo(reason=_reason_of(type(error)), domain=_DOMAIN)
    if error.field:
        info.metadata["field"] = error.field
    if isinstance(error, InvalidArgumentError):
        fault = error_details_pb2.BadRequest()
        fault.field_violations.add(field=error.field, description=error.reason)
        status.details.add().Pack(fault)
    if isinstance(error, ResourceExhaustedError) and error.retry_after is not None:
        retry = error_details_pb2.RetryInfo()
        retry.retry_delay.FromMilliseconds(round(1000 * error.retry_after))
        status.details.add().Pack(retry)
    status.details.add().Pack(info)
    return status


def from_status(code: str, message: str, details: bytes = b"") -> FacedownError:
    """The error for a failed call. Another server's details may be missing or malformed."""
    info, retry = error_details_pb2.ErrorInfo(), error_details_pb2.RetryInfo()
    try:
        for detail in status_pb2.Status.FromString(details).details:
            detail.Unpack(info)
            detail.Unpack(retry)
    except DecodeError:
        pass
    reason, field = info.reason if info.domain == _DOMAIN else "", info.metadata.get("field", "")
    error = from_failure(Failure(code=code, reason=reason, message=message, field=field))
    if isinstance(error, ResourceExhaustedError) and retry.HasField("retry_delay"):
        error.retry_after = max(retry.retry_delay.seconds + retry.retry_delay.nanos / 1e9, 0.0)
    return error


def to_failure(error: FacedownError) -> Failure:
    reason = _reason_of(type(error))
    return Failure(code=error.code, reason=reason, message=str(error), field=error.field)


def from_failure(failure: Failure) -> FacedownError:
    kind = _KINDS.get(failure.reason)
    if kind is None or kind.code != failure.code:
        kind = _KINDS.get(failure.code, FacedownError)
    reason = failure.message.removeprefix(f"{failure.field}: ")
    return kind(reason or f"the server answered {failure.code}", failure.field)
