"""Scrolls one area, measures how far it went, and can put it back."""

import math
from collections.abc import Sequence

from mio_cua.desktop.gestures import Direction
from mio_cua.perception.rest import differences
from mio_cua.perception.sight import Look
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import Node
from mio_cua.scene.stitching import is_shifted, lines_of
from mio_cua.settings.errors import ActionError, BrokeOff, Interrupted
from mio_cua.tools.aim import Aim, surface_of
from mio_cua.tools.hands import Hands
from mio_cua.tools.scroll_areas import ONE_SCROLLER, TAKES_WHEEL, Area, boxed_areas, drawings, text_lines
from mio_cua.tools.wheel_point import Lane, clear_lane
from mio_cua.tools.workspace import Workspace
from mio_cua.vision.motion import Shift, measure_shift, transposed

OPPOSITE: dict[Direction, Direction] = {"down": "up", "up": "down", "left": "right", "right": "left"}
_LONGEST_NOTCH = 150  # pixels; more than any toolkit scrolls
_PAGE = 0.7  # of the view; a header may float over the rest
_OVERLAP = 80  # pixels
_MOST_NOTCHES = 60
_LOADING_S = 0.8  # at its end, a list may be fetching more
_RESTORE_S, _MOST_RESTORING_TURNS = 60.0, 300
_WIDEST_BAR = 32
_SLACK, _FARTHEST = 8, 100_000  # pixels
_AROUND_START = 40


