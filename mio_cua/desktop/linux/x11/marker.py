"""Draws the ring where the agent acts. It takes no input, and is never captured."""

import contextlib
from collections.abc import Iterator

from Xlib import X, Xatom
from Xlib.ext import shape

from mio_cua.desktop.common.marker import COLOUR, ring_runs
from mio_cua.desktop.linux.x11.connection import Connection
from mio_cua.scene.geometry import Box


@contextlib.contextmanager
def marker(x: Connection, box: Box) -> Iterator[None]:
    ring = x.root.create_window(*box, 0, X.CopyFromParent, override_redirect=True, background_pixel=COLOUR)
    ring.change_property(x.atom("_NET_WM_WINDOW_TYPE"), Xatom.ATOM, 32, [x.atom("_NET_WM_WINDOW_TYPE_DND")])
    ring.shape_rectangles(shape.SO.Set, shape.SK.Bounding, X.Unsorted, 0, 0, list(map(tuple, ring_runs(box.width))))
    ring.shape_rectangles(shape.SO.Set, shape.SK.Input, X.Unsorted, 0, 0, [])
    ring.map()
    x.display.flush()
    try:
        yield
    finally:
        ring.destroy()
        x.display.flush()
