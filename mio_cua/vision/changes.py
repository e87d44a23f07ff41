"""Finds where two frames differ."""

from collections.abc import Sequence

import cv2
import numpy as np

from mio_cua.scene.geometry import Box
from mio_cua.vision.images import Frame, Image

FAINT = 24  # grey levels; fades and shadows stay under it
_BAND = 32
_APART = 64
_CARET_WIDTH = 4
_CARET_HEIGHTS = range(8, 129)


def changed_areas(before: Image, after: Image) -> list[Box]:
    """Return boxes around every byte that differs between two images of one size."""
    areas: list[Box] = []
    for top in range(0, len(after) if before is not after else 0, _BAND):
        old, new = before[top : top + _BAND], after[top : top + _BAND]
        if not cv2.norm(old, new, cv2.NORM_INF):
            continue
        difference = cv2.absdiff(old, new).reshape(len(new), -1)
        columns = np.flatnonzero(difference.max(axis=0)) // 3
        gaps = np.flatnonzero(np.diff(columns) > _APART)
        for left, right in zip(columns[np.r_[0, gaps + 1]].tolist(), columns[np.r_[gaps, -1]].tolist(), strict=True):
            rows = np.flatnonzero(difference[:, 3 * left : 3 * right + 3].max(axis=1)).tolist()
            area = Box.from_edges(left, top + rows[0], right + 1, top + rows[-1] + 1)
            above = [other for other in areas if other.touches(area.grown(2))]
            areas = [*(other for other in areas if other not in above), Box.around((area, *above))]
    return areas


def changed_regions(before: Frame, after: Frame, least: int = FAINT, but: Sequence[Box] = ()) -> list[Box]:
    """Return the screen regions that changed visibly, less those within `but` and a blinking caret."""
    if before.box != after.box:
        return [after.box]
    regions = []
    for area in changed_areas(before.image, after.image):
        difference = cv2.cvtColor(cv2.absdiff(before.image[area.slices], after.image[area.slices]), cv2.COLOR_BGR2GRAY)
        mask = cv2.dilate((difference > least).astype(np.uint8), np.ones((1, 3), np.uint8))
        outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        regions += [Box(*cv2.boundingRect(outline)).moved(*area.corner) for outline in outlines]
    regions = [r for r in regions if not any(r.share_in(box.relative_to(after.box)) == 1 for box in but)]
    if len(regions) == 1 and _is_caret(before.image, after.image, regions[0]):
        return []
    return [region.moved(*after.box.corner) for region in regions]


def _is_caret(before: Image, after: Image, region: Box) -> bool:
    # A thin bar, of one colour from top to bottom while it shows.
    if region.width > _CARET_WIDTH + 2 or region.height not in _CARET_HEIGHTS:
        return False
    bars = (image[region.grown(0, -1).slices] for image in (before, after))
    return any(np.ptp(bar, axis=0).max(axis=1).min() <= FAINT for bar in bars)
