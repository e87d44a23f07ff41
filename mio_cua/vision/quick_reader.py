"""Reads a line of plain Latin text, digits and signs with our own small model, or says that it can't."""

import re
import string
from collections import defaultdict
from itertools import groupby

import cv2
import numpy as np
from numpy.typing import NDArray

from mio_cua.vision.images import Image
from mio_cua.vision.ink import rim_colour, to_grey
from mio_cua.vision.runtime import own_model, softmax

FOREIGN = "\ufffd"  # stands for any character that is not in the alphabet
ALPHABET = ["", FOREIGN, " ", *string.ascii_letters, *string.digits, *string.punctuation, *"×÷±√π€£¥«»°·©"]
HEIGHT, MARGIN = 20, 4
# An underline breaks at a letter's tail, and its piece under the next space looks like an underscore.
_BY_A_TAIL = re.compile(r"(?<=[gjpqy])_|_(?=[gjpqy])")
_MIN_CROP = 12  # a dash is not blown up to the height of a letter
_CERTAIN = 0.97
_WORTH_TRYING = 0.01
_BEAM = 8
Codes = tuple[int, ...]


def read_quickly(crop: Image) -> tuple[str, float]:
    """Return the text, and the confidence in its most doubtful character."""
    model = own_model("reader")
    scores = model.run((line := as_input(crop))[None, :, :, None])[0].reshape(-1, len(ALPHABET))
    codes, confidence = spell(softmax(scores * np.float32(model.units()[0])))
    text = " ".join("".join(ALPHABET[code] for code in codes).split())
    if "_" in text and " " in text and (line[HEIGHT // 2 :] > 100).mean(axis=1).max() > 0.75:  # it is underlined
        text = _BY_A_TAIL.sub(" ", text)
    return text, confidence if text else 0.0


def zoom_of(crop: Image) -> float:
    return HEIGHT / max(len(crop), _MIN_CROP)


def as_input(crop: Image) -> Image:
    """Return bright ink on black, at one height, whatever the theme."""
    grey = to_grey(crop)
    ink = cv2.absdiff(grey, np.full_like(grey, rim_colour(grey)))
    missing = max(0, _MIN_CROP - len(ink))
    ink = cv2.copyMakeBorder(ink, missing // 2, missing - missing // 2, 0, 0, cv2.BORDER_CONSTANT, value=(0,))
    width = max(1, round(ink.shape[1] * zoom_of(crop)))
    scaled = cv2.resize(ink, (width, HEIGHT), interpolation=cv2.INTER_AREA if len(ink) > HEIGHT else cv2.INTER_LINEAR)
    scaled = cv2.convertScaleAbs(scaled, alpha=255 / max(1, int(scaled.max())))
    padded = cv2.copyMakeBorder(scaled, 0, 0, MARGIN, MARGIN + -width % 4, cv2.BORDER_CONSTANT, value=(0,))
    return np.asarray(padded, np.uint8)


def spell(chances: NDArray[np.float32]) -> tuple[Codes, float]:
    """Decode the columns' probabilities (CTC, with 0 as blank). Return the codes and the lowest confidence.

    Each column's best guess alone would drop a character whose chance is spread over two columns.
    """
    top, sure = chances.argmax(axis=1), chances.max(axis=1) > _CERTAIN
    # A column where one sure thing ends and the next begins reads the same as either of them.
    inner, before, after = np.arange(1, len(top) - 1), top[:-2], top[2:]
    edge = sure[:-2] & sure[2:] & (before != after) & (chances[inner, before] + chances[inner, after] > _CERTAIN)
    gaps = np.flatnonzero(sure & (top == 0)).tolist()
    sure[1:-1] |= edge
    best, certain = top.tolist(), sure.tolist()
    codes: list[int] = []
    confidence, start = 1.0, 0
    for end in [*gaps, len(best)]:
        if end > start and all(certain[start:end]):
            codes += [code for code, _ in groupby(best[start:end]) if code]
        elif end > start:
            stretch, chance = _likeliest(chances[start:end])
            codes += stretch
            confidence = min(confidence, chance)
        start = end + 1
    return tuple(codes), confidence


def _likeliest(chances: NDArray[np.float32]) -> tuple[Codes, float]:
    options: list[list[tuple[int, float]]] = [[] for _ in chances]
    for column, code in np.argwhere(chances > _WORTH_TRYING).tolist():
        options[column].append((code, float(chances[column, code])))
    paths: list[tuple[tuple[Codes, int], float]] = [(((), 0), 1.0)]  # by the text so far, and the last column's code
    for choices in filter(None, options):
        longer: dict[tuple[Codes, int], float] = defaultdict(float)
        for (text, last), so_far in paths:
            for code, chance in choices:
                longer[text if code in (0, last) else (*text, code), code] += so_far * chance
        paths = sorted(longer.items(), key=lambda path: -path[1])[:_BEAM]
    texts: dict[Codes, float] = defaultdict(float)
    for (text, _), chance in paths:
        texts[text] += chance
    return max(texts.items(), key=lambda item: item[1])
