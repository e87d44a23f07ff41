"""What every HTTP request passes first: Host, Origin, token and size."""

import contextlib
import hmac
import threading
from collections.abc import Callable, Container, Iterator

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mio_cua.core.messages import tr

_TO_CANCEL = "mio_cua.to_cancel"


def refusal(status: int, text: str) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return JSONResponse({"isError": True, "content": [{"type": "text", "text": text}]}, status, headers)


@contextlib.contextmanager
def cancelled_on_disconnect(request: Request | None, cancelled: threading.Event) -> Iterator[None]:
    events = request.scope.get(_TO_CANCEL, []) if request else []
    events.append(cancelled)
    try:
        yield
    finally:
        events.remove(cancelled)


class AuthMiddleware:
    def __init__(
        self,
        app: ASGIApp,
        port: int,
        token: str,
        public: Container[str],
        left: Callable[[str], None] = lambda client: None,
    ) -> None:
        """The `public` paths hold nothing but the page's own files. `left` is told of an MCP session's end."""
        self._app, self._token, self._public, self._left = app, token.encode(), public, left
        self._hosts = {f"{name}:{port}" for name in ("127.0.0.1", "localhost")}

    def _objection(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        hosts, origins = headers.getlist("host"), headers.getlist("origin")
        if len(hosts) != 1 or hosts[0].lower() not in self._hosts:
            return refusal(421, tr("The Host header must be {host}.", host=min(self._hosts)))
        if origins not in ([], [f"http://{hosts[0].lower()}"]):
            return refusal(403, tr("Requests from other origins are refused."))
        scheme, _, token = headers.get("authorization", "").partition(" ")
        has_token = scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode("latin-1"), self._token)
        if not (has_token or (scope["path"] in self._public and scope["method"] in ("GET", "HEAD"))):
            return refusal(401, tr("Give the token in the header Authorization: Bearer TOKEN."))
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if objection := self._objection(scope):
            return await objection(scope, receive, send)
        scope[_TO_CANCEL] = to_cancel = list[threading.Event]()
        status = 0

        async def heard() -> Message:
            if (message := await receive())["type"] == "http.disconnect":
                for event in to_cancel:
                    event.set()
            return message

        async def told(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        await self._app(scope, heard, told)
        # A session's GET stays open for as long as its client lives.
        if (session := Headers(scope=scope).get("mcp-session-id")) and scope["method"] != "POST" and status == 200:
            self._left(session)
        return None
