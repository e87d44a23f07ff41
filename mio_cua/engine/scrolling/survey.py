"""Finds out what scrolls in a window, picks the area for read_all, and notes what a read of it leaves out."""

from mio_cua.config.timeouts import TIMEOUTS
from mio_cua.core.messages import tr
from mio_cua.engine.scrolling.areas import Area, MainArea, areas_for, lines_in, text_lines
from mio_cua.engine.scrolling.search import NewAreas
from mio_cua.engine.scrolling.wheel import Wheel
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.tool import ToolContext
from mio_cua.scene.stitching import ListLine
from mio_cua.scene.text import quote


class Survey:
    def __init__(self, ctx: ToolContext, target: ResolvedTarget) -> None:
        self._ctx = ctx
        self._target = target
        self._areas: list[Area] = []
        self._chosen: Wheel | None = None
        self._new = NewAreas(ctx)
        self._has_others = False
        self.doubts: list[str] = []

    def choose(self) -> Wheel | None:
        """Return the wheel for the area that scrolls and has the most text of its own; None if nothing scrolls."""
        ctx, node, is_main = self._ctx, self._target.node, isinstance(self._target, MainArea)
        if not text_lines(ctx.scene, node.surface, node.box) and is_main:
            refresh = ctx.observer.refresh
            ctx.scope.until(lambda: text_lines(refresh(), node.surface, node.box), TIMEOUTS.first_text, 0.1)
        self._areas = areas_for(ctx.observation, self._target)
        tried: list[Wheel] = []
        scrolling: list[Wheel] = []
        for area in self._areas:
            tried.append(wheel := self._probe(area))
            if wheel.state.moved and not any(wheel.state.is_same_as(other.state) for other in scrolling):
                scrolling.append(wheel)
                if not is_main:
                    break
        self._new.among(self._areas)
        if not scrolling and tried and tried[0].is_monotonous and not tried[0].refusal:
            scrolling = tried[:1]  # one notch may have brought the very same lines
        if not scrolling:
            if tried and (refusal := tried[0].refusal) and not ctx.input.sent:
                raise refusal
            if ctx.scene.truncated:
                self.doubts.append(tr("there is more out of view, which the wheel didn't bring"))
            self._note_width(self._areas[0] if self._areas else None)
            self.note_page()
            return None
        self._chosen = chosen = max(scrolling, key=lambda wheel: self._own_chars(wheel, scrolling))
        for other in scrolling:
            if other is not chosen:
                self._note_other(other)
        self._note_width(chosen.area)
        return chosen

    def lines_in_view(self) -> list[ListLine]:
        is_area = isinstance(self._target, MainArea) or "scroll" in self._target.node.actions
        return lines_in(self._ctx.scene, self._target.node if is_area else self._areas[-1].node)

    def note_page(self) -> None:
        """Note the lines of this page that can't be read, and try the inner areas that it brings into view."""
        legibility, node = self._ctx.observation.legibility, self._target.node
        box = self._chosen.state.box if self._chosen else node.box
        unread = tr("some lines are in letters that can't be read from pixels, and were left out or garbled")
        if legibility and unread not in self.doubts and legibility.unread_lines(node.surface, box):
            self.doubts.append(unread)
        if self._chosen and not self._has_others:
            for area in self._new.among(self._chosen.inner_areas()):
                if (wheel := self._probe(area)).state.moved:
                    self._note_other(wheel)

    def _probe(self, area: Area, sideways: bool = False) -> Wheel:
        wheel = Wheel(self._ctx, area, sideways)
        wheel.start("right" if sideways else "down")
        wheel.restore()
        return wheel

    def _own_chars(self, wheel: Wheel, scrolling: list[Wheel]) -> int:
        inner = [other.state.box for other in scrolling if other.state.box.area < wheel.state.box.area]
        lines = text_lines(self._ctx.scene, wheel.area.node.surface, wheel.state.box)
        own = [line for line in lines if not any(box.contains(line.box.center) for box in inner)]
        return sum(len(line.value or line.text) for line in own)

    def _note_other(self, wheel: Wheel) -> None:
        self._has_others = True
        if lines := wheel.lines(self._ctx.observation):
            text = quote(lines[0].value or lines[0].text, 40)
            why = tr("the area with {text} scrolls by itself and was not read; give it as target", text=text)
            self.doubts.append(why)

    def _note_width(self, area: Area | None) -> None:
        if area and self._probe(area, sideways=True).state.view:
            self.doubts.append(tr("it scrolls sideways too, and only the columns in view were read"))
