"""Asks the model for the next calls."""

from collections.abc import Sequence
from typing import Any

from mio_cua.config.providers import Endpoint
from mio_cua.core.errors import ModelError
from mio_cua.core.messages import tr
from mio_cua.engine.calls import Call, Receipt
from mio_cua.engine.spec import ToolSpec
from mio_cua.engine.tool import ToolDefinition
from mio_cua.perception.scene_builder import Observation
from mio_cua.planners.base import Decision, Done, Fail, Planner, ResumeState, TaskContext
from mio_cua.planners.llm.client import Adjusted, ModelClient
from mio_cua.planners.llm.dialect import Dialect
from mio_cua.planners.llm.prompt import Conversation, result_text
from mio_cua.planners.llm.replies import ModelReply, NoCall, Unusable, parse_reply, was_cut
from mio_cua.planners.llm.schemas import describe_tools, native_tools, reply_schema
from mio_cua.scene.geometry import Viewport
from mio_cua.scene.text import quote, scene_text
from mio_cua.tools.catalog import to_screen_coordinates
from mio_cua.vision.images import to_png
from mio_cua.vision.overlay import draw_overlay, fit

_MAX_IMAGE_SIDE = 1280
_MAX_ATTEMPTS = 4
_MAX_ADJUSTMENTS = 12
_SILENT_REPLIES = 2  # with no call, from a server that has never made one: it ignores tools
_MAX_PLAN_CALLS = 30


class Note(ToolDefinition):
    """Keep a fact or a plan for later turns. Send it beside your actions; it doesn't count as one."""

    spec = ToolSpec.for_planner("note")

    text: str


class ModelPlanner(Planner):
    kind = "model"

    def __init__(self, endpoint: Endpoint, request_timeout_s: float) -> None:
        self._endpoint = endpoint
        self._timeout_s = request_timeout_s
        self._client: ModelClient | None = None

    def start(self, context: TaskContext) -> None:
        super().start(context)
        self._context = context
        self._tools: list[type[ToolDefinition]] = [t for t in context.tools.values() if "model" in t.spec.audiences]
        self._tools += [Note, Done, Fail]
        self._dialect = Dialect.of(self._endpoint)
        self._conversation = Conversation(context)
        self._client = ModelClient(self._endpoint, self._timeout_s, context.scope, context.notify)
        self._pending: tuple[ModelReply, list[str | None]] | None = None
        self._has_called = False

    def resume(self, state: ResumeState) -> None:
        self._conversation.resume(state)

    def decide(self, observation: Observation, receipts: Sequence[Receipt]) -> Decision:
        before = self.usage.model_copy()
        self._close_turn(receipts)
        complaint, silent = "", 0
        for _ in range(_MAX_ATTEMPTS):
            answer, viewport, screen = self._ask(observation, complaint)
            try:
                reply = parse_reply(answer)
            except Unusable as unusable:
                complaint = str(unusable)
                if isinstance(unusable, NoCall):
                    silent += _SILENT_REPLIES if was_cut(answer) else 1  # prose up to the limit is slow to get twice
                self._adapt_to_unusable(answer, silent)
                continue
            self._has_called = True
            self._pending = reply, [self._noted(call) for call in reply.calls]
            actions = [call for call in reply.calls if call.tool != Note.spec.name]
            if calls := [to_screen_coordinates(call, self._context.tools, viewport) for call in actions]:
                return Decision(calls, reply.said, screen, tuple(self._conversation.notes), self.usage - before)
            self._close_turn(())
            complaint = "A note alone does nothing. Call an action, done or fail."
        raise ModelError(
            "The model gave no usable action in {count} replies: {why}",
            "Use a stronger model, or one that supports tool calls.",
            count=_MAX_ATTEMPTS,
            why=quote(complaint),
        )

    def _noted(self, call: Call) -> str | None:
        return self._conversation.note(str(call.args.get("text", ""))) if call.tool == Note.spec.name else None

    def _close_turn(self, receipts: Sequence[Receipt]) -> None:
        if self._pending:
            (reply, answers), self._pending = self._pending, None
            results = map(result_text, receipts)
            self._conversation.add(reply, [answer or next(results) for answer in answers], receipts)

    def _adapt_to_unusable(self, answer: dict[str, Any], silent: int) -> None:
        if self._dialect.output == "tools" and not self._has_called and silent >= _SILENT_REPLIES:
            self._dialect.give_up_tools()
            self._context.notify(tr("The model makes no tool calls; asking for JSON instead."))
        elif was_cut(answer):
            self._dialect.allow_longer()

    def _ask(self, observation: Observation, complaint: str) -> tuple[dict[str, Any], Viewport, str]:
        assert self._client
        for _ in range(_MAX_ADJUSTMENTS):
            viewport = fit(observation.frame, _MAX_IMAGE_SIDE) if observation.frame else Viewport()
            screen = scene_text(observation.scene, viewport=viewport)
            request = self._request(observation, viewport, screen, complaint)
            try:
                answer = self._client.complete(request, self._dialect.adjust)
            except Adjusted:
                continue
            self.usage.model_calls += 1
            self.usage.input_tokens += _token_count(answer, "prompt_tokens")
            self.usage.output_tokens += _token_count(answer, "completion_tokens")
            return answer, viewport, screen
        raise ModelError(
            "The server refused {count} forms of the request.", "Check the model and base_url.", count=_MAX_ADJUSTMENTS
        )

    def _request(self, observation: Observation, viewport: Viewport, screen: str, complaint: str) -> dict[str, Any]:
        dialect, frame = self._dialect, observation.frame
        png = to_png(draw_overlay(frame, observation.scene, viewport)) if dialect.images and frame else None
        json_tools = None if dialect.output == "tools" else describe_tools(self._tools)
        request = {"messages": self._conversation.messages(screen, png, json_tools, complaint), **dialect.fields}
        if dialect.output == "tools":
            request["tools"] = native_tools(self._tools)
            request |= {"tool_choice": "required"} if dialect.force_tools else {}
        elif dialect.output == "json_schema":
            max_calls = _MAX_PLAN_CALLS if self._context.dry_run else self._context.batch_limit + 1
            schema = reply_schema(self._tools, observation.scene, max_calls)
            request["response_format"] = {"type": "json_schema", "json_schema": {"name": "actions", "schema": schema}}
        elif dialect.output == "json_object":
            request["response_format"] = {"type": "json_object"}
        return request

    def close(self) -> None:
        if self._client:
            self._client.close()
            self._client = None


def _token_count(answer: dict[str, Any], name: str) -> int:
    count = usage.get(name) if isinstance(usage := answer.get("usage"), dict) else None
    return count if isinstance(count, int) else 0
