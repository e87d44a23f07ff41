"""Finds out what scrolls in a window, picks the area for read_all, and notes what a read of it leaves out."""

from mio_cua.core.messages import tr
from mio_cua.engine.scrolling.areas import Area, MainArea, areas_for, text_lines
from mio_cua.engine.scrolling.search import NewAreas
from mio_cua.engine.scrolling.wheel import Wheel
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.tool import ToolContext
from mio_cua.scene.geometry import Box
from mio_cua.scene.stitching import ListLine, lines_of
from mio_cua.scene.text import quote

_OPENING_S = 3.0  # a document that has just been opened may not be drawn yet


class Survey:
    def __init__(self, ctx: ToolContext, target: ResolvedTarget) -> None:
        self._ctx, self._aim = ctx, target
        self._areas: list[Area] = []
        self._chosen: Wheel | None = None
        self._new = NewAreas(ctx)
        self._has_others = False
        self.doubts: list[str] = []

    def choose(self) -> Wheel | None:
        """Return the wheel for the area that scrolls and has the most text of its own; None if nothing scrolls."""
        ctx, node, is_main = self._ctx, self._aim.node, isinstance(self._aim, MainArea)
        if not text_lines(ctx.scene, node.surface, node.box) and is_main:
            ctx.scope.until(lambda: text_lines(ctx.observer.refresh(), node.surface, node.box), _OPENING_S, 0.1)
        self._areas = areas_for(ctx.observation, self._aim)
        tried: list[Wheel] = []
        scrolling: list[Wheel] = []
        for area in self._areas:
            tried.append(wheel := self._tried(area))
            if wheel.state.moved and not any(wheel.state.is_same_as(other.state) for other in scrolling):
                scrolling.append(wheel)
                if not is_main:
                    break
        self._new.among(self._areas)
        if not scrolling and tried and tried[0].is_monotonous and not tried[0].refusal:
            scrolling = tried[:1]  # one notch may have brought the very same lines
        if not scrolling:
            for wheel in tried[:1]:
                if wheel.refusal and not self._ctx.input.sent:
                    raise wheel.refusal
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
        node = self._aim.node if isinstance(self._aim, MainArea) else self._areas[-1].node
        if "scroll" in self._aim.node.actions:
            node = self._aim.node
        return lines_of([other for other in self._ctx.scene.nodes if other.surface == node.surface], node.box)

    def note_page(self) -> None:
        """Note the lines of this page that can't be read, and try the inner areas that it brings into view."""
        legibility, node = self._ctx.observation.legibility, self._aim.node
        box = self._chosen.state.box if self._chosen else node.box
        unread = tr("some lines are in letters that can't be read from pixels, and were left out or garbled")
        if legibility and unread not in self.doubts and legibility.unread_lines(node.surface, box):
            self.doubts.append(unread)
        if self._chosen and not self._has_others:
            for area in self._new.among(self._chosen.inner_areas()):
                if (wheel := self._tried(area)).state.moved:
                    self._note_other(wheel)

    def _tried(self, area: Area, sideways: bool = False) -> Wheel:
        wheel = Wheel(self._ctx, area, sideways)
        wheel.start("right" if sideways else "down")
        wheel.restore()
        return wheel

    def _own_chars(self, wheel: Wheel, scrolling: list[Wheel]) -> int:
        inner: list[Box] = [other.state.box for other in scrolling if other.state.box.area < wheel.state.box.area]
        lines = text_lines(self._ctx.scene, wheel.area.node.surface, wheel.state.box)
        return sum(
            len(line.value or line.text) for line in lines if not any(b.contains(line.box.center) for b in inner)
        )

    def _note_other(self, wheel: Wheel) -> None:
        self._has_others = True
        for line in wheel.lines(self._ctx.observation)[:1]:
            text = quote(line.value or line.text, 40)
            self.doubts.append(
                tr("the area with {text} scrolls by itself and was not read; give it as target", text=text)
            )

    def _note_width(self, area: Area | None) -> None:
        if area and self._tried(area, sideways=True).state.view:
            self.doubts.append(tr("it scrolls sideways too, and only the columns in view were read"))
