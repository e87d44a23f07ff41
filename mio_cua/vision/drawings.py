"""Finds the page on an editor's canvas, and the plainly coloured shapes on it."""

import cv2
import numpy as np

from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Shape
from mio_cua.vision.icons import plain_colour
from mio_cua.vision.images import Image, bounds

_SAME_COLOUR = 6  # levels of a channel
_WHITE = 245
_MIN_PAGE, _MIN_SHAPE = 48, 18  # pixels; a selection's handles are smaller
_MOSTLY = 0.6
_MIN_FILL = 0.3  # of a shape's box
_MAX_SHAPES = 20  # with more, it is a picture and not a drawing
_STEP = 8  # between the pixels that are sampled


def find_drawing(image: Image) -> list[Shape]:
    """Return the page, if its edges show against a grey desk, and then the shapes."""
    rim = np.concatenate([image[2], image[-3], image[:, 2], image[:, -3]]) if min(image.shape[:2]) > _MIN_PAGE else None
    if rim is None or (desk := _main_colour(rim)) is None or np.ptp(desk) > _SAME_COLOUR:
        return []
    if desk.min() >= _WHITE:  # the page fills the view
        return _shapes(image, bounds(image))
    page = _page(_differs(image, desk))
    return [Shape("drawing", page, name="page"), *_shapes(image, page)] if page else []


def _main_colour(pixels: Image) -> Image | None:
    flat = pixels.reshape(-1, 3)
    median = np.median(flat, axis=0).astype(np.uint8)
    return median if 1 - _differs(flat[None], median).mean() >= _MOSTLY else None


def _differs(image: Image, colour: Image) -> Image:
    levels = colour.astype(int)
    alike = cv2.inRange(image, levels - _SAME_COLOUR, levels + _SAME_COLOUR)
    return np.asarray(alike == 0, np.uint8)


def _page(mask: Image) -> Box | None:
    """Return the rectangle that the mask fills. A shape may stick out of it."""
    rows, columns = (np.flatnonzero(sums > _MOSTLY * sums.max()) for sums in (mask.sum(axis=1), mask.sum(axis=0)))
    if min(len(rows), len(columns)) < _MIN_PAGE:
        return None
    box = Box.from_edges(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)
    return box if mask[box.slices].mean() > 0.9 else None


def _shapes(image: Image, page: Box) -> list[Shape]:
    pixels = image[page.slices]
    if (paper := _main_colour(pixels[::_STEP, ::_STEP])) is None:
        return []
    # Leaving out every edge parts the shapes that touch, and removes lines and writing.
    edges = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    flat = _differs(pixels, paper) & (1 - _differs(np.asarray(edges, np.uint8), np.zeros(3, np.uint8)))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(flat, connectivity=4)
    large = np.flatnonzero(stats[:, 2:4].min(axis=1) >= _MIN_SHAPE)
    found = []
    for label in large[large > 0]:
        box = Box(*map(int, stats[label, :4]))
        if stats[label, 4] >= _MIN_FILL * box.area:
            colour = np.median(pixels[box.slices][labels[box.slices] == label][::_STEP], axis=0).astype(np.uint8)
            name = plain_colour(np.tile(colour, (_MIN_SHAPE, _MIN_SHAPE, 1)))
            found.append(Shape("drawing", box.grown(1).moved(*page.corner), name=f"{name} shape".strip()))
    return found if len(found) <= _MAX_SHAPES else []
