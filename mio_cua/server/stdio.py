"""MCP over standard input and output."""

import threading
from typing import TextIO

import anyio
from mcp.server.stdio import stdio_server

from mio_cua.server.mcp import mcp_server
from mio_cua.server.queue import RequestQueue
from mio_cua.server.toolsets import ToolSet


def serve_stdio(host: RequestQueue, tool_set: ToolSet, wire: TextIO) -> None:
    """Until the client closes our input, or a signal comes."""
    server, listening = mcp_server(host, tool_set), threading.Event()

    async def listen() -> None:
        try:
            async with stdio_server(stdout=anyio.wrap_file(wire)) as (incoming, outgoing):
                listening.set()
                await server.run(incoming, outgoing, server.create_initialization_options())
        except* OSError:  # the client has gone
            pass
        finally:
            host.close()
            listening.set()

    threading.Thread(target=anyio.run, args=(listen,), name="mcp", daemon=True).start()
    listening.wait()
    host.run()
