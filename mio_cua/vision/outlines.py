"""Checks a field's outline in the pixels. The detector sees too little of a wide one to tell its middle from a bar."""

import numpy as np

from mio_cua.scene.geometry import Box
from mio_cua.vision.images import Image
from mio_cua.vision.ink import to_grey

_STEP = 4  # grey levels across an edge
_LOWEST = 12
_RIM = 8  # of the window


def whole_field(image: Image, box: Box) -> Box | None:
    """The box from end to end. None if neither of its sides is near an end, or it runs on to the window's side."""
    if box.height < _LOWEST:
        return None
    band = to_grey(image[box.top : box.bottom + 4]).astype(np.int16)
    steps_down = np.abs(np.diff(band[box.height - 5 :], axis=0)) >= _STEP
    on_edge = steps_down[steps_down[:, box.left : box.right].sum(axis=1).argmax()]
    # Above and below where its text would stand.
    rows = band[[box.height // 6 + 1, box.height - box.height // 6 - 2]]
    walls = (np.abs(np.diff(rows, axis=1, prepend=rows[:, :1])) >= _STEP).all(axis=0)
    ends = np.flatnonzero(walls | ~on_edge)
    slack = box.height // 2 + 4
    before, after = ends[ends <= box.left + slack], ends[ends >= box.right - slack]
    if not before.size or not after.size:
        return None
    left = box.left if before[-1] >= box.left - slack else int(before[-1])
    right = box.right if after[0] <= box.right + slack else int(after[0])
    is_a_bar = (left != box.left and left < _RIM) or (right != box.right and right > image.shape[1] - _RIM)
    has_an_end = left == box.left or right == box.right
    return Box.from_edges(left, box.top, right, box.bottom) if has_an_end and not is_a_bar else None


def left_wall(image: Image, box: Box) -> Box | None:
    """The upright edge at the left of a frame, where one runs down it."""
    strip = Box(max(0, box.left - 5), box.top + box.height // 8 + 1, 11, box.height * 3 // 4 - 1)
    if box.height < _LOWEST:
        return None
    steps = np.abs(np.diff(to_grey(image[strip.slices]).astype(np.int16), axis=1)) >= 2 * _STEP
    columns = (np.flatnonzero(steps.mean(axis=0) > 0.9) + strip.left + 1).tolist()
    return Box.from_edges(columns[0], box.top, min(columns[-1], columns[0] + 3), box.bottom) if columns else None
