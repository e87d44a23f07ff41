"""Names icons, and the colours of swatches and status lights."""

import cv2
import numpy as np

from mio_cua.vision.images import Image
from mio_cua.vision.ink import rim_colour
from mio_cua.vision.runtime import own_model, softmax

_SIDE = 32
_MIN_CONFIDENCE = 0.45
_SMALLEST = 6
_GREY = 12  # between two channels
_BLACK = 24
_HUES = (
    (15, "red"), (45, "orange"), (70, "yellow"), (165, "green"), (195, "cyan"),
    (260, "blue"), (295, "purple"), (340, "pink"), (360, "red"),
)  # fmt: skip


def name_icon(crop: Image) -> str:
    is_filled = (crop[len(crop) // 2, crop.shape[1] // 2] != rim_colour(crop)).any()
    if is_filled and (colour := plain_colour(crop[1:-1, 1:-1])):
        return colour
    model = own_model("namer")
    likely = softmax(model.run(as_input(crop)[None])[0].ravel() * model.units()[0])
    return model.facts["names"].split("\n")[likely.argmax()] if likely.max() >= _MIN_CONFIDENCE else ""


def as_input(crop: Image) -> Image:
    """Return the icon's contrast with its background, around 128, at one size and the same in any theme."""
    ink = crop.astype(np.float32) - rim_colour(crop)
    height, width = ink.shape[:2]
    side = max(height, width)
    top, left = (side - height) // 2, (side - width) // 2
    square = cv2.copyMakeBorder(ink, top, side - height - top, left, side - width - left, cv2.BORDER_CONSTANT)
    scaled = cv2.resize(square, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA if side > _SIDE else cv2.INTER_LINEAR)
    return np.asarray(scaled * (127 / np.copysign(np.abs(scaled).max() + 1, scaled.sum())) + 128.5, np.uint8)


def plain_colour(patch: Image) -> str:
    """Name the colour that fills the patch, unless it is white or grey, as windows are."""
    height, width = patch.shape[:2]
    if min(height, width) < _SMALLEST:
        return ""
    middle = np.s_[height // 4 : -height // 4, width // 4 : -width // 4]
    pixel = np.median(patch[middle], axis=(0, 1)).astype(np.uint8)
    alike = np.abs(patch.astype(np.int16) - pixel).max(axis=2) < 8
    if alike.mean() < 0.5 or alike[middle].mean() < 0.9:
        return ""
    if np.ptp(pixel) < _GREY:
        return "black" if pixel.max() < _BLACK and min(height, width) > 4 * _SMALLEST else ""  # a small one means stop
    hue = 2 * int(cv2.cvtColor(pixel[None, None], cv2.COLOR_BGR2HSV)[0, 0, 0])
    return next(name for end, name in _HUES if hue < end)
