"""Looks again, at twice the size, where print is so small and close that the detector runs its lines together."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from mio_cua.scene.geometry import Box, Index
from mio_cua.vision.changes import changed_areas
from mio_cua.vision.detector import Detector, Found
from mio_cua.vision.images import Image
from mio_cua.vision.ink import runs_of, to_grey

_ZOOM = 2
_AROUND = 48  # pixels in which other print is likely to be as small
_CONTEXT = 32
_BODY_ROWS = range(4, 9)  # the height of small print's lower case
_MOST_PIXELS = 2_100_000  # looked at again in one window
_LOWEST = 12


class Magnifier:
    """For one window. Each area keeps its own detector, which runs again only around what changed."""

    def __init__(self, check: Callable[[], None]) -> None:
        self._check = check
        self._kept: dict[Box, tuple[Image, Detector]] = {}

    def mend(self, image: Image, found: list[Found]) -> list[Found]:
        kept, self._kept, room = self._kept, {}, _MOST_PIXELS
        whole = Box(0, 0, image.shape[1], image.shape[0])
        for area in _areas(_muddled(image, found)):
            seen = area.grown(_CONTEXT, _CONTEXT).clip(whole)
            if seen.area <= room:
                room -= seen.area
                found = _replaced(found, self._find(image, seen, kept.pop(seen, None)), area)
        return found

    def _find(self, image: Image, seen: Box, last: tuple[Image, Detector] | None) -> list[Found]:
        zoomed = cv2.resize(image[seen.slices], None, fx=_ZOOM, fy=_ZOOM, interpolation=cv2.INTER_CUBIC)
        large, all_of_it = np.asarray(zoomed, np.uint8), Box(0, 0, seen.width * _ZOOM, seen.height * _ZOOM)
        detector = last[1] if last else Detector(all_of_it.width, all_of_it.height, self._check)
        found = detector.find(large, changed_areas(last[0], large) if last else [all_of_it])
        self._kept[seen] = large, detector
        return [one._replace(box=_shrunk(one.box).moved(*seen.corner)) for one in found]


def _shrunk(box: Box) -> Box:
    return Box.from_edges(box.left // _ZOOM, box.top // _ZOOM, -(-box.right // _ZOOM), -(-box.bottom // _ZOOM))


def _muddled(image: Image, found: Sequence[Found]) -> list[Box]:
    texts = Index(one for one in found if one.layer == "text")
    stacked = [
        one.box for one in found if one.layer == "text" and one.box.height >= _LOWEST and _is_stacked(image, one.box)
    ]
    return stacked + [one.box for one in found if one.kind == "button" and _is_column(one.box, texts)]


def _is_stacked(image: Image, box: Box) -> bool:
    """Whether the box holds the bodies of two lines or more."""
    if box.width < 2 * _LOWEST:
        return False
    grey = to_grey(image[box.grown(0, 2).slices])
    strokes = (cv2.absdiff(grey[:, 1:], grey[:, :-1]) > 48).sum(axis=1)
    bodies = runs_of(strokes > max(4, 0.3 * strokes.max()))
    return sum(bottom - top in _BODY_ROWS for top, bottom in bodies) >= 2


def _is_column(frame: Box, texts: Index[Found]) -> bool:
    """Whether one button was found for several that lie close above each other, as a calendar's days do."""
    inside = [
        text.box for text in texts.touching(frame) if text.box.share_in(frame) > 0.6 and text.box.height < _LOWEST
    ]
    return any(below.top - above.bottom > above.height // 2 for above in inside for below in inside)


def _areas(boxes: Sequence[Box]) -> list[Box]:
    areas: list[Box] = []
    for area in (box.grown(_AROUND, _AROUND) for box in boxes):
        while other := next(filter(area.touches, areas), None):
            areas.remove(other)
            area = Box.around((other, area))
        areas.append(area)
    return areas


def _replaced(found: list[Found], closer: list[Found], area: Box) -> list[Found]:
    """What reaches out of the area was seen whole only the first time."""
    stay = [one for one in found if one.box.share_in(area) < 1]
    others = Index(stay)

    def is_new(one: Found) -> bool:
        return not any(
            other.layer == one.layer and one.box.share_in(other.box) > 0.5 for other in others.touching(one.box)
        )

    return stay + [one for one in closer if area.contains(one.box.center) and is_new(one)]
