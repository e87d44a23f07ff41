"""The host as an MCP server, for either transport."""

import asyncio
import contextlib
import itertools
import secrets
import time
from concurrent.futures import Future, InvalidStateError
from importlib.metadata import version
from typing import Any, NamedTuple

import anyio
import mcp.types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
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
        """Some clients accept a form with no field by themselves."""
        field = {"type": "boolean", "title": tr("Allow"), "default": False}
        return {"type": "object", "properties": {_ALLOW: field}, "required": [_ALLOW]}

    def settle(self, result: object) -> None:
        allows = (
            isinstance(result, types.ElicitResult)
            and result.action == "accept"
            and (result.content or {}).get(_ALLOW) is True
        )
        with contextlib.suppress(InvalidStateError):  # too late
            self.answer.set_result(allows if result else None)


class _Call:
    """A request, and what the desk's thread has to say about it."""

    def __init__(self, params: types.CallToolRequestParams, context: Context) -> None:
        self.news: asyncio.Queue[str | _Question | Reply] = asyncio.Queue()
        self._loop, self.started = asyncio.get_running_loop(), time.monotonic()
        forms = (context.session.client_capabilities or types.ClientCapabilities()).elicitation
        can_ask = forms is not None and (forms.form is not None or forms.url is None)
        session = context.request.headers.get("mcp-session-id", "") if context.request else ""
        self.request = Request(
            params.name, params.arguments or {}, self.tell, self._ask if can_ask else None, client=session
        )

    def tell(self, news: str | _Question | Reply) -> None:
        with contextlib.suppress(RuntimeError):  # the client has gone, and the loop with it
            self._loop.call_soon_threadsafe(self.news.put_nowait, news)

    def _ask(self, text: str) -> Future[bool | None]:
        self.tell(question := _Question(text, Future()))
        return question.answer


class _Handlers:
    def __init__(self, host: RequestQueue, tool_set: ToolSet) -> None:
        self._host, self._set = host, tool_set
        self._asking: dict[str, tuple[_Call, _Question]] = {}  # by the state that the client's retry will carry

    async def list_tools(self, context: Context, params: object) -> types.ListToolsResult:
        self._host.warm_up()
        return types.ListToolsResult(tools=[types.Tool.model_validate(tool) for tool in listing(self._set)])

    async def call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if params.request_state is None:
            call = _Call(params, context)
            self._host.submit(call.request, SETS[self._set]).add_done_callback(lambda reply: call.tell(reply.result()))
        elif asked := self._asking.pop(params.request_state, None):
            call, question = asked
            question.settle((params.input_responses or {}).get(_ALLOW) or types.ElicitResult(action="cancel"))
        else:  # never done anew: a part of it may have been done before the question
            return _result(
                Reply("undelivered", [tr("That question is no longer open. Look before you repeat the call.")])
            )
        try:
            with cancelled_on_disconnect(context.request, call.request.cancelled):
                return await self._follow(call, context)
        except BaseException:
            call.request.cancelled.set()
            raise

    async def _follow(self, call: _Call, context: Context) -> types.CallToolResult | types.InputRequiredResult:
        async with anyio.create_task_group() as questions:
            for count in itertools.count(1):
                news: str | _Question | Reply = tr(
                    "{seconds:.0f} s so far", seconds=time.monotonic() + _HEARTBEAT_S - call.started
                )
                with anyio.move_on_after(_HEARTBEAT_S):
                    news = await call.news.get()
                if isinstance(news, Reply):
                    questions.cancel_scope.cancel()
                    return _result(news)
                if isinstance(news, str):
                    await context.session.report_progress(count, message=news)
                elif context.protocol_version in MODERN_PROTOCOL_VERSIONS:
                    return self._hand_back(call, news)
                else:
                    questions.start_soon(_elicit, context, news)
        raise AssertionError

    def _hand_back(self, call: _Call, question: _Question) -> types.InputRequiredResult:
        """Since 2026-07-28 a server sends no requests: the client asks, and calls again. The desk waits meanwhile."""
        self._asking = {state: asked for state, asked in self._asking.items() if not asked[1].answer.done()}
        self._asking[state := secrets.token_urlsafe()] = call, question
        form = types.ElicitRequestFormParams(message=question.text, requested_schema=question.form)
        return types.InputRequiredResult(input_requests={_ALLOW: types.ElicitRequest(params=form)}, request_state=state)


async def _elicit(context: Context, question: _Question) -> None:
    try:
        question.settle(await context.session.elicit_form(question.text, question.form, context.request_id))
    except (MCPError, ValueError):
        question.settle(None)


def _result(reply: Reply) -> types.CallToolResult:
    return types.CallToolResult.model_validate({"content": content_of(reply), "isError": reply.status != "ok"})


def mcp_server(host: RequestQueue, tool_set: ToolSet) -> Server[Any]:
    handlers = _Handlers(host, tool_set)
    return Server(
        "mio-cua",
        version=version("mio-cua"),
        instructions=INSTRUCTIONS if tool_set != "computer" else None,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
    )
