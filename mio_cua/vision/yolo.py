"""Runs a user's detector of controls: a YOLO model of version 8 or later in ONNX, such as OmniParser's."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from mio_cua.core.errors import UsageError
from mio_cua.scene.geometry import Box, Index
from mio_cua.vision.detector import Found
from mio_cua.vision.images import Image, bounds
from mio_cua.vision.runtime import open_model

_FREE_SIDE = 1280  # for a model that takes any size
_MIN_SCORE = 0.25
_MAX_OVERLAP = 0.4
_BACKDROP = (114, 114, 114)


@cache
def load_detector(file: Path) -> Any:
    session = open_model(file)
    inputs, output = session.get_inputs(), session.get_outputs()[0]
    fits = len(inputs) == 1 and inputs[0].type == "tensor(float)" and len(inputs[0].shape) == 4
    if not fits or len(output.shape) != 3 or "character" in session.get_modelmeta().custom_metadata_map:
        raise UsageError("{path} is not a YOLO detector.", path=file)
    return session


def with_its_finds(file: Path, image: Image, ours: Sequence[Found]) -> list[Found]:
    """Add a button wherever the other detector finds a control and ours found none."""
    index, added = Index(ours), []
    for box, score in _boxes(load_detector(file), image):
        there = [found for found in index.touching(box) if found.box.overlap(box) > 0.5]
        if all(found.kind in ("text", "icon") for found in there):
            added += [Found(layer, "button", box, score) for layer in (("frame",) if there else ("frame", "mark"))]
    return [*ours, *added]


def _boxes(session: Any, image: Image) -> list[tuple[Box, float]]:
    taken = session.get_inputs()[0]
    height, width = (side if isinstance(side, int) else _FREE_SIDE for side in taken.shape[2:])
    scale = min(height / image.shape[0], width / image.shape[1])
    small = cv2.resize(image, (max(1, int(image.shape[1] * scale)), max(1, int(image.shape[0] * scale))))
    below, beside = height - small.shape[0], width - small.shape[1]
    padded = cv2.copyMakeBorder(small, 0, below, 0, beside, cv2.BORDER_CONSTANT, value=_BACKDROP)
    rows = session.run(None, {taken.name: cv2.dnn.blobFromImage(padded, 1 / 255, swapRB=True)})[0][0].T
    rows = rows[rows[:, 4:].max(axis=1) >= _MIN_SCORE]
    scores = rows[:, 4:].max(axis=1).tolist()
    boxes = (np.hstack((rows[:, :2] - rows[:, 2:4] / 2, rows[:, 2:4])) / scale).round().astype(int).tolist()
    whole = bounds(image)
    kept = [(Box(*boxes[n]).clip(whole), scores[n]) for n in cv2.dnn.NMSBoxes(boxes, scores, 0, _MAX_OVERLAP)]
    return [(box, score) for box, score in kept if box.area]
