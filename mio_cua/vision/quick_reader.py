"""Reads a line of plain Latin text, digits and signs with our own small model, or says that it can't."""

import string

import cv2
import numpy as np
from numpy.typing import NDArray

from mio_cua.vision.images import Image
from mio_cua.vision.ink import rim_colour, to_grey

FOREIGN = "\ufffd"  # stands for any character that is not in the alphabet
ALPHABET = ["", FOREIGN, " ", *string.ascii_letters, *string.digits, *string.punctuation, *"×÷±√π€£¥«»°·©"]
HEIGHT = 20
_LEAST_CROP = 12  # a dash is not blown up to the height of a letter


def as_input(crop: Image) -> Image:
    """Bright ink on black, at one height, whatever the theme."""
    grey = to_grey(crop)
    ink = np.abs(grey.astype(np.int16) - int(rim_colour(grey))).astype(np.uint8)
    missing = max(0, _LEAST_CROP - len(ink))
    ink = cv2.copyMakeBorder(ink, missing // 2, missing - missing // 2, 0, 0, cv2.BORDER_CONSTANT, value=(0,))
    width = max(1, round(ink.shape[1] * HEIGHT / len(ink)))
    scaled = cv2.resize(ink, (width, HEIGHT), interpolation=cv2.INTER_AREA if len(ink) > HEIGHT else cv2.INTER_LINEAR)
    scaled = cv2.convertScaleAbs(scaled, alpha=255 / max(1, int(scaled.max())))
    return np.asarray(cv2.copyMakeBorder(scaled, 0, 0, 4, 4 + -width % 4, cv2.BORDER_CONSTANT, value=(0,)), np.uint8)
