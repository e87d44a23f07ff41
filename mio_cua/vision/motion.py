"""Measures how far content was scrolled between two pictures."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mio_cua.scene.geometry import Box
from mio_cua.vision.images import Frame
from mio_cua.vision.ink import to_grey

_STRIP = 32  # pixels across; a narrow strip is not spoiled by a scroll bar or a hover beside it
_MIN_ROWS = 16  # different ones; a highlight that moves to another row has fewer
_MIN_MARK = 4
_STRAY_SHARE = 0.25  # of a row; a scroll bar may be among its pixels
_WEIGHTS = np.random.default_rng(0).integers(1, 2**62, _STRIP + 3, np.uint64)


class Shift(NamedTuple):
    pixels: int  # positive where the content moved up, or to the left
    source: Box  # around the content that was found again, where it was before
    view: Box  # as wide, and as long as the pictures agree with the shift: the part that scrolls


def measure_shift(before: Frame, after: Frame, area: Box, possible: range, sideways: bool = False) -> Shift | None:
    """Return the shift, among the `possible` ones, that most of the content in `area` made.

    Rows of pixels that occur once in each picture vote for it. Without enough of them, return None.
    """
    area = area.clip(after.box)
    if before.box != after.box or min(area.width, area.height) < _MIN_MARK:
        return None
    old, new = (to_grey(frame.crop(area)) for frame in (before, after))
    if sideways:
        old, new = old.T, new.T
    rows: dict[int, set[int]] = defaultdict(set)
    places: dict[int, list[Box]] = defaultdict(list)
    for left in range(0, old.shape[1], _STRIP):
        strips = old[:, left : left + _STRIP], new[:, left : left + _STRIP]
        (old_keys, old_rows), (new_keys, new_rows) = map(_unique_rows, strips)
        keys, in_old, in_new = np.intersect1d(old_keys, new_keys, assume_unique=True, return_indices=True)
        sources = old_rows[in_old]
        shifts = sources - new_rows[in_new]
        for pixels in np.unique(shifts[(possible.start <= shifts) & (shifts < possible.stop)]).tolist():
            voters = shifts == pixels
            rows[pixels].update(keys[voters].tolist())
            if voters.sum() >= _MIN_MARK:
                top, bottom = int(sources[voters].min()) + 1, int(sources[voters].max()) + 2
                places[pixels].append(Box.from_edges(left, top, left + strips[0].shape[1], bottom))
    best = max(places, key=lambda pixels: len(rows[pixels]), default=0)
    if len(rows[best]) < _MIN_ROWS:
        return None
    source = Box.around(places[best])
    top, bottom = _extent(old[:, source.slices[1]], new[:, source.slices[1]], source, best)
    view = Box.from_edges(source.left, top, source.right, bottom)
    boxes = [transposed(box) if sideways else box for box in (source, view)]
    return Shift(best, *(box.moved(*area.corner) for box in boxes))


def _extent(old: NDArray[np.uint8], new: NDArray[np.uint8], source: Box, pixels: int) -> tuple[int, int]:
    """Return the first and last row of the view: from the source outwards, up to a border or a bar that stood still."""
    if pixels < 0:
        old, new, source, pixels = new, old, source.moved(0, -pixels), -pixels
    differing = np.flatnonzero((old[pixels:] != new[: len(new) - pixels]).mean(axis=1) > _STRAY_SHARE) + pixels
    top = max(differing[differing < source.top] + 1, default=pixels) - pixels
    return int(top), int(min(differing[differing >= source.bottom], default=len(old)))


def transposed(box: Box) -> Box:
    return Box(box.top, box.left, box.height, box.width)


def _unique_rows(strip: NDArray[np.uint8]) -> tuple[NDArray[np.uint64], NDArray[np.intp]]:
    """Return the hashes of the runs of three rows that occur once, and the first row of each."""
    one = strip.astype(np.uint64) @ _WEIGHTS[: strip.shape[1]]
    three = one[:-2] * _WEIGHTS[-3] + one[1:-1] * _WEIGHTS[-2] + one[2:] * _WEIGHTS[-1]
    keys, first, counts = np.unique(three, return_index=True, return_counts=True)
    return keys[counts == 1], first[counts == 1]
