"""Names icons."""

import cv2
import numpy as np
from numpy.typing import NDArray

from mio_cua.vision.images import Image
from mio_cua.vision.ink import rim_colour

SIDE = 32


def as_input(crop: Image) -> NDArray[np.float32]:
    """The icon's departure from its background, at one size, the same in a light theme and a dark one."""
    ink = crop.astype(np.float32) - rim_colour(crop)
    height, width = ink.shape[:2]
    side = max(height, width)
    top, left = (side - height) // 2, (side - width) // 2
    square = cv2.copyMakeBorder(ink, top, side - height - top, left, side - width - left, cv2.BORDER_CONSTANT)
    scaled = cv2.resize(square, (SIDE, SIDE), interpolation=cv2.INTER_AREA if side > SIDE else cv2.INTER_LINEAR)
    return np.asarray(scaled.transpose(2, 0, 1) / np.copysign(np.abs(scaled).max() + 1, scaled.sum()), np.float32)
