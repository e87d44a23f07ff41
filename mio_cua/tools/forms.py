"""Ticking boxes and choosing options."""

from collections.abc import Callable
from dataclasses import replace

from pydantic import Field

from mio_cua.core.errors import ActionError, PartialInputError
from mio_cua.core.keys import Chord
from mio_cua.core.messages import tr
from mio_cua.core.textmatch import matches, normalize, same_caption
from mio_cua.engine.driver import InputDriver
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.scrolling.areas import main_area
from mio_cua.engine.scrolling.search import scroll_until
from mio_cua.engine.selectors import ResolvedTarget, surface_of
from mio_cua.engine.text.text_input import give_focus, select_all
from mio_cua.engine.tool import NodeTool, ToolResult
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import ROW_PARTS, STATIC, TEXT_INPUTS, Node, Scene
from mio_cua.scene.targets import NotFound, Query, find
from mio_cua.scene.text import describe, quote

_READ_BACK_S = 4.0  # a page may tick a box only once its server has answered
_HALF_A_LINE = 8


class Check(NodeTool):
    """Tick a box, or untick it."""

    tool, kind, required_action, said = "check", "input", "check", ("checked",)

    checked: bool = True

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        assert target

        def as_wanted(node: Node) -> bool:
            return ("checked" in node.states) == self.checked and "mixed" not in node.states

        if as_wanted(target.node):
            return ToolResult(True, tr("it was so already"))
        hands.click(target)
        hands.settle()
        if target.node.id not in work.scene.by_id or not work.answering:  # its menu closed
            return ToolResult()
        if not work.scope.until(
            lambda: as_wanted(work.refresh().by_id.get(target.node.id, target.node)), _READ_BACK_S, 0.1
        ):
            raise PartialInputError(
                "{node} was clicked, but is not in the state asked for.", node=describe(target.node)
            )
        return ToolResult(confirmed=True)


class SelectElement(NodeTool):
    """Select a node: a field's or a paragraph's text, ready for copying, or a row, tab or file."""

    tool, kind, required_action, said = "select_element", "input", "click", ()
    for_models = False

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        assert target
        node = target.node
        if node.role in STATIC | {"link"}:
            box = (node.ink or node.box).clip(node.box)
            inset = min(box.height // 2, _HALF_A_LINE)
            end = ResolvedTarget(node, (box.right - 1, box.bottom - 1 - inset))
            hands.drag(ResolvedTarget(node, (box.left, box.top + inset), end))
        elif node.role in TEXT_INPUTS:
            select_all(work, hands, give_focus(work, hands, node))
        elif node.role not in ROW_PARTS | {"tab", "image"}:
            raise ActionError("{node} can't be selected; a click would press it.", node=describe(node))
        elif "selected" not in node.states:
            hands.click(target)
        return ToolResult(confirmed="selected" in hands.settle().by_id.get(node.id, node).states)


def _is_in(node: Node, holder: Node) -> bool:
    if holder.ref:
        return node.parent == holder.id
    return node.role == "item" and node.surface == holder.surface and holder.box.grown(0, 40).touches(node.box)


def _under_arrow(option: Node, scene: Scene) -> bool:
    """A menu that scrolls has an arrow at its end, and the tree doesn't say that this hides an item."""
    menu, box = surface_of(option, scene), option.box
    at_an_end = min(box.top - menu.box.top, menu.box.bottom - box.bottom) < box.height // 2
    return menu.kind == "popup" and at_an_end and option.source == "tree"


class Select(NodeTool):
    """Choose an option of a drop-down or a list."""

    tool, kind, required_action, said = "select", "input", "select", ("option",)

    option: str = Field(min_length=1)

    def risk(self, work: Runtime, target: ResolvedTarget | None) -> str | None:
        """Before the list is opened. The option that is found is judged again as it is clicked."""
        return (
            work.risks.of_click(Node("item", self.option, Box(0, 0, 0, 0)), None)
            if target and target.node.role == "combo"
            else None
        )

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        assert target
        holder, closed = target.node, work.scene
        drops_down = holder.role == "combo"
        if drops_down and normalize(holder.value or "") == normalize(self.option):
            return ToolResult(True, tr("it was so already"))
        if drops_down and "expanded" not in holder.states:
            hands.click(target)
            hands.settle()

        def options(scene: Scene) -> Scene:
            if not drops_down:
                return replace(scene, nodes=tuple(node for node in scene.nodes if _is_in(node, holder)))
            popups = {surface.id for surface in scene.surfaces if surface.kind == "popup"}
            listed = [node for node in scene.nodes if node.surface in popups]
            return replace(scene, nodes=tuple(listed or (node for node in scene.nodes if node.id not in closed.by_id)))

        try:
            option = self._locate(work, hands, options, main_area(work.scene) if drops_down else target)
            hands.click(ResolvedTarget(option))
        except ActionError:
            if drops_down and work.scene.layout != closed.layout:
                hands.press(Chord((), "esc"))
            raise

        now = hands.settle().by_id.get(holder.id if drops_down else option.id)
        if not (now and drops_down):
            return ToolResult(confirmed=bool(now and "selected" in now.states))

        def holds_option() -> bool:
            value = work.scene.by_id.get(now.id, now).value or ""
            return matches(value, self.option) or any(same_caption(value, name) for name in option.names)

        # A reading of pixels can confirm, but is too unsure to contradict.
        if holds_option() or not now.ref or now.value is None:
            return ToolResult(confirmed=holds_option())
        if not work.scope.until(lambda: work.refresh() and holds_option(), _READ_BACK_S, 0.1):
            raise PartialInputError(
                "{node} holds {value}, not the option.", node=describe(holder), value=quote(now.value)
            )
        return ToolResult(confirmed=True)

    def _locate(
        self, work: Runtime, hands: InputDriver, options: Callable[[Scene], Scene], area: ResolvedTarget
    ) -> Node:
        def in_view(scene: Scene) -> bool:
            try:
                return not _under_arrow(find(options(scene), Query(self.option), "click"), scene)
            except NotFound:
                return False

        # The near misses are those of the list as it opened.
        try:
            find(options(work.scene), Query(self.option), "click")
            missing = None
        except NotFound as error:
            missing = error
        # The wheel over a drop-down that didn't open would change its value.
        if options(work.scene).nodes and not scroll_until(work, hands, area, in_view) and missing:
            raise missing
        return find(options(work.scene), Query(self.option), "click")
