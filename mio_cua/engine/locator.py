"""Finds a call's target by its id, text or point, and tries to bring a missing one into view."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mio_cua.config.timeouts import TIMEOUTS
from mio_cua.core.errors import ActionError
from mio_cua.core.messages import tr
from mio_cua.core.textmatch import matches
from mio_cua.core.trace import note
from mio_cua.desktop.common.tree_access import NotInBackground
from mio_cua.engine.scrolling.areas import main_area, scrolled_away
from mio_cua.engine.scrolling.jumping import Content
from mio_cua.engine.scrolling.search import scroll_until
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.spec import Arg
from mio_cua.engine.tool import NodeTool, Tool, ToolContext, ToolResult
from mio_cua.scene.graph import Node, NodeAction, Scene
from mio_cua.scene.targets import NotFound, Query, find


class Locator:
    """Serves one call. A routine has a subclass, which goes by the recorded fingerprint.

    `shown` is the scene that the call was chosen from. Without one the call is a written step: it waits longer for
    its target, and goes to whichever dialog has opened.
    """

    verifies_window = False  # whether resolve() itself checks that the right window and dialog are open
    judges_errors = False  # whether await_effect() itself judges the error messages that follow

    def __init__(self, shown: Scene | None = None) -> None:
        self.shown = shown
        self.timeout_s = TIMEOUTS.shown_target if shown else TIMEOUTS.target
        self._has_scrolled = self._has_jumped = False

    def resolve(self, ctx: ToolContext, tool: Tool, expected: Scene) -> ResolvedTarget | None:
        """Return the target in the latest scene, or raise NotFound. `expected` is the scene before this call."""
        return tool.resolve(ctx.scene, self.shown or expected)

    def recover(self, ctx: ToolContext, tool: Tool, waited_s: float) -> bool:
        """Try to reveal a target that was not found. Return whether anything was tried."""
        if self._has_scrolled or not (isinstance(tool, NodeTool) and (query := tool.selector.query)):
            return False
        if not self._has_jumped and ctx.scene.surfaces:
            self._has_jumped = True
            if _jump_to(ctx, query, tool.spec.required_action):
                return True
        if _scroll_into_view(ctx, query, tool.spec.required_action):
            self._has_scrolled = True
            ctx.scope.sleep(TIMEOUTS.poll)
            return True
        return not self.shown and waited_s > TIMEOUTS.shown_target / 2 and _hover_again(ctx)

    def run(self, ctx: ToolContext, tool: Tool, run: Callable[[Tool], ToolResult]) -> ToolResult:
        """Run the tool, whose target has been found."""
        return run(tool)

    def await_effect(self, ctx: ToolContext, before: Scene) -> tuple[str, ...]:
        """Wait for an effect that is known to follow, and return any doubts."""
        return ()


class PlanLocator(Locator):
    """Serves a step that was planned before the earlier steps changed the screen."""

    def __init__(self, shown: Scene, is_optional: bool) -> None:
        super().__init__(shown)
        self._planned_on = shown
        self.timeout_s = TIMEOUTS.shown_target if is_optional else TIMEOUTS.planned_target
        self.is_missing = False  # whether the last search found no target

    def resolve(self, ctx: ToolContext, tool: Tool, expected: Scene) -> ResolvedTarget | None:
        shown = self._planned_on
        if not any(vars(tool)[name] for name in tool.arguments(Arg.NODE_ID)):
            # A point must be on a window that was seen there. What lies at it is the plan's own doing.
            places = {(key, surface.box) for surface in shown.surfaces for key in (surface.id, surface.title)}
            seen = tuple(s for s in expected.surfaces if {(s.id, s.box), (s.title, s.box)} & places)
            shown = replace(expected, surfaces=seen)
        self.is_missing = False
        try:
            return tool.resolve(ctx.scene, shown)
        except NotFound:
            self.is_missing = True
            raise

    def recover(self, ctx: ToolContext, tool: Tool, waited_s: float) -> bool:
        """Also scroll through a list that the plan has dropped down, which may show only a few of its items."""
        if super().recover(ctx, tool, waited_s):
            return True
        query = tool.selector.query if isinstance(tool, NodeTool) else None
        has_popup = any(surface.kind == "popup" for surface in ctx.scene.surfaces)
        if self._has_scrolled or not (query and has_popup and waited_s > TIMEOUTS.tree_lag):
            return False
        self._has_scrolled = True
        found = partial(_found, query=query, action=tool.spec.required_action)
        with contextlib.suppress(NotInBackground):
            scroll_until(ctx, main_area(ctx.scene), found, timeout_s=TIMEOUTS.target)
        return True


def _found(scene: Scene, query: Query, action: NodeAction | None) -> Node | None:
    try:
        return find(scene, query, action)
    except ActionError:
        return None


def _hover_again(ctx: ToolContext) -> bool:
    """Hover where the pointer was until it was put back, since a control may show only under it."""
    point, ctx.input_state.pointer_left_at = ctx.input_state.pointer_left_at, None
    if not point or not (node := ctx.scene.node_at(point)):
        return False
    note("resolve", "hovering again where the pointer last was")
    ctx.input.hover(ResolvedTarget(node, point))
    ctx.input.settle()
    return True


def _jump_to(ctx: ToolContext, query: Query, action: NodeAction | None) -> bool:
    """Go to a target in the main area's content, by a jump or else by scrolling. Return whether it is in view now."""
    area, found = main_area(ctx.scene), partial(_found, query=query, action=action)
    content = Content(ctx, area.node)
    if not (run := content.next_match(lambda text: matches(text, query.near or query.text))):
        return False
    if not content.jump_to(run, found) and not ctx.input.sent:
        with contextlib.suppress(NotInBackground):
            scroll_until(ctx, ResolvedTarget(area.node), found, "up" if content.is_above(run) else "down")
    if is_found := bool(found(ctx.scene)):
        ctx.input.remark(tr("it was scrolled into view first"))
    return is_found


def _scroll_into_view(ctx: ToolContext, query: Query, action: NodeAction | None) -> bool:
    """Scroll to a target that the tree knows to be out of view. Return whether there is one."""
    away = scrolled_away(ctx.observer.reader.out_of_view(ctx.scene), ctx.scene)
    if not (wanted := [pair for pair in away if matches(pair[0].name, query.near or query.text)]):
        return False
    element, container = wanted[0]
    note("resolve", "the tree has it out of view; scrolling to it")
    found = partial(_found, query=query, action=action)
    is_above = element.box.height > 1 and element.box.top < container.box.top
    with contextlib.suppress(NotInBackground):
        area = ResolvedTarget(container) if container.ref else main_area(ctx.scene)
        scroll_until(ctx, area, found, "up" if is_above else "down")
    if not found(ctx.scene):
        with contextlib.suppress(ActionError):
            ctx.input.send("reveal", "accessibility", lambda: ctx.desktop.tree.reveal(element.ref))
    if found(ctx.input.settle()):
        ctx.input.remark(tr("it was scrolled into view first"))
    return True
