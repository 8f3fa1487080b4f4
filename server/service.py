"""What a service is, whichever port a call arrives on.

A service is an object with one method for each RPC of its protobuf descriptor, named in snake_case:

    async def get_move(self, request: GetMoveRequest, call: Call) -> GetMoveResponse: ...
    async def analyze(self, request: AnalyzeRequest, call: Call) -> AsyncIterator[...]: yield ...

It refuses a call by raising a `FacedownError`, which the client raises again. Any other exception
is logged and becomes INTERNAL, without its text. When the caller leaves or its deadline passes, the
method's task is cancelled.
"""

import asyncio
import math
import re
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from google.protobuf.message_factory import GetMessageClass

working_for: ContextVar[str] = ContextVar("working_for", default="")
"""Whose work a task does, for a host that must blame somebody when rules hang."""


@dataclass(frozen=True)
class Call:
    deadline: float = math.inf
    """When the caller stops waiting, in `time.monotonic`. Pass it to the scheduler as it is."""
    closing: asyncio.Event = field(default_factory=asyncio.Event)
    """Set when the server begins to shut down. A call that only waits should then end."""


@dataclass(frozen=True)
class Method:
    service: str
    name: str
    request: Any
    response: Any
    streams: bool
    handler: Callable[[Any, Call], Any]

    @property
    def path(self) -> str:
        return f"/{self.service}/{self.name}"


def methods_of(descriptor: Any, service: object) -> list[Method]:
    return [
        Method(
            service=descriptor.full_name,
            name=method.name,
            request=GetMessageClass(method.input_type),
            response=GetMessageClass(method.output_type),
            streams=method.server_streaming,
            handler=getattr(service, re.sub(r"(?<=.)(?=[A-Z])", "_", method.name).lower()),
        )
        for method in descriptor.methods
    ]
