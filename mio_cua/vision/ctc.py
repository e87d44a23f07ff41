"""From the chances of each character in each column to the likeliest text (CTC). Code 0 is "nothing new here"."""

from collections import defaultdict
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

_CERTAIN = 0.97
_WORTH_TRYING = 0.01
_BEAM = 8
Codes = tuple[int, ...]


def spell(chances: NDArray[np.float32]) -> tuple[Codes, float]:
    """The codes, and the chance of the most doubtful stretch of them.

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