class Wheel:
    def __init__(self, work: Workspace, hands: Hands, area: Area, sideways: bool = False) -> None:
        self._work, self._hands, self.area, self._sideways = work, hands, area, sideways
        self._start, self._layout = work.look, work.scene.layout
        self._point = area.start or area.node.box.center
        self._avoided: list[Box] = []
        self._offset = 0.0  # pixels from the start, down or to the right
        self._drift = 0.0  # by how much that may be wrong
        self._notch = self._last_notch = 0.0  # pixels; the last may have been cut short by an end
        self._notch_is_sure = False
        self._saw_controls = False
        self._view: Box | None = None  # where a move has been measured
        self.moved: Box | None = None  # all the pixels that scrolling has changed
        self.refusal: ActionError | None = None

    @property
    def box(self) -> Box:
        """The part of the window that scrolls, as far as that is known."""
        if self.moved and self._view:
            moved, view = self._along(self.moved), self._along(self._view)
            return self._along(moved.clip(Box(moved.left, view.top, moved.width, view.height)))
        return self.moved or self.area.bounds or self.area.node.box

    @property
    def _content(self) -> Box | None:
        """Where the wheel is sure to be over this area."""
        return self._view.clip(self.moved) if self._view and self.moved else None

    @property
    def notch(self) -> float:
        """How many pixels one notch scrolls; 0 until that is known."""
        return self._notch if self._notch_is_sure else 0

    @property
    def page(self) -> int:
        """The notches that bring new content, and pass none of it unseen."""
        if not self.moved:
            return 1
        pixels = _PAGE * self._along(self.area.bounds or self.moved).height
        if self._content:
            pixels = max(pixels, self._along(self._content).height - _OVERLAP)
        return max(1, int(pixels / (self.notch or _LONGEST_NOTCH)))

    @property
    def pages_gone(self) -> float:
        """How far it is from the start, in heights of the area."""
        return self._offset / self._along(self.area.bounds or self.area.node.box).height

    @property
    def is_blank(self) -> bool:
        return not self.lines(self._work.look)

    @property
    def has_shifted(self) -> bool:
        """Whether a move was measured, and not only taken from a change."""
        return bool(self._view)

    def lines(self, look: Look) -> list[Node]:
        region = self._region()
        if self._content and self.moved:
            region = Box.around([region, Box(self.moved.left, region.top, 1, 1)])
        return text_lines(look.scene, self.area.node.surface, region)

    def is_same_as(self, other: "Wheel") -> bool:
        """Return whether both have moved the same content."""
        own, theirs = self._content or self.box, other._content or other.box
        if other.area.bounds and other.area.node.role != "document" and self.box.share_in(other.area.bounds) > 0.9:
            return abs(self._notch - other._notch) < 1 or own.share_in(theirs) > 0.9
        return own.share_in(theirs) > 0.8 and self._along(theirs).width < 1.5 * self._along(own).width + _WIDEST_BAR

    def turn(self, way: Direction, notches: int) -> bool:
        """Scroll, in as many bursts as the controls on the way call for. Return whether the content moved."""
        moved, sign = False, 1 if way in ("down", "right") else -1
        while notches > 0:
            point, burst = self._burst(sign, notches)
            if not burst:
                break
            before, self._point = self._work.look, point
            self._hands.scroll(Aim(self.area.node, point), way, burst)
            if any(s.kind == "dialog" and s.id not in self._layout for s in self._hands.settle().surfaces):
                raise BrokeOff("A dialog came up while it was scrolling.")
            if not self._note(before, sign, burst):
                break
            moved, notches = True, notches - burst
        return moved

    def start(self, first: Direction) -> Direction | None:
        """Turn one notch, the other way if need be. Return the way that the content moved.

        Through the tree, an area that doesn't scroll refuses to. That is kept in `refusal`.
        """
        try:
            return next((way for way in (first, OPPOSITE[first]) if self.turn(way, 1)), None)
        except (BrokeOff, Interrupted):
            raise
        except ActionError as error:
            self.refusal = error
            return None

    def await_more(self, way: Direction, before: Look, notches: int) -> bool:
        """Return whether a turn that showed nothing takes effect late."""
        work, sign = self._work, 1 if way in ("down", "right") else -1
        return work.waiter.until(lambda: bool(work.refresh()) and self._note(before, sign, notches), _LOADING_S, 0.1)

    def restore(self) -> bool:
        """Scroll back to the start, to the nearest notch. Return whether that worked."""
        deadline, overshot = self._work.waiter.now() + _RESTORE_S, False
        for _ in range(_MOST_RESTORING_TURNS):
            if not self.moved or self._is_at_start():
                return True
            notches = abs(self._offset) / (self._notch or _LONGEST_NOTCH)
            # If the start was at an end, a notch too many lands on it.
            count = round(notches) if overshot else math.ceil(notches - 0.02)
            overshot |= count <= 1
            back: Direction = ("left" if self._sideways else "up") if self._offset > 0 else self._onward
            if not count or self._work.waiter.now() > deadline or not self.turn(back, min(count, _MOST_NOTCHES)):
                return not count or self._is_at_start() or notches <= 1
        return False

    @property
    def _onward(self) -> Direction:
        return "right" if self._sideways else "down"

    def _is_at_start(self) -> bool:
        """Near the start, the pixels also correct the offset that has been added up on the way."""
        if not self._changes(self._start):
            self._offset = 0
            return True
        possible = range(round(self._offset - self._drift), round(self._offset + self._drift) + 1)
        is_near = self._drift and abs(self._offset) < self._along(self.box).height
        if is_near and (shift := self._shift(self._start, self._content or self.box, possible)):
            self._offset, self._drift = shift.pixels, 0
        return False

    def _along(self, box: Box) -> Box:
        """Return the box as if the area scrolled up and down."""
        return transposed(box) if self._sideways else box

    def _burst(self, sign: int, notches: int) -> tuple[Point, int]:
        """Return where to turn the wheel, and how many of the notches are safe there."""
        look, region = self._work.look, self._region()
        controls = [node for node in self._controls(look) if node.box.touches(region)]
        self._saw_controls |= any(node.role in TAKES_WHEEL for node in controls)
        notch = self.notch or _LONGEST_NOTCH
        # A header or a sideways scroll bar may lie at either end.
        lanes = self._along(self._along(region).grown(0, -min(_WIDEST_BAR // 2, self._along(region).height // 16)))
        travel = round(min((notches - 1) * notch, self._along(lanes).height - 2 * _SLACK))
        frame = look.frame_of(self.area.node.surface) if any(not node.ref for node in controls) else None

        def lane(obstacles: Sequence[Box]) -> Lane | None:
            return clear_lane(lanes, obstacles, self._point, sign * max(1, travel), self._sideways, frame)

        boxes = [node.box for node in controls]
        if not (found := lane([*boxes, *self._inner_scrollers(look, region)]) or lane(boxes)):
            return self._point, 0
        # A pane may be a form, with controls in a part that has not been seen.
        may_be_form = self.area.node.role == "pane" and self.area.node.ref and sign * self._offset >= 0
        if found.clear >= travel and not (self._saw_controls or may_be_form):
            return found.point, notches
        return found.point, min(notches, 1 + int(found.clear // notch))

    def _region(self) -> Box:
        """Return where the wheel is known to scroll this area, or else where it is tried."""
        area, content = self.area, self._content
        if not area.start and area.node.ref and (area.bounds or not content):
            return area.node.box
        if content and self.moved:
            # The margin up to the scroll bar is often the only part that has no controls.
            return Box.from_edges(content.left, content.top, max(content.right, self.moved.right), content.bottom)
        if area.start:
            return Box(*area.start, 1, 1).grown(_AROUND_START, _AROUND_START).clip(area.bounds or area.node.box)
        return area.node.box.grown(-area.node.box.width // 8, -area.node.box.height // 5)

    def _controls(self, look: Look) -> list[Node]:
        """Return what the wheel must not touch. From pixels, a drop-down may pass for a button."""
        own = self.area.node
        canvases = [node for node in drawings(look.scene) if node.id != own.id]
        return [
            node
            for node in look.scene.nodes
            if node.surface == own.surface and node.id != own.id
            if node.role in TAKES_WHEEL or node in canvases or "disabled" in node.states or _may_take_wheel(node)
        ]

    def _inner_scrollers(self, look: Look, region: Box) -> list[Box]:
        if self.area.start and not self.moved:
            return []
        boxes = [area.bounds for area in self.inner_areas(look, region) if area.bounds]
        return boxes + self._avoided

    def inner_areas(self, look: Look, region: Box | None = None) -> list[Area]:
        """Return the areas within this one that may scroll by themselves."""
        if self.area.node.role in ONE_SCROLLER and self.area.node.ref:
            return []
        region = region or self._region()
        areas = boxed_areas(look, self.area.node.surface, self.area.node.box)
        return [
            area
            for area in areas
            if area.bounds and area.bounds.touches(region) and area.bounds != self.area.bounds
            if area.bounds.clip(region).height < region.height - 2 * _SLACK
        ]

    def _changes(self, before: Look) -> list[Box]:
        """Return what has changed in the area."""
        work, limit = self._work, self.area.bounds or self.area.node.box
        regions = [box.clip(limit) for box in differences(before.glance, work.look.glance, but=work.rest.restless)]
        return [box for box in regions if box.area]

    def _shift(self, before: Look, within: Box, possible: range) -> Shift | None:
        old, new = (look.frame_of(self.area.node.surface) for look in (before, self._work.look))
        return measure_shift(old, new, within, possible, self._sideways) if old and new else None

    def _note(self, before: Look, sign: int, notches: int) -> bool:
        """Measure what a burst did. Return whether this area's content moved."""
        work = self._work
        if not (everywhere := differences(before.glance, work.look.glance, but=work.rest.restless)):
            return False
        in_reach = notches * self._notch < self._along(self.box).height or notches == 1
        possible = range(1, _FARTHEST) if sign > 0 else range(-_FARTHEST, 0)
        shift = self._shift(before, Box.around(everywhere), possible) if in_reach else None
        if shift and self._is_of_outer(shift):
            self._undo_outer(before, Box.around(everywhere), shift, notches)
            shift = self._shift(before, self.box, possible)
        if not (regions := self._content_changes(before, shift)):
            return False
        self.moved = Box.around([*regions, *filter(None, [self.moved])])
        self._notch_is_sure |= self._last_notch * sign > 0
        self._last_notch = shift.pixels / notches if shift else 0
        self._notch = max(self._notch, abs(self._last_notch))
        if shift:
            self._offset += shift.pixels
            self._view = Box.around([shift.view, *filter(None, [self._view])])
        else:
            self._offset += sign * (estimate := notches * (self._notch or _LONGEST_NOTCH))
            self._drift += estimate
        return True

    def _content_changes(self, before: Look, shift: Shift | None) -> list[Box]:
        """Return the changes that are due to scrolling. A bar may fade, a row light up, or a page's number go up."""
        regions, limit = self._changes(before), self.area.bounds or self.area.node.box
        if shift:
            view = self._along(Box.around([shift.view, *filter(None, [self._view])]))
            return [box for box in regions if view.top <= self._along(box).center[1] < view.bottom]
        edge = max((box.right for box in regions if box.width > _WIDEST_BAR), default=limit.right - _WIDEST_BAR)
        content = [box for box in regions if box.left < edge]
        if self.is_blank or not self.lines(before):
            return regions  # over an empty stretch only the scroll bar moves
        if not content or self._along(Box.around(content)).height >= self._along(limit).height / 2:
            return content
        surface, looks = self.area.node.surface, (before, self._work.look)
        views = [lines_of([node for node in look.scene.nodes if node.surface == surface], limit) for look in looks]
        return content if is_shifted(*views) else []

    def _is_of_outer(self, shift: Shift) -> bool:
        """At its end, a scroller hands the wheel on to the one around it, which moves what had stood still."""
        if not (bounds := self.area.bounds or self.moved):
            return False
        bounds, source = self._along(bounds), self._along(shift.source)
        return source.top < bounds.top - _SLACK or source.bottom > bounds.bottom + _SLACK

    def _undo_outer(self, before: Look, changed: Box, shift: Shift, notches: int) -> None:
        whole = surface_of(self.area.node, self._work.scene).as_node("pane")
        outer = Wheel(self._work, self._hands, Area(whole), self._sideways)
        outer._start, outer._offset, outer._notch = before, shift.pixels, abs(shift.pixels) / notches
        outer.moved, outer._view, outer._point = changed, shift.view, self._point
        outer._avoided = [Box.around([self.box, self._along(self._along(self.box).moved(0, -shift.pixels))])]
        if self._hands.route == "accessibility":
            outer.area = Area(self.area.node)
        outer.restore()


def _may_take_wheel(node: Node) -> bool:
    return not node.ref and (node.role == "button" or (node.role == "scrollbar" and node.box.width > node.box.height))
