"""Reads a line in any script with one of rapidocr's recognisers, which is many times slower than our own reader."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import cv2
import numpy as np

from mio_cua.core.errors import UsageError
from mio_cua.vision.images import Image
from mio_cua.vision.ink import rim_colour
from mio_cua.vision.runtime import recogniser

_HEIGHT = 48
_WIDEST = 4000


@cache
def default_model() -> Path:
    return Path(str(distribution("rapidocr").locate_file("rapidocr/models/PP-OCRv6_rec_small.onnx")))


@cache
def alphabet_of(model: Path) -> list[str]:
    if not (listed := recogniser(model).get_modelmeta().custom_metadata_map.get("character")):
        raise UsageError("{path} is not one of rapidocr's text recognisers.", path=model)
    return ["", *listed.splitlines(), " "]


def recognise(crop: Image, model: Path) -> tuple[str, float]:
    # On a margin of its own background, so that no neighbour is read with it.
    margin = max(2, (len(crop) - 2) // 5, (16 - len(crop)) // 2)
    paper = rim_colour(crop).tolist()
    line = cv2.copyMakeBorder(crop, margin, margin, margin + 1, margin + 1, cv2.BORDER_CONSTANT, value=paper)
    width = min(_WIDEST, max(16, round(line.shape[1] * _HEIGHT / line.shape[0])))
    scaled = cv2.resize(line, (width, _HEIGHT), interpolation=cv2.INTER_CUBIC)
    session = recogniser(model)
    batch = cv2.dnn.blobFromImage(scaled, 1 / 127.5, mean=(127.5, 127.5, 127.5))
    scores = session.run(None, {session.get_inputs()[0].name: batch})[0][0]
    best = scores.argmax(axis=1)
    emitted = (best != 0) & (best != np.concatenate(([0], best[:-1])))
    if not emitted.any():
        return "", 0.0
    text = "".join(alphabet_of(model)[index] for index in best[emitted]).strip()
    return text, float(scores[emitted, best[emitted]].mean())
