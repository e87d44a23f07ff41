"""Recognizes the moving dashes around a selection, which change the pixels without end."""

from collections.abc import Sequence

import cv2
import numpy as np

from mio_cua.scene.geometry import Box
from mio_cua.vision.changes import FAINT
from mio_cua.vision.images import Frame
from mio_cua.vision.ink import to_grey

_MAX_THICKNESS_PX = 8  # of a changed region
_MAX_DASH_PX = 10
_MIN_DASHES = 8
_MIN_SPAN_PX = 24


def are_marching_ants(before: Frame, after: Frame, regions: Sequence[Box]) -> bool:
    """Return whether the changed regions are short dashes along one outline, as many darkened as lightened."""
    if not regions or before.box != after.box or any(min(box.width, box.height) > _MAX_THICKNESS_PX for box in regions):
        return False
    area = Box.around(regions).clip(after.box)
    if min(area.width, area.height) < _MAX_DASH_PX or max(area.width, area.height) < _MIN_SPAN_PX:
        return False
    change = to_grey(after.crop(area)).astype(np.int16) - to_grey(before.crop(area))
    darker, lighter = _dashes(change < -FAINT), _dashes(change > FAINT)
    if min(len(darker), len(lighter)) < max(_MIN_DASHES, len(darker) / 2, len(lighter) / 2):
        return False
    # An outline that has moved, such as a dotted focus frame, darkens one place and lightens another.
    return Box.around(darker).grown(_MAX_DASH_PX).share_in(Box.around(lighter).grown(2 * _MAX_DASH_PX)) == 1


def _dashes(mask: np.ndarray) -> list[Box]:
    """Return the boxes of the mask's parts, or none if one of them is too long for a dash."""
    outlines, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    boxes = [Box(*cv2.boundingRect(outline)) for outline in outlines]
    return boxes if all(max(box.width, box.height) <= _MAX_DASH_PX for box in boxes) else []
