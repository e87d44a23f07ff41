"""The time of a first look against the size of the window, on the same kind of content at each size.

Run it after benchmarks/windows.py:  .venv/bin/python benchmarks/scaling.py
"""

from statistics import median

import numpy as np
from accuracy import our_nodes
from corpus import sample
from speed import ms
from windows import HELD_OUT

from mio_cua.vision.images import Image

SIZES = {"720p": (1, 1), "1080p": (1.5, 1.5), "1440p": (2, 2), "4K": (3, 3)}


def mosaic(page: Image, across: float, down: float) -> Image:
    """Each tile is one level darker than the last, so that no line's reading can be reused for another."""
    tiles = [np.maximum(page[:720], n) - n for n in range(9)]
    whole = np.vstack([np.hstack(tiles[row : row + 3]) for row in (0, 3, 6)])
    return np.ascontiguousarray(whole[: int(720 * down), : int(1280 * across)])


def main() -> None:
    pages = [sample(case).image for case in HELD_OUT if case.is_page and "zh" not in case.name][:6]
    our_nodes(pages[0])
    for name, (across, down) in SIZES.items():
        images = [mosaic(page, across, down) for page in pages]
        taken = median(ms(lambda image=image: our_nodes(image)) for image in images)
        print(f"{name}: {taken:.0f} ms, {taken / (1.28 * 0.72 * across * down):.0f} ms for a million pixels")


if __name__ == "__main__":
    main()
