"""Searches by scrolling. A search has a deadline, and one that fails puts the view back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from mio_cua.config.timeouts import TIMEOUTS
from mio_cua.core.errors import ActionError
from mio_cua.core.messages import tr
from mio_cua.core.trace import note
from mio_cua.desktop.common.gestures import Direction
from mio_cua.engine.scrolling.areas import Area, MainArea, areas_for
from mio_cua.engine.scrolling.wheel import OPPOSITE, Wheel
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.tool import ToolContext
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Scene

_MAX_BLANK_PAGES = 10
_LINE_HEIGHT = 24  # pixels


def scroll_until(
    ctx: ToolContext,
    area: ResolvedTarget,
    found: Callable[[Scene], object],
    first: Direction = "down",
    timeout_s: float | None = None,
) -> bool:
    """Scroll a page at a time to one end and then to the other, until `found` holds. Return whether it does.

    The receipt's remarks say so if the search was cut short, or if the view could not be put back.
    """
    search = _Search(ctx, found, first, timeout_s or TIMEOUTS.search)
    if search.is_found():
        return True
    areas = areas_for(ctx.observation, area)
    if isinstance(area, MainArea):
        areas.sort(key=lambda one: not _is_new(one, ctx))
    search.new.among(areas)
    note("resolve", f"searching by scrolling, {first} first; areas to try: {len(areas)}")
    is_found = search.among(areas, isinstance(area, MainArea))
    note("resolve", f"the search by scrolling ended: {'found' if is_found else 'not found'}")
    if not is_found and search.refusals and not ctx.input.sent:
        raise search.refusals[0]
    return is_found


def _is_new(area: Area, ctx: ToolContext) -> bool:
    """Return whether the last action brought the area or its lines, as it does those of a list that drops down."""
    new = ctx.observer.new_nodes.ids
    if not area.start:
        return area.node.id in new
    around = Box(*area.start, 1, 1).grown(_LINE_HEIGHT, _LINE_HEIGHT)
    return any(node.id in new and node.box.touches(around) for node in ctx.scene.nodes)


@dataclass
class NewAreas:
    """Picks out the inner areas that a page brings into view, once each."""

    _ctx: ToolContext
    _ids: set[int] = field(default_factory=set)
    _texts: set[str] = field(default_factory=set)

    def among(self, areas: Sequence[Area]) -> list[Area]:
        new = []
        for area in areas:
            box = area.bounds or area.node.box
            texts = {node.text for node in self._ctx.scene.nodes if node.text and box.contains(node.box.center)}
            is_known = len(texts & self._texts) > len(texts) / 2 if area.start else area.node.id in self._ids
            if not is_known:
                new.append(area)
            if not area.start:
                self._ids.add(area.node.id)
            self._texts |= texts
        return new


@dataclass
class _Search:
    _ctx: ToolContext
    _found: Callable[[Scene], object]
    _first: Direction
    _timeout_s: float

    def __post_init__(self) -> None:
        self._deadline = self._ctx.scope.now() + self._timeout_s
        self.new = NewAreas(self._ctx)
        self.refusals: list[ActionError] = []

    def is_found(self) -> bool:
        if not self._found(self._ctx.scene):
            return False
        self._ctx.observer.await_tree()  # or the buttons beside what was found would be those of other rows
        scene = self._ctx.scene
        if self._ctx.observation.tree_lags:  # it may still describe a page that has been left
            scene = replace(scene, nodes=tuple(node for node in scene.nodes if node.source != "tree"))
        return bool(self._found(scene))

    def among(self, areas: Sequence[Area], all_of_them: bool = True, nested: bool = False) -> bool:
        """Search the areas that scroll: all of them, or only the first."""
        searched: list[Wheel] = []
        for area in areas:
            if self._is_timed_out() or (searched and not all_of_them):
                break
            wheel = Wheel(self._ctx, area, sideways=self._first in ("left", "right"))
            wheel.trusts_scroll_bar = True
            way = wheel.start(self._first)
            if way and not any(wheel.state.is_same_as(other.state) for other in searched):
                searched.append(wheel)
                if self._through(wheel, way, nested):
                    return True
            if wheel.is_blocked and way:
                self._ctx.input.remark(tr("it stopped at controls that the wheel would change"))
            if wheel.refusal:
                self.refusals.append(wheel.refusal)
            if not wheel.restore():
                self._ctx.input.remark(tr("the view could not be put back"))
        return self.is_found()

    def _through(self, wheel: Wheel, way: Direction, nested: bool) -> bool:
        has_inner = False
        for _ in self._pages(wheel, way):
            if self.is_found():
                return True
            has_inner = has_inner or (not nested and bool(wheel.inner_areas()))
        if self._is_timed_out():
            return False
        if not has_inner:
            if way != self._first:
                return False
            wheel.restore()  # this is quicker than paging back over what has been seen
        # Inner scrollers are slow to try, so that is left for the way back.
        for _ in self._pages(wheel, OPPOSITE[way]):
            inner = self.new.among(wheel.inner_areas()) if has_inner else []
            if self.among(inner, nested=True):
                return True
        return False

    def _pages(self, wheel: Wheel, way: Direction) -> Iterator[None]:
        """Yield at this page and each that follows, until the end or the deadline."""
        text_at = wheel.state.pages_gone
        while not self._is_timed_out():
            yield
            if not wheel.is_blank:
                text_at = wheel.state.pages_gone
            elif abs(wheel.state.pages_gone - text_at) > _MAX_BLANK_PAGES:
                self._ctx.input.remark(tr("the search ended after {count} pages with no text", count=_MAX_BLANK_PAGES))
                return
            before, notches = self._ctx.observation, wheel.state.page
            if not (wheel.turn(way, notches) or wheel.await_more(way, before, notches) or wheel.turn(way, 1)):
                yield  # the last turn may have moved the view by an amount that could not be measured
                return

    def _is_timed_out(self) -> bool:
        if is_over := self._ctx.scope.now() > self._deadline:
            self._ctx.input.remark(tr("the search was cut short after {seconds:g} s", seconds=self._timeout_s))
        return is_over
