"""Finds what stands alone on a plain ground and the detector passed over: small marks, and blocks of one colour."""

from collections.abc import Sequence

import cv2
import numpy as np
from cv2.typing import MatLike

from mio_cua.scene.geometry import Box, Index, Placed
from mio_cua.vision.detector import Found
from mio_cua.vision.icons import plain_colour
from mio_cua.vision.images import Image
from mio_cua.vision.ink import to_grey

_STEP = 16  # grey levels across an edge
_SHORTEST, _MIN_LENGTH, _MAX_MARK, _MAX_BLOCK = 4, 7, 40, 128
_MAX_STRETCH = 2.2
_DOUBTFUL, _PLAIN = 0.6, 0.9


def residual_marks(image: Image, inked: Sequence[Placed], outlined: Sequence[Placed]) -> list[Found]:
    """Return exact boxes for what lies beside the `inked` text and marks and the `outlined` controls."""
    edges = cv2.morphologyEx(to_grey(image), cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    cv2.threshold(edges, _STEP, 1, cv2.THRESH_BINARY, dst=edges)
    for one in inked:
        edges[one.box.grown(1).slices] = 0
    inks, frames, found = Index(inked), Index(outlined), []
    for box in _lone_shapes(edges):
        near = inks.touching(box.grown(3, 2))
        if not near and max(box.width, box.height) <= _MAX_MARK:
            found.append(Found("mark", "icon", box, _DOUBTFUL))
        elif len(near) < 2 and all(label.box.share_in(box.grown(-2)) == 1 for label in near):
            if frames.touching(box) or not plain_colour(image[box.slices]):
                continue
            found.append(Found("frame", "button", box, _PLAIN))
    others = Index(found)
    return [one for one in found if all(other.box.area <= one.box.area for other in others.touching(one.box))]


def _lone_shapes(edges: MatLike) -> list[Box]:
    outlines, tree = cv2.findContours(edges, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    links = tree[0].tolist() if outlines else ()
    outer = (line for line, (*_, parent) in zip(outlines, links, strict=True) if parent < 0)
    shapes = []
    for own in (Box(*cv2.boundingRect(outline)) for outline in outer):
        short, long = sorted((own.width - 1, own.height - 1))  # an edge lies just after its step
        if short >= _SHORTEST and _MIN_LENGTH <= long <= min(_MAX_BLOCK, _MAX_STRETCH * short):
            around = edges[own.grown(1).slices]
            if around.size == own.grown(1).area and cv2.countNonZero(around) == cv2.countNonZero(edges[own.slices]):
                shapes.append(Box(*own.corner, own.width - 1, own.height - 1))
    return shapes
