"""How the marker looks, on every system."""

import math

from mio_cua.scene.geometry import Box

COLOUR = 0xFF5A1F  # red, green, blue
SIZE = 36


def ring_runs(size: int) -> list[Box]:
    """Return a ring of this diameter as runs of pixels."""
    outer, runs = size / 2, []
    for row in range(size):
        far, near = (round(math.sqrt(max(0, r**2 - (row + 0.5 - outer) ** 2))) for r in (outer, outer * 0.76))
        runs += [Box(size // 2 - far, row, far - near, 1), Box(size // 2 + near, row, far - near, 1)]
    return runs
