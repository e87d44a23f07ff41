"""Looks again, at twice the size, where print is so small and close that the detector runs its lines together."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from mio_cua.scene.geometry import Box, Index, merged
from mio_cua.vision.changes import changed_areas
from mio_cua.vision.detector import Detector, Found
from mio_cua.vision.images import Image, bounds
from mio_cua.vision.ink import runs_of, to_grey

_ZOOM = 2
_AROUND = 48  # pixels in which other print is likely to be as small
_CONTEXT = 32
_BODY_ROWS = range(4, 9)  # the height of small print's lower case
_MAX_PIXELS = 2_100_000  # looked at again in one window
_STROKE = 48  # grey levels across its edge
_LOWEST = 12


class Magnifier:
    """Refines one window. Each area keeps its own detector, which runs again only around what changed."""

    def __init__(self, check: Callable[[], None]) -> None:
        self._check = check
        self._cache: dict[Box, tuple[Image, Detector]] = {}

    def refine(self, image: Image, found: list[Found]) -> list[Found]:
        kept, self._cache, room = self._cache, {}, _MAX_PIXELS
        whole = bounds(image)
        for area in merged((box.grown(_AROUND) for box in _crowded(image, found)), Box.touches):
            seen = area.grown(_CONTEXT).clip(whole)
            if seen.area <= room:
                room -= seen.area
                found = _replaced(found, self._find(image, seen, kept.pop(seen, None)), area)
        return found

    def _find(self, image: Image, seen: Box, last: tuple[Image, Detector] | None) -> list[Found]:
        zoomed = cv2.resize(image[seen.slices], None, fx=_ZOOM, fy=_ZOOM, interpolation=cv2.INTER_CUBIC)
        large = np.asarray(zoomed, np.uint8)
        detector = last[1] if last else Detector(bounds(large), self._check)
        found = detector.find(large, changed_areas(last[0], large) if last else [bounds(large)])
        self._cache[seen] = large, detector
        return [one._replace(box=_shrunk(one.box).moved(*seen.corner)) for one in found]


def _shrunk(box: Box) -> Box:
    return Box.from_edges(box.left // _ZOOM, box.top // _ZOOM, -(-box.right // _ZOOM), -(-box.bottom // _ZOOM))


def _crowded(image: Image, found: Sequence[Found]) -> list[Box]:
    texts = Index(lines := [one for one in found if one.layer == "text"])
    stacked = [line.box for line in lines if _is_stacked(image, line.box)]
    return stacked + [one.box for one in found if one.kind == "button" and _is_column(one.box, texts)]


def _is_stacked(image: Image, box: Box) -> bool:
    """Return whether the box holds the bodies of two lines or more."""
    if box.height < _LOWEST or box.width < 2 * _LOWEST:
        return False
    grey = to_grey(image[box.grown(0, 2).slices])
    strokes = (cv2.absdiff(grey[:, 1:], grey[:, :-1]) > _STROKE).sum(axis=1)
    bodies = runs_of(strokes > max(4, 0.3 * strokes.max()))
    return sum(bottom - top in _BODY_ROWS for top, bottom in bodies) >= 2


def _is_column(frame: Box, texts: Index[Found]) -> bool:
    """Return whether one button was found for several close above each other, as a calendar's days are."""
    inside = [t.box for t in texts.touching(frame) if t.box.share_in(frame) > 0.6 and t.box.height < _LOWEST]
    return any(below.top - above.bottom > above.height // 2 for above in inside for below in inside)


def _replaced(found: list[Found], closer: list[Found], area: Box) -> list[Found]:
    # What reaches out of the area was seen whole only the first time.
    stay = [one for one in found if one.box.share_in(area) < 1]
    others = Index(stay)

    def is_new(one: Found) -> bool:
        return not any(o.layer == one.layer and one.box.share_in(o.box) > 0.5 for o in others.touching(one.box))

    return stay + [one for one in closer if area.contains(one.box.center) and is_new(one)]
