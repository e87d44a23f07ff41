"""Scrolls through a list a page at a time, and measures how far each scroll went."""

from dataclasses import dataclass, field
from typing import Literal

from mio_cua.perception.rest import differences
from mio_cua.perception.sight import Look
from mio_cua.scene.geometry import Box
from mio_cua.scene.stitching import SLACK, Fit, Line, View, fits, lines_of, stitch, worth
from mio_cua.settings.errors import BrokeOff
from mio_cua.settings.messages import tr
from mio_cua.tools.aim import Aim
from mio_cua.tools.hands import Hands
from mio_cua.tools.workspace import Workspace

Way = Literal["up", "down"]
MOST_PAGES = 1000
_STRIDE = 0.62  # of the view; the rest is what two views share
_LOADING_S = 0.8  # at its end, a list may be fetching more
_LEAP, _MOST_LEAPS = 30, 100
_WIDEST_BAR = 32
_AS_GOOD = 0.75
_MOST_BLIND = 6  # pages that all look the same
_MOST_BLANK = 20


@dataclass
class Reading:
    views: list[View]  # in the order of reading
    joints: list[Fit] = field(default_factory=list)
    doubts: set[str] = field(default_factory=set)
    ended: bool = False


class Pager:
    def __init__(self, work: Workspace, hands: Hands, area: Aim) -> None:
        self._work, self._hands, self._area = work, hands, area
        self._layout = work.scene.layout
        self._notch = 0.0  # pixels
        self._moved: Box | None = None  # all the pixels that scrolling has changed

    def _view(self, look: Look) -> View:
        node = self._area.node
        return lines_of([other for other in look.scene.nodes if other.surface == node.surface], node.box)

    def _scroll(self, way: Way, notches: int) -> None:
        self._hands.scroll(self._area, way, notches)
        self._hands.settle()
        if {surface.id for surface in self._work.scene.surfaces if surface.kind in ("window", "dialog")} - self._layout:
            raise BrokeOff("A dialog came up while the list was being read.")

    def _changed(self, before: Look) -> Box | None:
        """Without a scroll bar, which may fade by itself."""
        work, area = self._work, self._area.node.box
        regions = [box.clip(area) for box in differences(before.glance, work.look.glance, but=work.rest.restless)]
        wide = [
            box for box in regions if box.area and (box.width > _WIDEST_BAR or box.right < area.right - _WIDEST_BAR)
        ]
        return Box.around(wide) if wide else None

    def moves(self, way: Way, notches: int = 1) -> bool:
        before = self._work.look
        self._scroll(way, notches)
        return self._has_moved(before)

    def _has_moved(self, before: Look) -> bool:
        old, new = self._view(before), self._view(self._work.look)
        changed = self._changed(before)
        return bool(changed and set(old) != set(new) and (changed.height > 3 * SLACK or not old or not new))

    def rewind(self) -> bool:
        """Returns whether the top was reached."""
        for count in range(_MOST_LEAPS):
            self._work.report(tr("going to the top ({count})", count=count + 1))
            if not (self.moves("up", _LEAP if count else 5) or self.moves("up")):
                return True
        return False

    def lines(self, reading: Reading, way: Way) -> list[Line]:
        order = 1 if way == "down" else -1
        return stitch(reading.views[::order], reading.joints[::order], self._area.node.box)

    def read(self, way: Way, most_chars: int) -> Reading:
        work = self._work
        reading, chars, blank = Reading([self._view(work.look)]), 0, 0
        while len(reading.views) < MOST_PAGES and chars < most_chars:
            if blank > _MOST_BLANK or not self._turn_page(reading, way):
                reading.ended = True
                break
            view, shared = reading.views[-1], reading.joints[-1].pairs
            blank = 0 if len(view) > len(shared) or shared else blank + 1
            chars += max(0, sum(len(line.text) + 1 for line in view) - sum(len(a.text) + 1 for a, _ in shared))
            if chars >= most_chars:
                chars = sum(len(line.text) + 1 for line in self.lines(reading, way))
            work.report(tr("read {count} pages", count=len(reading.views)))
        return reading

    def _stride(self) -> int:
        return max(1, int(_STRIDE * self._moved.height / self._notch)) if self._notch and self._moved else 1

    def _turn_page(self, reading: Reading, way: Way) -> bool:
        """Adds a view, unless this is the end."""
        work, before, notches = self._work, self._work.look, self._stride()
        unseen: list[int] = []  # scrolls over lines that are all alike, which change nothing on screen
        self._scroll(way, notches)
        while not self._has_moved(before):
            repeats = self._notch and self._repeats(reading.views[-1])
            if repeats and len(unseen) < _MOST_BLIND:
                unseen.append(notches)
                notches = max(1, self._stride() - len(unseen) % 2)
            elif unseen or not work.waiter.until(lambda: work.refresh() and self._has_moved(before), _LOADING_S, 0.1):
                if repeats:
                    reading.doubts.add(tr("the list ends in lines that are all alike, so there may be more of them"))
                if unseen or not self.moves(way):
                    return False
                notches = 1
                break
            else:
                break
            self._scroll(way, notches)
        for count in unseen:
            self._add(reading, way, reading.views[-1], count, self._moved)
        self._add(reading, way, self._view(work.look), notches, self._changed(before))
        return True

    def _repeats(self, view: View) -> bool:
        """Whether the view would look the same some lines further on."""
        found = fits(view, view, self._moved) if self._moved else []
        inside = [line for line in view if self._moved and line.box.touches(self._moved)]
        return any(len(fit.pairs) > len(inside) / 2 and _all_alike(fit, inside) for fit in found)

    def _add(self, reading: Reading, way: Way, view: View, notches: int, changed: Box | None) -> None:
        self._moved = Box.around(filter(None, (self._moved, changed))) if self._moved or changed else None
        moved, last = self._moved or self._area.node.box, reading.views[-1]
        found = fits(last, view, moved) if way == "down" else fits(view, last, moved)
        good = [fit for fit in found if worth(fit) >= _AS_GOOD * worth(found[0])]
        expected = round(self._notch * notches)
        if as_expected := [fit for fit in good if abs(fit.shift - expected) <= SLACK + notches]:
            fit = as_expected[0]
        elif good:
            # The list has ended sooner, or this is the first measure. What the most lines agree on is the likeliest.
            fit = max(good, key=lambda fit: (len(fit.pairs) * worth(fit) ** 4, fit.shift))
            if any(other is not fit and worth(other) >= worth(fit) and len(other.pairs) > 2 for other in good):
                reading.doubts.add(tr("where many lines are alike, their number may be wrong"))
            self._notch = max(self._notch, fit.shift / notches)
        else:
            fit = Fit(expected or moved.height)
            if all(any(line.box.touches(moved) for line in side) for side in (last, view)):
                reading.doubts.add(tr("two pages shared no line, so something between them may be missing"))
        reading.views.append(view)
        reading.joints.append(fit)


def _all_alike(fit: Fit, lines: View) -> bool:
    paired = {line for pair in fit.pairs for line in pair}
    return sum(line not in paired for line in lines) <= 2
