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

_MAX_SESSIONS = 200


def serve_http(queue: RequestQueue, tool_set: ToolSet, listener: HttpListener, ready: Callable[[], None]) -> None:
    """Serve until a signal comes."""
    session, view = queue.service.session, LiveView(queue.service.session)
    queue.service.listeners.append(view.on_event)
    sessions = StreamableHTTPSessionManager(
        mcp_server(queue, tool_set), max_request_body_size=MAX_BODY_BYTES, max_sessions=_MAX_SESSIONS
    )
    routes = [Route("/mcp", StreamableHTTPASGIApp(sessions)), *rest_routes(queue, listener.url), *live_routes(view)]
    with contextlib.closing(listener), session.scope.while_idle(view.refresh):
        listener.start(routes, lambda app: sessions.run(), queue.client_left)
        with announced(listener.port, listener.token):
            ready()
            queue.warm_up()
            queue.run()
