"""Names the colour of a swatch or a status light, which is known by nothing else."""

import cv2
import numpy as np

from mio_cua.vision.images import Image

_SMALLEST = 6
_GREY = 12  # between two channels
_BLACK = 24
_HUES = (
    (15, "red"), (45, "orange"), (70, "yellow"), (165, "green"), (195, "cyan"),
    (260, "blue"), (295, "purple"), (340, "pink"), (360, "red"),
)  # fmt: skip


def plain_colour(patch: Image) -> str:
    """Empty unless one colour fills the patch; and for white and greys, which are what windows are made of."""
    height, width = patch.shape[:2]
    if min(height, width) < _SMALLEST:
        return ""
    middle = np.s_[height // 4 : -height // 4, width // 4 : -width // 4]
    pixel = np.median(patch[middle], axis=(0, 1)).astype(np.uint8)
    alike = np.abs(patch.astype(np.int16) - pixel).max(axis=2) < 8
    if alike.mean() < 0.5 or alike[middle].mean() < 0.9:
        return ""
    if np.ptp(pixel) < _GREY:
        return "black" * bool(pixel.max() < _BLACK and min(height, width) > 4 * _SMALLEST)  # a small one means stop
    hue = 2 * int(cv2.cvtColor(pixel[None, None], cv2.COLOR_BGR2HSV)[0, 0, 0])
    return next(name for end, name in _HUES if hue < end)
