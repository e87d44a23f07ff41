"""Reads a line of plain Latin text, digits and signs with our own small model, or says that it can't."""

import re
import string

import cv2
import numpy as np

from mio_cua.vision.ctc import spell
from mio_cua.vision.images import Image
from mio_cua.vision.ink import rim_colour, to_grey
from mio_cua.vision.runtime import own_model, shares

FOREIGN = "\ufffd"  # stands for any character that is not in the alphabet
ALPHABET = ["", FOREIGN, " ", *string.ascii_letters, *string.digits, *string.punctuation, *"×÷±√π€£¥«»°·©"]
HEIGHT, MARGIN = 20, 4
# An underline breaks at a letter's tail, and its piece under the next space looks like an underscore.
_BY_A_TAIL = re.compile(r"(?<=[gjpqy])_|_(?=[gjpqy])")
_LEAST_CROP = 12  # a dash is not blown up to the height of a letter


def read_quickly(crop: Image) -> tuple[str, float]:
    """The text, and the confidence in its most doubtful character."""
    model = own_model("reader")
    scores = model.run((line := as_input(crop))[None, :, :, None])[0].reshape(-1, len(ALPHABET))
    codes, confidence = spell(shares(scores * np.float32(model.units()[0])))
    text = " ".join("".join(ALPHABET[code] for code in codes).split())
    if "_" in text and " " in text and _is_underlined(line):
        text = _BY_A_TAIL.sub(" ", text)
    return text, confidence if text else 0.0


def _is_underlined(line: Image) -> bool:
    return bool((line[HEIGHT // 2 :] > 100).mean(axis=1).max() > 0.75)


def zoom_of(crop: Image) -> float:
    return HEIGHT / max(len(crop), _LEAST_CROP)


def as_input(crop: Image) -> Image:
    """Bright ink on black, at one height, whatever the theme."""
    grey = to_grey(crop)
    ink = cv2.absdiff(grey, np.full_like(grey, rim_colour(grey)))
    missing = max(0, _LEAST_CROP - len(ink))
    ink = cv2.copyMakeBorder(ink, missing // 2, missing - missing // 2, 0, 0, cv2.BORDER_CONSTANT, value=(0,))
    width = max(1, round(ink.shape[1] * zoom_of(crop)))
    scaled = cv2.resize(ink, (width, HEIGHT), interpolation=cv2.INTER_AREA if len(ink) > HEIGHT else cv2.INTER_LINEAR)
    scaled = cv2.convertScaleAbs(scaled, alpha=255 / max(1, int(scaled.max())))
    return np.asarray(
        cv2.copyMakeBorder(scaled, 0, 0, MARGIN, MARGIN + -width % 4, cv2.BORDER_CONSTANT, value=(0,)), np.uint8
    )
