"""The MCP server, for either transport."""

import asyncio
import contextlib
import itertools
import secrets
import threading
import time
from concurrent.futures import Future, InvalidStateError
from importlib.metadata import version
from typing import Any, NamedTuple, TextIO

import anyio
import mcp.types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from mio_cua.core.messages import tr
from mio_cua.server.http.auth import cancelled_on_disconnect
from mio_cua.server.messages import Reply, Request
from mio_cua.server.queue import RequestQueue
from mio_cua.server.render import content_of
from mio_cua.server.toolsets import INSTRUCTIONS, SETS, ToolSet, listing

Context = ServerRequestContext[Any]
_HEARTBEAT_S = 2.0
_ALLOW = "allow"


class _Question(NamedTuple):
    text: str
    answer: Future[bool | None]

    @property
    def form(self) -> dict[str, Any]:
        """Return a form with one field: some clients accept a form that has none by themselves."""
        field = {"type": "boolean", "title": tr("Allow"), "default": False}
        return {"type": "object", "properties": {_ALLOW: field}, "required": [_ALLOW]}

    def resolve(self, result: object) -> None:
        content = result.content if isinstance(result, types.ElicitResult) and result.action == "accept" else None
        with contextlib.suppress(InvalidStateError):  # too late
            self.answer.set_result((content or {}).get(_ALLOW) is True if result else None)


class _Call:
    """A request, with the progress, questions and reply that the service posts for it."""

    def __init__(self, params: types.CallToolRequestParams, context: Context) -> None:
        self.updates: asyncio.Queue[str | _Question | Reply] = asyncio.Queue()
        self._loop, self.started = asyncio.get_running_loop(), time.monotonic()
        forms = (context.session.client_capabilities or types.ClientCapabilities()).elicitation
        can_ask = forms is not None and (forms.form is not None or forms.url is None)
        session = context.request.headers.get("mcp-session-id", "") if context.request else ""
        self.request = Request(
            params.name, params.arguments or {}, self.post, self._ask if can_ask else None, client=session
        )

    def post(self, update: str | _Question | Reply) -> None:
        with contextlib.suppress(RuntimeError):  # the client has gone, and the loop with it
            self._loop.call_soon_threadsafe(self.updates.put_nowait, update)

    def _ask(self, text: str) -> Future[bool | None]:
        self.post(question := _Question(text, Future()))
        return question.answer


class _Handlers:
    def __init__(self, queue: RequestQueue, tool_set: ToolSet) -> None:
        self._queue, self._set = queue, tool_set
        self._asking: dict[str, tuple[_Call, _Question]] = {}  # by the state that the client's retry will carry

    async def list_tools(self, context: Context, params: object) -> types.ListToolsResult:
        self._queue.warm_up()
        return types.ListToolsResult(tools=[types.Tool.model_validate(tool) for tool in listing(self._set)])

    async def call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if params.request_state is None:
            call = _Call(params, context)
            self._queue.submit(call.request, SETS[self._set]).add_done_callback(lambda reply: call.post(reply.result()))
        elif asked := self._asking.pop(params.request_state, None):
            call, question = asked
            question.resolve((params.input_responses or {}).get(_ALLOW) or types.ElicitResult(action="cancel"))
        else:  # never run again: a part of it may have been done before the question
            why = tr("That question is no longer open. Look before you repeat the call.")
            return _result(Reply("undelivered", [why]))
        try:
            with cancelled_on_disconnect(context.request, call.request.cancelled):
                return await self._follow(call, context)
        except BaseException:
            call.request.cancelled.set()
            raise

    async def _follow(self, call: _Call, context: Context) -> types.CallToolResult | types.InputRequiredResult:
        async with anyio.create_task_group() as questions:
            for count in itertools.count(1):
                seconds = time.monotonic() + _HEARTBEAT_S - call.started
                update: str | _Question | Reply = tr("{seconds:.0f} s so far", seconds=seconds)
                with anyio.move_on_after(_HEARTBEAT_S):
                    update = await call.updates.get()
                if isinstance(update, Reply):
                    questions.cancel_scope.cancel()
                    return _result(update)
                if isinstance(update, str):
                    await context.session.report_progress(count, message=update)
                elif context.protocol_version in MODERN_PROTOCOL_VERSIONS:
                    return self._input_required(call, update)
                else:
                    questions.start_soon(_elicit, context, update)
        raise AssertionError

    def _input_required(self, call: _Call, question: _Question) -> types.InputRequiredResult:
        """Return a question as the result. Since 2026-07-28 the client asks and calls again, while the call waits."""
        self._asking = {state: asked for state, asked in self._asking.items() if not asked[1].answer.done()}
        self._asking[state := secrets.token_urlsafe()] = call, question
        form = types.ElicitRequestFormParams(message=question.text, requested_schema=question.form)
        return types.InputRequiredResult(input_requests={_ALLOW: types.ElicitRequest(params=form)}, request_state=state)


async def _elicit(context: Context, question: _Question) -> None:
    try:
        question.resolve(await context.session.elicit_form(question.text, question.form, context.request_id))
    except (MCPError, ValueError):
        question.resolve(None)


def _result(reply: Reply) -> types.CallToolResult:
    return types.CallToolResult.model_validate({"content": content_of(reply), "isError": reply.status != "ok"})


def mcp_server(queue: RequestQueue, tool_set: ToolSet) -> Server[Any]:
    handlers = _Handlers(queue, tool_set)
    return Server(
        "mio-cua",
        version=version("mio-cua"),
        instructions=INSTRUCTIONS if tool_set != "computer" else None,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
    )


def serve_stdio(queue: RequestQueue, tool_set: ToolSet, wire: TextIO) -> None:
    """Serve until the client closes our input, or a signal comes."""
    server, listening = mcp_server(queue, tool_set), threading.Event()

    async def listen() -> None:
        try:
            async with stdio_server(stdout=anyio.wrap_file(wire)) as (incoming, outgoing):
                listening.set()
                await server.run(incoming, outgoing, server.create_initialization_options())
        except* OSError:  # the client has gone
            pass
        finally:
            queue.close()
            listening.set()

    threading.Thread(target=anyio.run, args=(listen,), name="mcp", daemon=True).start()
    listening.wait()
    queue.run()
