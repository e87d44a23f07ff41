"""Ink is what stands out from its background. Boxes that fit it exactly don't depend on where a thing stands."""

import cv2
import numpy as np
from numpy.typing import NDArray

from mio_cua.scene.geometry import Box
from mio_cua.vision.images import Image

_FAINTEST = 12  # grey levels


def to_grey(image: Image) -> Image:
    return np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), np.uint8)


def rim_colour(patch: Image) -> NDArray[np.uint8]:
    rim = np.concatenate((patch[0], patch[-1], patch[:, 0], patch[:, -1]))
    return np.asarray(np.sort(rim, axis=0)[len(rim) // 2])


def fit(image: Image, rough: Box) -> Box | None:
    """The box of the ink that a rough box stands for, without the borders and neighbours that reach into it."""
    reach = 3 + min(rough.height, 60) // 4
    area = rough.grown(reach, reach).clip(Box(0, 0, image.shape[1], image.shape[0]))
    inner = rough.clip(area).relative_to(area)
    if not inner.area:
        return None
    grey = to_grey(image[area.slices])
    contrast = np.abs(grey.astype(np.int16) - _commonest(grey[inner.grown(1, 1).slices]))
    ink = contrast > max(_FAINTEST, int(contrast[inner.slices].max()) // 4)
    # A line right across the area is a border, unless the image ends there.
    ink[ink.all(axis=1) & (area.width > inner.width + reach)], ink[:, ink.all(axis=0) & (area.height > inner.height + reach)] = False, False
    rows = _span(ink[:, inner.left : inner.right].any(axis=1), inner.top, inner.bottom, 1 + inner.height // 12)
    columns = rows and _span(ink[slice(*rows)].any(axis=0), inner.left, inner.right, 2 + inner.height // 8)
    if not rows or not columns:
        return None
    return Box.from_edges(columns[0], rows[0], columns[1], rows[1]).moved(*area.corner)


def _commonest(grey: Image) -> int:
    """Counted over neighbouring levels too, so that a gradient beats the solid strokes on it."""
    return int(np.convolve(np.bincount(grey.ravel(), minlength=256), (1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1), "same").argmax())


def _span(inked: NDArray[np.bool_], start: int, end: int, slack: int) -> tuple[int, int] | None:
    edges = np.flatnonzero(np.diff(inked, prepend=False, append=False)).tolist()
    kept = []
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        inside = min(last, end) - max(first, start)
        cut_off = first == 0 or last == len(inked)
        if inside > (last - first) / 2 or (not cut_off and inside > -slack):
            kept += [max(first, start - 1) if first == 0 else first, min(last, end + 1) if last == len(inked) else last]
    return (kept[0], kept[-1]) if kept else None


def cut_out(image: Image, box: Box) -> Image:
    """The ink with a rim of its background."""
    return np.ascontiguousarray(image[box.grown(1, 1).slices])
