"""Chooses where the wheel is turned, so that no control that takes it passes under the pointer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mio_cua.scene.geometry import Box, Point
from mio_cua.vision.changes import FAINT
from mio_cua.vision.images import Frame
from mio_cua.vision.motion import transposed

_STEP = 6  # pixels between the lanes that are tried
_CLEARANCE = 3


class Lane(NamedTuple):
    point: Point
    clear: int  # how far the content can move before an obstacle, or anything unseen, is at the point


def clear_lane(
    region: Box, obstacles: Sequence[Box], near: Point, travel: int, sideways: bool, frame: Frame | None
) -> Lane | None:
    """Return the point of the region that stays clear for longest, up to `travel`, which is negative for up or left.

    With a `frame`, a blank lane is preferred, since the obstacles may not all be known.
    """
    if sideways:
        lane = clear_lane(transposed(region), [*map(transposed, obstacles)], near[::-1], travel, False, None)
        return lane and Lane(lane.point[::-1], lane.clear)
    region = region.grown(-_CLEARANCE, -_CLEARANCE)
    obstacles = sorted((box.grown(_CLEARANCE, _CLEARANCE) for box in obstacles), key=lambda box: box.top)
    lanes = []
    for x in {*range(region.left, region.right, _STEP), near[0]}:
        for top, bottom in _gaps(region, obstacles, x) if region.left <= x < region.right else ():
            clear = min(abs(travel), bottom - 1 - top)
            first, last = (top, bottom - 1 - clear) if travel > 0 else (top + clear, bottom - 1)
            lanes.append(Lane((x, min(max(near[1], first), last)), clear))

    def cost(lane: Lane) -> tuple[int, int, int]:
        x, y = lane.point
        column = frame.crop(Box(x, region.top, 1, region.height)) if frame else np.zeros((1, 1, 3))
        edges = int((np.abs(np.diff(column.astype(np.int16), axis=0)).max(axis=2, initial=0) > FAINT).sum())
        return -lane.clear, edges, abs(x - near[0]) + abs(y - near[1])

    return min(lanes, key=cost, default=None)


def _gaps(region: Box, obstacles: Sequence[Box], x: int) -> list[tuple[int, int]]:
    gaps, top = [], region.top
    for box in obstacles:
        if box.left <= x < box.right:
            gaps.append((top, min(box.top, region.bottom)))
            top = max(top, box.bottom)
    return [(top, bottom) for top, bottom in [*gaps, (top, region.bottom)] if bottom > top]
