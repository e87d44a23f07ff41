"""Finds the links within a line of text, by their colour and their underline."""

import numpy as np
from numpy.typing import NDArray

from mio_cua.vision.images import Image
from mio_cua.vision.ink import rim_colour, words_of

_NARROWEST = 5
_INK = 64  # in the channel that differs most from the paper
_COLOURED = 60  # between two channels of a pen
_TAILS = 0.12  # of a word's width
_UNDERLINED = 0.75  # of a word's width, since an underline skips the tails of letters


def pieces_of(crop: Image) -> list[tuple[int, int, bool]]:
    """The columns from and to which each piece runs, and whether it is a link. Empty if none is."""
    departure = crop.astype(np.int16) - (paper := rim_colour(crop))
    ink = np.abs(departure).max(axis=2) > _INK
    coloured = ink & (np.ptp(departure, axis=2) > _COLOURED)
    if np.ptp(paper) > _COLOURED or not coloured.any():
        return []
    pieces: list[tuple[int, int, bool]] = []
    for left, right in words_of(ink, max(2, len(ink) // 5)):  # an underline runs on through the spaces of its link
        pen = departure[:, left:right][ink[:, left:right]].mean(axis=0)  # a letter's coloured fringes cancel out
        is_link = bool(np.ptp(pen) > _COLOURED) and right - left >= _NARROWEST
        if is_link and not _is_underlined(coloured[:, left:right]):
            return []  # colour alone may be emphasis, or code
        if pieces and not is_link and not pieces[-1][2]:
            left = pieces.pop()[0]
        pieces.append((left, right, is_link))
    return pieces if any(is_link for *_, is_link in pieces) else []


def _is_underlined(ink: NDArray[np.bool_]) -> bool:
    """By a thin line that only tails touch, unlike the foot of a 2 or an L."""
    shares = ink.mean(axis=1)
    lines = np.flatnonzero(shares > _UNDERLINED)
    lines = lines[lines > 0.65 * len(ink)]
    is_a_word = ink[: len(ink) // 2].any()
    return bool(is_a_word and lines.size and shares[lines[-1] - 2 : lines[-1]].min() < _TAILS)
