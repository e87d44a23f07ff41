"""Scrolls through a list a page at a time, and measures how far each scroll went."""

from functools import cache
from itertools import pairwise
from typing import Literal, NamedTuple

from mio_cua.perception.rest import differences
from mio_cua.perception.sight import Look
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Scene
from mio_cua.scene.stitching import Fit, Line, View, fits, is_shifted, likeliest, lines_of, repeats, share_told, stitch
from mio_cua.settings.errors import BrokeOff
from mio_cua.settings.messages import tr
from mio_cua.tools.aim import Aim
from mio_cua.tools.hands import Hands
from mio_cua.tools.workspace import Workspace

Way = Literal["up", "down"]
MOST_PAGES = 1000
_BACK: dict[Way, Way] = {"up": "down", "down": "up"}
_STRIDE = 0.62  # of the view; the rest is what two views share
_LOADING_S = 0.8  # at its end, a list may be fetching more
_TREE_LAG_S, _LEAST_TOLD = 2.0, 0.4
_LEAP, _MOST_LEAPS = 30, 100
_WIDEST_BAR = 32
_MOST_BLIND = 6  # scrolls that change nothing, over lines that are all alike
_MOST_BLANK = 20


class _Page(NamedTuple):
    view: tuple[Line, ...]  # from pixels alone, by which scrolls are measured
    told: tuple[Line, ...]  # with the tree's exact texts, if it has kept up
    notches: int = 0  # from the page before


class Reading(NamedTuple):
    lines: list[Line]
    ended: bool
    doubts: list[str]


