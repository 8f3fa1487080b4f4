"""The HTTP port's routes, and the checks that keep other sites from using it through a browser."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from facedown.base.hosts import is_loopback
from facedown.base.text import quote
from facedown.errors import UnauthenticatedError
from facedown.server.connect import ConnectApp
from facedown.server.dispatch import Dispatcher
from facedown.server.page import MEDIA_TYPES, page_files
from facedown.server.settings import Settings

_PAGE_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}
_GRPC_WEB_TYPES = (
    "application/grpc-web",
    "application/grpc-web+json",
    "application/grpc-web+proto",
)
_UNARY_TYPES = ("application/json", "application/proto", *_GRPC_WEB_TYPES)
_STREAM_TYPES = ("application/connect+json", "application/connect+proto", *_GRPC_WEB_TYPES)
_EXPOSED_HEADERS = ("grpc-status", "grpc-message", "grpc-status-details-bin", "retry-after")


class HttpApp:
    def __init__(self, dispatcher: Dispatcher, settings: Settings) -> None:
        self._dispatcher = dispatcher
        self._origins = settings.allow_origins
        self._hosts = {settings.host.strip("[]").lower(), *settings.allow_hosts}
        self._connect = ConnectApp(dispatcher)
        self._call_types = {
            method.path: _STREAM_TYPES if method.streams else _UNARY_TYPES
            for method in dispatcher.methods
        }
        self._files = page_files()
        self._routes: Callable[..., Any] = CORSMiddleware(
            self._route,
            allow_origins=self._origins,
            allow_methods=("GET", "POST"),
            allow_headers=("*",),
            expose_headers=_EXPOSED_HEADERS,
            allow_private_network=True,
            max_age=7200,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._turn_away(scope) or self._routes)(scope, receive, send)

    def _turn_away(self, scope: Scope) -> Response | None:
        if scope["path"] == "/healthz":
            # A balancer sends a host of its own, and the answer is no secret.
            return None
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._serves(host, scope["server"][0]):
            reason = f"this server does not serve the host {quote(host)}: name it with --allow-host"
            return _error(403, "permission_denied", reason)
        same_origin = (f"http://{host}".removesuffix(":80"), f"https://{host}".removesuffix(":443"))
        allowed = (None, *same_origin, *self._origins)
        if origin not in allowed and "*" not in self._origins:
            reason = (
                f"the origin {quote(origin)} is not the host {quote(host)} that was called. "
                "Behind a proxy, pass the Host header on (in nginx: proxy_set_header Host "
                "$http_host) and name it with --allow-host. For another site, give --allow-origin"
            )
            return _error(403, "permission_denied", reason)
        return None

    def _serves(self, host: str, local_address: str) -> bool:
        """Another site can point a name of its own at this address, so names must be known."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        known = (
            name in self._hosts
            or name == local_address.removeprefix("::ffff:")
            or is_loopback(name)
        )
        return known or "*" in self._hosts

    async def _route(self, scope: Scope, receive: Receive, send: Send) -> None:
        app: Any = self._connect
        media_type = Headers(scope=scope).get("content-type", "").partition(";")[0].strip().lower()
        if (types := self._call_types.get(scope["path"])) is None:
            app = self._get(scope)
        elif scope["method"] != "POST" or media_type not in types:
            status = 415 if scope["method"] == "POST" else 405
            reason = f"send a POST with a Content-Type of {', '.join(types)}"
            if types is _STREAM_TYPES:
                reason = f"this method streams, which plain JSON cannot do: {reason}"
            app = _error(status, "invalid_argument", reason)
        # connectrpc fails on a header that is not UTF-8, such as another program's cookie.
        headers = [
            (name, value.decode(errors="replace").encode()) for name, value in scope["headers"]
        ]
        await app({**scope, "headers": headers}, receive, send)

    def _get(self, scope: Scope) -> Response:
        path = "/index.html" if scope["path"] == "/" else scope["path"]
        if path not in self._files and path not in ("/healthz", "/metrics"):
            code = "unimplemented" if scope["method"] == "POST" else "not_found"
            return _error(404, code, f"there is nothing at {quote(path)}")
        if scope["method"] not in ("GET", "HEAD"):
            return Response(status_code=405, headers={"allow": "GET, HEAD"})
        if path == "/healthz":
            if self._dispatcher.healthy:
                return PlainTextResponse("SERVING\n")
            return PlainTextResponse("NOT_SERVING\n", 503)
        if path == "/metrics":
            return self._metrics(Headers(scope=scope))
        file = self._files[path]
        return Response(file.read_bytes(), 200, _PAGE_HEADERS, MEDIA_TYPES[file.suffix])

    def _metrics(self, headers: Headers) -> Response:
        try:
            self._dispatcher.authenticate(headers.get("authorization", ""))
        except UnauthenticatedError as error:
            return _error(401, "unauthenticated", str(error))
        assert self._dispatcher.metrics
        registry = self._dispatcher.metrics.registry
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)


def _error(status: int, code: str, message: str) -> Response:
    """In Connect's form, so that its clients show the message."""
    return JSONResponse({"code": code, "message": message}, status)
