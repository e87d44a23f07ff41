"""Finds a picture in a larger one, at up to twice or half its size."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from mio_cua.core.errors import ActionError
from mio_cua.scene.geometry import Box
from mio_cua.vision.images import Image, bounds
from mio_cua.vision.ink import to_grey

_SCALES = [2 ** (n / 8) for n in range(-8, 9)]
_FINER = [2 ** (n / 48) for n in range(-4, 5)]
_COARSE_SIDE = 14  # the first search shrinks both pictures until the smaller is about this size
_SMALLEST = 6
_PROMISING = 0.55
_MAX_TRIED = 60
_COLOUR_GAP = 48
_SHRINKING = 0.15
_MAX_PIECE = 48
_LEEWAY = 0.12  # by how much the whole may be less alike than its pieces


class PictureMatch(NamedTuple):
    box: Box
    score: float


def find_picture(image: Image, picture: Image, least: float, check: Callable[[], None]) -> list[PictureMatch]:
    """Return the matches that score `least` (0 to 1) or more, the best first."""
    grey, sought = to_grey(image), to_grey(picture)
    if min(sought.shape) < _SMALLEST or sought.min() == sought.max():
        raise ActionError("The picture to find is blank, or under {side} pixels a side.", side=_SMALLEST)
    rough = []
    for scale in _SCALES:
        check()
        rough += _roughly(grey, sought, scale)
    tried = _apart(rough, max_overlap=0.8)[:_MAX_TRIED]
    exact = [match for box, _ in tried if (match := _closely(image, picture, box)) and match.score >= least]
    return _apart(exact, max_overlap=0.3)


def in_theme_of(picture: Image, image: Image) -> Image:
    """Return the picture as it would be in the image's theme, if one is light and the other dark."""
    own, theirs = (float(np.median(to_grey(pixels.copy()))) for pixels in (picture, image[::8, ::8]))
    if (own < 128) == (theirs < 128):
        return picture
    return np.asarray(np.clip(own + theirs - picture, 0, 255), np.uint8)


def _scaled(image: Image, scale: float) -> Image:
    size = max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(image, size, interpolation=method), np.uint8)


def _fits(part: Image, whole: Image) -> bool:
    return all(_SMALLEST <= part.shape[axis] <= whole.shape[axis] for axis in (0, 1))


def _roughly(grey: Image, sought: Image, scale: float) -> list[PictureMatch]:
    shrink = max(1, int(min(sought.shape) * scale / _COARSE_SIDE))
    whole, part = _scaled(grey, 1 / shrink), _scaled(sought, scale / shrink)
    if not _fits(part, whole):
        return []
    scores = cv2.matchTemplate(whole, part, cv2.TM_CCOEFF_NORMED)
    rows, columns = np.nonzero((scores >= _PROMISING) & (scores == cv2.dilate(scores, np.ones((5, 5), np.uint8))))
    width, height = round(sought.shape[1] * scale), round(sought.shape[0] * scale)
    best = np.argsort(-scores[rows, columns])[:_MAX_TRIED]
    peaks = zip(columns[best].tolist(), rows[best].tolist(), strict=True)
    return [PictureMatch(Box(x * shrink, y * shrink, width, height), float(scores[y, x])) for x, y in peaks]


def _closely(image: Image, picture: Image, rough: Box) -> PictureMatch | None:
    area = rough.grown(4 + rough.width // 8, 4 + rough.height // 8).clip(bounds(image))
    patch = _soft(image[area.slices])
    parts = [_soft(_scaled(picture, finer * rough.width / picture.shape[1])) for finer in _FINER]
    tried = [(_best_place(patch, part), part) for part in parts if _fits(part, patch)]
    if not tried:
        return None
    (box, whole), part = max(tried, key=lambda one: one[0].score)
    placed = box.moved(*area.corner)
    if np.abs(np.subtract(cv2.mean(image[placed.slices]), cv2.mean(picture))).max() > _COLOUR_GAP:
        return None
    # Shrunk far enough, anything looks like anything.
    doubt = _SHRINKING * max(0, 1 - box.width / picture.shape[1])
    return PictureMatch(placed, min(whole + _LEEWAY, _worst_piece(patch, part, box), 1.0) - doubt)


def _soft(pixels: Image) -> Image:
    # A little blur hides how each size was smoothed.
    return np.asarray(cv2.GaussianBlur(to_grey(pixels), (5, 5), 0.9), np.uint8)


def _best_place(whole: Image, part: Image) -> PictureMatch:
    _, score, _, (left, top) = cv2.minMaxLoc(cv2.matchTemplate(whole, part, cv2.TM_CCOEFF_NORMED))
    return PictureMatch(Box(left, top, part.shape[1], part.shape[0]), score)


def _worst_piece(patch: Image, part: Image, box: Box) -> float:
    # Letters shift a little from size to size, while a look-alike differs much in one place.
    side = min(box.width, box.height, _MAX_PIECE)
    lefts, tops = (np.linspace(0, length - side, round(length / side)).astype(int).tolist() for length in box[2:])
    pieces = [Box(left, top, side, side) for left in lefts for top in tops]
    marked = [piece for piece in pieces if part[piece.slices].std() > part.std() / 2]
    places = (_best_place(patch[piece.moved(*box.corner).grown(2).slices], part[piece.slices]) for piece in marked)
    return min((place.score for place in places), default=1.0)


def _apart(matches: list[PictureMatch], max_overlap: float) -> list[PictureMatch]:
    kept: list[PictureMatch] = []
    for match in sorted(matches, key=lambda match: -match.score):
        if all(min(match.box.share_in(o.box), o.box.share_in(match.box)) < max_overlap for o in kept):
            kept.append(match)
    return kept
