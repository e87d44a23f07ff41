"""A selection's moving dashes are no change, but their coming and their moving elsewhere are."""

import numpy as np

from mio_cua.perception.capture import Capture
from mio_cua.perception.settling import differences
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Window
from mio_cua.vision.images import Frame

WINDOW = Window("w", "Picture", Box(0, 0, 400, 300))


def canvas(phase=None, left=20):
    image = np.full((300, 400, 3), 255, np.uint8)
    if phase is not None:
        rows, columns = np.mgrid[:100, :120]
        is_edge = (rows % 99 == 0) | (columns % 119 == 0)
        image[50:150, left : left + 120][is_edge & ((rows + columns + phase) % 8 < 4)] = 0
    return Capture(WINDOW, (WINDOW,), (), (Frame(image, WINDOW.box),))


def test_only_the_march_is_ignored():
    assert [differences(canvas(0), canvas(phase)) for phase in (1, 2, 3, 6)] == [[]] * 4
    assert differences(canvas(), canvas(0))
    assert differences(canvas(0), canvas())
    assert differences(canvas(0), canvas(0, left=200))
