"""Finds the long upright edges that part a window into panes, and a dialog that is drawn over a dimmed page."""

from itertools import combinations

import cv2
import numpy as np

from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Shape
from mio_cua.vision.images import Image
from mio_cua.vision.ink import to_grey

_ROWS = 4  # only every fourth row is looked at
_STEP = 3  # grey levels across an edge
_SHORTEST = 80
_MOST_EDGES = 40
_DIMMED = 0.75


def upright_edges(image: Image) -> list[Box]:
    """Return the longest upright edges, from left to right."""
    if image.shape[1] < _SHORTEST:
        return []
    grey = to_grey(image[::_ROWS])
    steps = cv2.threshold(cv2.absdiff(grey[:, 1:], grey[:, :-1]), _STEP, 1, cv2.THRESH_BINARY)[1]
    upright = cv2.morphologyEx(steps, cv2.MORPH_OPEN, np.ones((_SHORTEST // _ROWS + 1, 1), np.uint8))
    boxes = map(cv2.boundingRect, cv2.findContours(upright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
    edges = [Box(x, y * _ROWS, w, h * _ROWS) for x, y, w, h in boxes]
    return sorted(sorted(edges, key=lambda edge: -edge.height)[:_MOST_EDGES])


def find_panels(image: Image) -> list[Shape]:
    grey, edges = to_grey(image[::_ROWS]), upright_edges(image)
    height, width = image.shape[:2]
    dividers = [Shape("divider", edge) for edge in edges if edge.height > height / 2]
    sides = [
        Box.around(pair)
        for pair in combinations(edges, 2)
        if abs(pair[0].top - pair[1].top) <= 3 * _ROWS and abs(pair[0].bottom - pair[1].bottom) <= 3 * _ROWS
    ]
    lids = [box for box in sides if abs(box.center[0] - width / 2) < width / 16 and _floats(grey, box)]
    return dividers + [Shape("dialog", box) for box in sorted(lids, key=lambda box: box.area)[-1:]]


def _floats(grey: Image, box: Box) -> bool:
    left, top, right, bottom = box.left, box.top // _ROWS, box.right, box.bottom // _ROWS
    if box.width < 2 * _SHORTEST or min(left, grey.shape[1] - right) < 24 or min(top, len(grey) - bottom) < 4:
        return False
    around = (
        grey[top:bottom, left - 16],
        grey[top:bottom, right + 16],
        grey[top - 4, left:right],
        grey[bottom + 3, left:right],
    )
    return bool(max(np.median(side) for side in around) < _DIMMED * np.median(grey[top:bottom, left:right:_ROWS]))