class Pager:
    def __init__(self, work: Workspace, hands: Hands, area: Aim) -> None:
        self._work, self._hands, self._area = work, hands, area
        self._layout = work.scene.layout
        self._known_fits = cache(fits)
        self._notch = 0.0  # pixels
        self._moved: Box | None = None  # all the pixels that scrolling has changed
        self._trusts_tree = not all(line.is_drawn for line in self._lines_in(work.scene))

    def _lines_in(self, scene: Scene) -> tuple[Line, ...]:
        node = self._area.node
        return tuple(lines_of([other for other in scene.nodes if other.surface == node.surface], node.box))

    def _view(self, look: Look) -> tuple[Line, ...]:
        lines = self._lines_in(look.scene)
        from_pixels = all(line.is_drawn for line in lines)
        return lines if from_pixels else self._lines_in(self._work.eyes.without_tree(look.glance))

    def _page(self, notches: int = 0) -> _Page:
        work, view = self._work, self._view(self._work.look)

        def is_told(scene: Scene) -> bool:
            return not view or share_told(self._lines_in(scene), view) >= _LEAST_TOLD

        if self._trusts_tree and not is_told(work.scene):
            self._trusts_tree = work.waiter.until(lambda: is_told(work.look_anew()), _TREE_LAG_S, 0.1)
        return _Page(view, self._lines_in(work.scene) if self._trusts_tree else (), notches)

    def _moves(self, way: Way, notches: int) -> bool:
        before = self._work.look
        self._hands.scroll(self._area, way, notches)
        if any(s.kind == "dialog" and s.id not in self._layout for s in self._hands.settle().surfaces):
            raise BrokeOff("A dialog came up while the list was being read.")
        return self._has_moved(before)

    def _has_moved(self, before: Look) -> bool:
        """A scroll bar may fade, and a row light up, while the list stands still."""
        work, area = self._work, self._area.node.box
        regions = [box.clip(area) for box in differences(before.glance, work.look.glance, but=work.rest.restless)]
        edge = max((box.right for box in regions if box.width > _WIDEST_BAR), default=area.right - _WIDEST_BAR)
        if not (regions := [box for box in regions if box.area and box.left < edge]):
            return False
        if Box.around(regions).height < area.height / 2 and not is_shifted(self._view(before), self._view(work.look)):
            return False
        self._moved = Box.around([*regions, *filter(None, [self._moved])])
        return True

    def _stride(self) -> int:
        return max(1, int(_STRIDE * self._moved.height / self._notch)) if self._notch and self._moved else 1

    def _repeats(self, view: View) -> bool:
        return repeats(view, self._moved or self._area.node.box, whole=bool(self._moved))

    def _turn(self, way: Way, patient: bool = True) -> list[_Page]:
        """The next page, after any that looked just like this one; none at the end."""
        work, before, pages = self._work, self._work.look, list[_Page]()
        for blind in range(_MOST_BLIND if self._repeats(self._view(before)) else 1):
            notches = self._stride() + blind * (not self._notch)
            moved = self._moves(way, notches)
            pages.append(self._page(notches))
            if moved:
                return pages
        if patient and work.waiter.until(lambda: work.refresh() and self._has_moved(before), _LOADING_S, 0.1):
            return [self._page(pages[0].notches)]
        return [self._page(1)] if patient and self._moves(way, 1) else []

    def is_at_end(self) -> bool:
        return not self._turn("down", patient=False)

    def rewind(self) -> bool:
        """Returns whether the top was reached."""
        for count in range(_MOST_LEAPS):
            self._work.report(tr("going to the top ({count})", count=count + 1))
            if not self._moves("up", _LEAP if count else _LEAP // 6):
                return True
        return False

    def _fits(self, way: Way, earlier: _Page, later: _Page) -> list[Fit]:
        upper, lower = (earlier.view, later.view) if way == "down" else (later.view, earlier.view)
        return self._known_fits(upper, lower, self._moved or self._area.node.box)

    def _joint(self, way: Way, earlier: _Page, later: _Page) -> tuple[Fit, bool]:
        """And whether it is sure."""
        expected = self._notch * later.notches
        if found := self._fits(way, earlier, later):
            return likeliest(found, expected and expected + later.notches)
        return Fit(round(expected) or (self._moved or self._area.node.box).height), False

    def _extend(self, pages: list[_Page], way: Way) -> bool:
        """Returns whether the list went on."""
        turned = self._turn(way)
        pages += turned
        if turned:
            fit, sure = self._joint(way, *pages[-2:])
            self._notch = max(self._notch, (sure and len(fit.pairs) > 1) * fit.shift / pages[-1].notches)
        return bool(turned)

    def read(self, way: Way, most_chars: int) -> Reading:
        pages, chars, blank = [self._page()], 0, 0
        while not (ended := blank > _MOST_BLANK or not self._extend(pages, way)):
            view, shared = pages[-1].view, self._joint(way, *pages[-2:])[0].pairs
            blank = 0 if self._has_text(view) else blank + 1
            chars += _chars(view) - _chars([line for line, _ in shared])
            if chars >= most_chars:  # that count holds the window's own text too
                chars = _chars(self._lines(pages, way))
            if chars >= most_chars or len(pages) >= MOST_PAGES:
                break
            self._work.report(tr("read {count} pages", count=len(pages)))
        if len(pages) == 1:
            doubts = [tr("nothing scrolled, so this is all that the area shows")]
            return Reading(list(self._lines_in(self._work.scene)), True, doubts)
        last_is_sure = self._joint(way, *pages[-2:])[1] or not self._fits(way, *pages[-2:])
        in_doubt = ended and (self._repeats(pages[-1].view) or not last_is_sure)
        recounted = self._from_the_end(pages, way) if in_doubt else pages
        doubts = [tr("where many lines are alike, their number may be wrong")] * (not (recounted and self._notch))
        pages = recounted or pages
        apart = [pair for pair in pairwise(pages) if not self._fits(way, *pair)]
        if any(all(self._has_text(page.view) for page in pair) for pair in apart):
            doubts.append(tr("two pages shared no line, so something between them may be missing"))
        if not self._trusts_tree:
            doubts.append(tr("read from pixels"))
        return Reading(self._lines(pages, way), ended, doubts)

    def _from_the_end(self, pages: list[_Page], way: Way) -> list[_Page]:
        """Lines that are all alike don't tell how short the last scroll fell; but those back from the end are whole."""
        sure = [place for place, pair in enumerate(pairwise(pages), 1) if self._joint(way, *pair)[1]]
        anchors, back = [0, *sure][-2:], [self._page()]
        while len(back) < len(pages) - anchors[0] + _MOST_BLIND and self._extend(back, _BACK[way]):
            for place in reversed(anchors):
                fit, is_sure = self._joint(way, pages[place], link := back[-1]._replace(notches=0))
                if is_sure and not fit.misses and len({line.text for line, _ in fit.pairs}) > 1:
                    tail = [earlier._replace(notches=later.notches) for earlier, later in pairwise(back)]
                    return [*pages[: place + 1], link, *reversed(tail)]
        return []

    def _has_text(self, view: View) -> bool:
        return any(line.box.touches(self._moved) for line in view) if self._moved else bool(view)

    def _lines(self, pages: list[_Page], way: Way) -> list[Line]:
        views = [page.told if self._trusts_tree else page.view for page in pages]
        shifts = [self._joint(way, *pair)[0].shift for pair in pairwise(pages)]
        order = 1 if way == "down" else -1
        return stitch(views[::order], shifts[::order], self._moved or self._area.node.box)


def _chars(view: View) -> int:
    return sum(len(line.text) + 1 for line in view)
