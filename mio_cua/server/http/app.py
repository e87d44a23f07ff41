"""`mio-cua serve`: MCP, REST and the live page on one port."""

import contextlib
from collections.abc import Callable

from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.routing import Route

from mio_cua.server.discovery import announced
from mio_cua.server.http.listener import HttpListener
from mio_cua.server.http.rest import rest_routes
from mio_cua.server.live.routes import live_routes
from mio_cua.server.live.view import LiveView
from mio_cua.server.mcp import mcp_server
from mio_cua.server.queue import MAX_BODY_BYTES, RequestQueue
from mio_cua.server.toolsets import ToolSet

_MOST_SESSIONS = 200


def serve_http(host: RequestQueue, tool_set: ToolSet, listener: HttpListener, ready: Callable[[], None]) -> None:
    """Until a signal comes."""
    session, view = host.service.session, LiveView(host.service.session)
    host.service.listeners.append(view.heard)
    sessions = StreamableHTTPSessionManager(
        mcp_server(host, tool_set), max_request_body_size=MAX_BODY_BYTES, max_sessions=_MOST_SESSIONS
    )
    routes = [Route("/mcp", StreamableHTTPASGIApp(sessions)), *rest_routes(host, listener.url), *live_routes(view)]
    with contextlib.closing(listener), session.scope.while_idle(view.take):
        listener.start(routes, lambda app: sessions.run(), host.client_left)
        with announced(listener.port, listener.token):
            ready()
            host.warm_up()
            host.run()
