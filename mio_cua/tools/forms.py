"""Ticking boxes and choosing options."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from mio_cua.config.timeouts import TIMEOUTS
from mio_cua.core.errors import ActionError, PartialInputError
from mio_cua.core.keys import Chord
from mio_cua.core.messages import tr
from mio_cua.core.textmatch import matches, normalize, same_caption
from mio_cua.engine.form_controls import LISTS, labelled_list
from mio_cua.engine.option_lists import find_option, only, opened_since
from mio_cua.engine.scrolling.areas import main_area
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.spec import Arg, StepForm, input_spec
from mio_cua.engine.text.text_input import give_focus, select_all
from mio_cua.engine.tool import NodeTool, ToolContext, ToolResult
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import ROW_PARTS, STATIC, TEXT_INPUTS, Node, Scene
from mio_cua.scene.targets import NotFound
from mio_cua.scene.text import describe, quote

_HALF_A_LINE = 8


class Check(NodeTool):
    """Tick a box, or untick it."""

    spec = input_spec(
        name="check",
        audiences=("model", "mcp", "act"),
        required_action="check",
        summary_args=("checked",),
        idempotent=True,
        reads_back=True,
        steps=(
            StepForm("(?:check|勾选) TARGET", "check {TARGET}"),
            StepForm("(?:uncheck|取消勾选) TARGET", "uncheck {TARGET}", {"checked": False}),
        ),
    )

    checked: bool = True

    def is_satisfied(self, ctx: ToolContext) -> bool:
        node = ctx.require_target().node
        states = ctx.scene.by_id.get(node.id, node).states
        return ("checked" in states) == self.checked and "mixed" not in states

    def run(self, ctx: ToolContext) -> ToolResult:
        target = ctx.require_target()
        node = target.node
        if self.is_satisfied(ctx):
            return ToolResult(True, tr("it was so already"))
        ctx.input.click(target)
        if node.id not in ctx.input.settle().by_id or not ctx.observer.is_responding:  # its menu closed
            return ToolResult()
        if not ctx.scope.until(lambda: ctx.observer.refresh() and self.is_satisfied(ctx), TIMEOUTS.state_change, 0.1):
            raise PartialInputError("{node} was clicked, but is not in the state asked for.", node=describe(node))
        return ToolResult(confirmed=True)


class SelectElement(NodeTool):
    """Select a node: a field's or a paragraph's text, ready for copying, or a row, tab or file."""

    spec = input_spec(
        name="select_element",
        audiences=("mcp", "act"),
        verb="select",
        required_action="click",
        summary_args=(),
        reads_back=True,
    )

    def run(self, ctx: ToolContext) -> ToolResult:
        target = ctx.require_target()
        node = target.node
        if node.role in STATIC | {"link"}:
            box = (node.ink or node.box).clip(node.box)
            inset = min(box.height // 2, _HALF_A_LINE)
            end = ResolvedTarget(node, (box.right - 1, box.bottom - 1 - inset))
            ctx.input.drag(ResolvedTarget(node, (box.left, box.top + inset), end))
        elif node.role in TEXT_INPUTS:
            select_all(ctx, give_focus(ctx, node))
        elif node.role not in ROW_PARTS | {"tab", "image"}:
            raise ActionError("{node} can't be selected; a click would press it.", node=describe(node))
        elif "selected" not in node.states:
            ctx.input.click(target)
        return ToolResult(confirmed="selected" in ctx.input.settle().by_id.get(node.id, node).states)


def _is_in(node: Node, control: Node) -> bool:
    if control.ref:
        return node.parent == control.id
    return node.role == "item" and node.surface == control.surface and control.box.grown(0, 40).touches(node.box)


class Select(NodeTool):
    """Choose an option of a drop-down or a list."""

    spec = input_spec(
        name="select",
        audiences=("model", "mcp", "act"),
        required_action="select",
        summary_args=("option",),
        idempotent=True,
        reads_back=True,
        steps=(
            StepForm("(?:select|选择) <option> IN_TARGET", "select <option> in {TARGET}"),
            StepForm("在 TARGET INSIDE 选择 <option>"),
        ),
    )

    option: Annotated[str, Arg.PATTERN] = Field(min_length=1)

    def resolve(self, scene: Scene, shown: Scene) -> ResolvedTarget | None:
        """Accept a table as a list, and a list that has only a caption above it."""
        query, lists = self.selector.query, [node for node in scene.nodes if node.role in ("combo", *LISTS)]
        if any(node.id == self.element_id and node.role == "table" for node in lists):
            return self.selector.resolve(scene, shown, "click")
        try:
            return super().resolve(scene, shown)
        except NotFound:
            if query and (control := labelled_list(scene, query, lists)):
                return ResolvedTarget(control)
            raise

    def risk(self, ctx: ToolContext) -> str | None:
        """Judge the option by its name before the list opens. It is judged again as it is clicked."""
        if not (ctx.target and ctx.target.node.role == "combo"):
            return None
        return ctx.risks.of_click(Node("item", self.option, Box(0, 0, 0, 0)), None)

    def is_satisfied(self, ctx: ToolContext) -> bool:
        control = ctx.require_target().node
        return control.role == "combo" and normalize(control.value or "") == normalize(self.option)

    def run(self, ctx: ToolContext) -> ToolResult:
        target = ctx.require_target()
        control, closed = target.node, ctx.scene
        drops_down = control.role == "combo"
        if self.is_satisfied(ctx):
            return ToolResult(True, tr("it was so already"))
        if drops_down and "expanded" not in control.states:
            ctx.input.click(target)
            ctx.input.settle()

        def options(scene: Scene) -> Scene:
            if drops_down:
                return opened_since(replace(closed, surfaces=()), scene)
            return only(scene, (node for node in scene.nodes if _is_in(node, control)))

        try:
            option = find_option(ctx, self.option, options, main_area(ctx.scene) if drops_down else target)
            ctx.input.click(ResolvedTarget(option))
        except ActionError:
            if drops_down and ctx.scene.layout != closed.layout:
                ctx.input.press(Chord((), "esc"))
            raise

        now = ctx.input.settle().by_id.get(control.id if drops_down else option.id)
        if not (now and drops_down):
            return ToolResult(confirmed=bool(now and "selected" in now.states))

        def holds_option() -> bool:
            value = ctx.scene.by_id.get(now.id, now).value or ""
            return matches(value, self.option) or any(same_caption(value, name) for name in option.names)

        # A reading of pixels can confirm, but is too unsure to contradict.
        if holds_option() or not now.ref or now.value is None or now.value_is_read:
            return ToolResult(confirmed=holds_option())
        if not ctx.scope.until(lambda: ctx.observer.refresh() and holds_option(), TIMEOUTS.state_change, 0.1):
            value = quote(now.value)
            raise PartialInputError("{node} holds {value}, not the option.", node=describe(control), value=value)
        return ToolResult(confirmed=True)
