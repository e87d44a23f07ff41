"""Clicking, hovering and dragging."""

from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field, model_validator

from mio_cua.core.errors import ActionError
from mio_cua.core.messages import tr
from mio_cua.core.textmatch import matches
from mio_cua.desktop.common.gestures import Button
from mio_cua.engine.selectors import ResolvedTarget, Selector
from mio_cua.engine.spec import EVERYONE, Arg, Intent, NodeId, OptionalPattern, ScreenX, ScreenY, StepForm, input_spec
from mio_cua.engine.text.commit import check_commit_by_click
from mio_cua.engine.tool import Modifiers, NodeTool, PointTool, ToolContext, ToolResult
from mio_cua.scene.graph import ROW_PARTS, Node, Scene
from mio_cua.scene.targets import NotFound, Query
from mio_cua.scene.text import describe, quote
from mio_cua.scene.wording import is_caption

_NAVIGATION_ROLES = ROW_PARTS | {"link", "tab", "menu", "header", "field", "textarea", "password", "combo"}
_ON = "{TARGET}[ with {modifiers}]"
_Pair = Annotated[list[int], Field(min_length=2, max_length=2)]


class Click(PointTool):
    """Click a node. count 2 double-clicks; hold_s long-presses."""

    spec = input_spec(
        name="click",
        audiences=EVERYONE,
        required_action="click",
        summary_args=("button", "count", "hold_s", "modifiers"),
        steps=(
            StepForm("(?:click(?: on)?|点击|单击) TARGETWITH_KEYS", f"click {_ON}"),
            StepForm("(?:double-? click(?: on)?|双击) TARGETWITH_KEYS", f"double-click {_ON}", {"count": 2}),
            StepForm("(?:triple-? click(?: on)?|三击) TARGET", "triple-click {TARGET}", {"count": 3}),
            StepForm(
                "(?:right-? click(?: on)?|右键(?:点击|单击)?|右击) TARGET", "right-click {TARGET}", {"button": "right"}
            ),
            StepForm("按住 <modifiers:MODIFIERS> (?:点击|单击) TARGET"),
            StepForm("(?:long-? press(?: on)?|长按) TARGET", "long-press {TARGET}", {"hold_s": 1}),
        ),
    )

    button: Button = "left"
    count: int = Field(1, ge=1, le=3)
    # A model is asked for whole seconds, since local servers hold only whole numbers to their bounds.
    hold_s: float = Field(0, ge=0, le=10, json_schema_extra={"type": "integer"})
    modifiers: Modifiers | None = None

    def risk(self, ctx: ToolContext) -> str | None:
        target = ctx.target
        return ctx.risks.of_click(target.node, target.point, self.button, self.count) if target else None

    def check_target(self, ctx: ToolContext) -> None:
        """Reject the field itself: a click on the text that was just typed means a suggestion that is yet to come."""
        entry, node = ctx.input_state.entry, ctx.node
        if entry and node and node.id == entry.field.id and self.target and (self.button, self.count) == ("left", 1):
            is_named = any(matches(name, self.target) for name in node.names)
            if matches(node.value or "", self.target) and not is_named:
                raise NotFound("Only the field that it was typed into shows {text}.", text=quote(self.target))

    def intent(self, node: Node | None, in_dialog: bool) -> Intent:
        if self.button != "left" or (node and node.ref and node.role in _NAVIGATION_ROLES - {"link"}):
            return "navigate"
        names = node.names if node else (self.target or "",)
        captions: tuple[Intent, ...] = ("save", "cancel", "acknowledge")
        if intent := next((kind for kind in captions if any(is_caption(kind, name) for name in names)), None):
            return "commit" if intent == "save" and in_dialog else intent
        submits = any(is_caption("submit", name) for name in names)
        return "navigate" if node and node.role in _NAVIGATION_ROLES and not submits else "commit"

    def run(self, ctx: ToolContext) -> ToolResult:
        target = ctx.require_target()
        ctx.input.hold_modifiers(self.modifiers)
        ctx.input.click(target, self.button, self.count, self.hold_s)
        return replace(check_commit_by_click(ctx, target.node), confirmed=False)


class Hover(PointTool):
    """Hover over a node."""

    spec = input_spec(
        name="move_mouse",
        audiences=("model", "mcp", "act"),
        required_action="hover",
        summary_args=(),
        destructive=False,
        idempotent=True,
        steps=(StepForm("(?:hover(?: over)?|悬停) TARGET", "hover {TARGET}"),),
    )

    def run(self, ctx: ToolContext) -> ToolResult:
        ctx.input.hover(ctx.require_target())
        return ToolResult()


class Drag(NodeTool):
    """Drag from a node or x1,y1 to another or x2,y2, through the [x,y] points in via."""

    spec = input_spec(
        name="drag",
        audiences=("model", "mcp", "act"),
        required_action="drag",
        summary_args=("modifiers",),
        steps=(
            StepForm(
                "(?:drag|拖动) (?:from )?TARGET (?:to|onto|到|至) <to_target>WITH_KEYS",
                "drag {TARGET} to <to_target>[ with {modifiers}]",
            ),
        ),
    )

    x1: ScreenX = None
    y1: ScreenY = None
    to_element_id: NodeId = None
    to_target: OptionalPattern = None
    x2: ScreenX = None
    y2: ScreenY = None
    via: Annotated[list[_Pair], Arg.POINTS] = Field(default_factory=list, max_length=200)
    modifiers: Modifiers | None = None

    @property
    def point(self) -> tuple[int | None, int | None]:
        return self.x1, self.y1

    @property
    def end(self) -> Selector:
        return Selector.of(self.to_element_id, Query(self.to_target) if self.to_target else None, self.x2, self.y2)

    @model_validator(mode="after")
    def _has_an_end(self) -> Self:
        if not self.end.is_given:
            raise ValueError(tr("give one of these: {ways}", ways="to_element_id; to_target; x2, y2"))
        return self

    def resolve(self, scene: Scene, shown: Scene) -> ResolvedTarget | None:
        start = super().resolve(scene, shown)
        if not all(scene.surface_at((x, y)) for x, y in self.via):
            raise ActionError("The point is outside the part of the window that takes input.")
        return start and ResolvedTarget(start.node, start.point, self.end.resolve(scene, shown, "hover"))

    def risk(self, ctx: ToolContext) -> str | None:
        end = ctx.target and ctx.target.end
        return ctx.risks.of_drop(end.node, end.point) if end else None

    def describe_arguments(self, target: ResolvedTarget | None) -> list[str]:
        end = target and target.end
        where = describe(end.node) if end and not end.point else str(self.end)
        return [*super().describe_arguments(target), "to", where]

    def run(self, ctx: ToolContext) -> ToolResult:
        ctx.input.hold_modifiers(self.modifiers)
        ctx.input.drag(ctx.require_target(), [(x, y) for x, y in self.via])
        return ToolResult()
