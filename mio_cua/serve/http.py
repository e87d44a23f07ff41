"""`mio-cua serve`: MCP, REST and the live page on one port."""

import contextlib
from collections.abc import Callable

from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.routing import Route

from mio_cua.serve.address import announced
from mio_cua.serve.host import MAX_BODY_BYTES, Host
from mio_cua.serve.listener import Listener
from mio_cua.serve.live.routes import live_routes
from mio_cua.serve.live.view import LiveView
from mio_cua.serve.offer import ToolSet
from mio_cua.serve.protocol import mcp_server
from mio_cua.serve.rest import rest_routes

_MOST_SESSIONS = 200


def serve_http(host: Host, tool_set: ToolSet, listener: Listener, ready: Callable[[], None]) -> None:
    """Until a signal comes."""
    bench, view = host.desk.bench, LiveView(host.desk.bench)
    host.desk.listeners.append(view.heard)
    sessions = StreamableHTTPSessionManager(
        mcp_server(host, tool_set), max_request_body_size=MAX_BODY_BYTES, max_sessions=_MOST_SESSIONS
    )
    routes = [Route("/mcp", StreamableHTTPASGIApp(sessions)), *rest_routes(host, listener.url), *live_routes(view)]
    with contextlib.closing(listener), bench.waiter.doing(view.take):
        listener.start(routes, lambda app: sessions.run(), host.client_left)
        with announced(listener.port, listener.token):
            ready()
            host.warm_up()
            host.run()
