"""Names icons."""

import cv2
import numpy as np

from mio_cua.vision.colours import plain_colour
from mio_cua.vision.images import Image
from mio_cua.vision.ink import rim_colour
from mio_cua.vision.runtime import own_model, shares

_SIDE = 32
_LEAST_CONFIDENCE = 0.45


def name_icon(crop: Image) -> str:
    """Empty for an icon that the model has no name for, or doubts."""
    is_filled = (crop[len(crop) // 2, crop.shape[1] // 2] != rim_colour(crop)).any()
    if is_filled and (colour := plain_colour(crop[1:-1, 1:-1])):
        return colour
    model = own_model("namer")
    likely = shares(model.run(as_input(crop)[None])[0].ravel() * model.units()[0])
    return model.facts["names"].split("\n")[likely.argmax()] if likely.max() >= _LEAST_CONFIDENCE else ""


def as_input(crop: Image) -> Image:
    """The icon's departure from its background, around 128: at one size, the same in a light theme and a dark one."""
    ink = crop.astype(np.float32) - rim_colour(crop)
    height, width = ink.shape[:2]
    side = max(height, width)
    top, left = (side - height) // 2, (side - width) // 2
    square = cv2.copyMakeBorder(ink, top, side - height - top, left, side - width - left, cv2.BORDER_CONSTANT)
    scaled = cv2.resize(square, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA if side > _SIDE else cv2.INTER_LINEAR)
    return np.asarray(scaled * (127 / np.copysign(np.abs(scaled).max() + 1, scaled.sum())) + 128.5, np.uint8)
