"""Finds what stands alone on a plain ground and the detector passed over: small marks, and blocks of one colour."""

from collections.abc import Sequence

import cv2
import numpy as np
from cv2.typing import MatLike

from mio_cua.scene.geometry import Box, Index, Placed
from mio_cua.vision.colours import plain_colour
from mio_cua.vision.detector import Found
from mio_cua.vision.images import Image
from mio_cua.vision.ink import to_grey

_STEP = 16  # grey levels across an edge
_SHORTEST, _LEAST_LENGTH, _LONGEST_MARK, _LONGEST_BLOCK = 4, 7, 40, 128
_MOST_STRETCH = 2.2
_DOUBTFUL, _PLAIN = 0.6, 0.9


def leftovers(image: Image, inked: Sequence[Placed], outlined: Sequence[Placed]) -> list[Found]:
    """Beside the text and marks that are `inked`, and the controls that are `outlined`. Their boxes are exact."""
    edges = cv2.morphologyEx(to_grey(image), cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    cv2.threshold(edges, _STEP, 1, cv2.THRESH_BINARY, dst=edges)
    for one in inked:
        edges[one.box.grown(1, 1).slices] = 0
    inks, frames, found = Index(inked), Index(outlined), []
    for box in _lone_shapes(edges):
        near = inks.touching(box.grown(3, 2))
        if not near and max(box.width, box.height) <= _LONGEST_MARK:
            found.append(Found("mark", "icon", box, _DOUBTFUL))
        elif len(near) < 2 and all(_holds(box, one.box) for one in near) and not frames.touching(box):
            found += [Found("frame", "button", box, _PLAIN)] * bool(plain_colour(image[box.slices]))
    others = Index(found)
    return [one for one in found if all(other.box.area <= one.box.area for other in others.touching(one.box))]


def _holds(block: Box, label: Box) -> bool:
    return label.share_in(block.grown(-2, -2)) == 1


def _lone_shapes(edges: MatLike) -> list[Box]:
    outlines, tree = cv2.findContours(edges, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = (
        line for line, (*_, parent) in zip(outlines, tree[0].tolist() if outlines else (), strict=True) if parent < 0
    )
    shapes = []
    for own in (Box(*cv2.boundingRect(outline)) for outline in outer):
        short, long = sorted((own.width - 1, own.height - 1))  # an edge lies just after its step
        if short >= _SHORTEST and _LEAST_LENGTH <= long <= min(_LONGEST_BLOCK, _MOST_STRETCH * short):
            around = edges[own.grown(1, 1).slices]
            if around.size == own.grown(1, 1).area and cv2.countNonZero(around) == cv2.countNonZero(edges[own.slices]):
                shapes.append(Box(*own.corner, own.width - 1, own.height - 1))
    return shapes
