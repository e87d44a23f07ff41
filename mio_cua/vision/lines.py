"""Repairs the detector's lines of text: splits them at fields' borders and at links, and joins their pieces."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from mio_cua.scene.geometry import Box, Index
from mio_cua.vision.detector import Detection
from mio_cua.vision.images import Image
from mio_cua.vision.ink import MAX_REACH, in_same_colours, rim_colour, words_of

_WIDEST_SPACE = 0.68  # in heights of the line
_MIN_PIECE_WIDTH = 4
_MIN_LINK_WIDTH = 5
_INK = 64  # in the channel that differs most from the paper
_COLOURED = 60  # between two channels of a pen
_TAILS = 0.12  # of a word's width
_UNDERLINED = 0.75  # of a word's width, since an underline skips the tails of letters


def walls_by(line: Box, walls: Sequence[Box]) -> list[Box]:
    near = line.grown(MAX_REACH, 0)
    return sorted(w for w in walls if near.left < w.left < near.right and w.top < line.center[1] < w.bottom)


def parted(line: Box, walls: Sequence[Box], whole: Box) -> Iterator[tuple[Box, Box]]:
    """Split a line at fields' borders. Yield each piece with its own part of the picture."""
    edges = [whole.left, *(x for wall in walls_by(line, walls) for x in (wall.left, wall.right)), whole.right]
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        room = Box.from_edges(left, whole.top, right, whole.bottom)
        if (piece := line.clip(room)).width >= min(line.width, _MIN_PIECE_WIDTH):
            yield piece, room


def runs(lines: Sequence[Detection], walls: Sequence[Box]) -> list[list[Detection]]:
    """Group the pieces that have one colour and no more than a space between them."""
    index = Index(lines)
    run_of: dict[int, list[Detection]] = {}
    for line in sorted(lines, key=lambda line: line.box.left):
        near = index.touching(line.box.grown(line.box.height, 0))
        before = (other for other in near if id(other) in run_of and _runs_on(other, line, walls))
        run_of[id(line)] = next((run_of[id(other)] for other in before), [])
        run_of[id(line)].append(line)
    return list({id(run): run for run in run_of.values()}.values())


def _runs_on(first: Detection, second: Detection, walls: Sequence[Box]) -> bool:
    low, high = sorted((first.box.height, second.box.height))
    near = first.box.same_row(second.box) and second.box.left - first.box.right <= _WIDEST_SPACE * high
    walled = any(first.box.left < wall.left < second.box.right for wall in walls_by(second.box, walls))
    return near and not walled and high < 1.6 * low and in_same_colours(first.crop, second.crop)


def link_pieces(crop: Image) -> list[tuple[int, int, bool]]:
    """Return each piece's column span and whether it is a link, or nothing if none is."""
    if (
        cv2.norm(crop[:, :, 0], crop[:, :, 1], cv2.NORM_INF) + cv2.norm(crop[:, :, 1], crop[:, :, 2], cv2.NORM_INF)
        < _COLOURED / 2
    ):
        return []  # all is grey, as most text is
    departure = crop.astype(np.int16) - (paper := rim_colour(crop))
    ink = np.abs(departure).max(axis=2) > _INK
    coloured = ink & (np.ptp(departure, axis=2) > _COLOURED)
    if np.ptp(paper) > _COLOURED or not coloured.any():
        return []
    pieces: list[tuple[int, int, bool]] = []
    for left, right in words_of(ink, max(2, len(ink) // 5)):  # an underline runs on through the spaces of its link
        pen = departure[:, left:right][ink[:, left:right]].mean(axis=0)  # a letter's coloured fringes cancel out
        is_link = bool(np.ptp(pen) > _COLOURED) and right - left >= _MIN_LINK_WIDTH
        if is_link and not _is_underlined(coloured[:, left:right]):
            return []  # colour alone may be emphasis, or code
        if pieces and not is_link and not pieces[-1][2]:
            left = pieces.pop()[0]
        pieces.append((left, right, is_link))
    return pieces if any(is_link for *_, is_link in pieces) else []


def _is_underlined(ink: NDArray[np.bool_]) -> bool:
    """Look for a thin line that only tails touch, unlike the foot of a 2 or an L."""
    shares = ink.mean(axis=1)
    lines = np.flatnonzero(shares > _UNDERLINED)
    lines = lines[lines > 0.65 * len(ink)]
    is_a_word = ink[: len(ink) // 2].any()
    return bool(is_a_word and lines.size and shares[lines[-1] - 2 : lines[-1]].min() < _TAILS)
