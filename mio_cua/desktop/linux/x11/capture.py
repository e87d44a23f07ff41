"""Captures a window from the Composite extension's off-screen copy."""

import contextlib
from typing import Any

import numpy as np
import Xlib.error
from Xlib import X
from Xlib.ext import composite

from mio_cua.core.errors import DesktopError
from mio_cua.desktop.linux.x11.connection import Connection, xid
from mio_cua.desktop.linux.x11.windows import Windows
from mio_cua.desktop.protocols import WindowChanged
from mio_cua.scene.graph import Window
from mio_cua.vision.images import Frame, Image, without_alpha

_ALL_PLANES = 0xFFFFFFFF
_REPAINT_S = 1.0
_STRIP_BYTES = 400_000


class CompositeCapture:
    def __init__(self, x: Connection, windows: Windows) -> None:
        if not x.display.has_extension("Composite") or x.display.screen().root_depth not in (24, 32):
            raise DesktopError("The display needs the Composite extension and 24-bit colour.", "Use --desktop virtual.")
        self._x = x
        self._windows = windows
        self._redirected: set[tuple[str, int]] = set()

    def of(self, window: Window) -> Frame:
        try:
            return self._read(window)
        except Xlib.error.XError:
            self._redirected.discard((window.id, window.pid))  # ids are reused
            raise WindowChanged from None

    def _read(self, window: Window) -> Frame:
        handle = self._x.window(xid(window))
        if (window.id, window.pid) not in self._redirected:
            handle.composite_redirect_window(composite.RedirectAutomatic)
            self._redirected.add((window.id, window.pid))
            self._windows.idle.wait(window, _REPAINT_S)  # its covered parts are drawn only now
        outer, geometry = self._windows.outer_box(handle), handle.get_geometry()
        border = geometry.border_width
        part = window.box.clip(outer).relative_to(outer).moved(border, border)
        if not part.area:
            raise WindowChanged
        with contextlib.ExitStack() as exits:
            exits.callback((shown := handle.composite_name_window_pixmap()).free)
            shown.get_geometry()  # raises if the window has gone; the copy would fail silently
            exits.callback((snapshot := handle.create_pixmap(part.width, part.height, geometry.depth)).free)
            exits.callback((gc := snapshot.create_gc(graphics_exposures=False)).free)
            snapshot.copy_area(gc, shown, *part, 0, 0)
            return Frame(_pixels(snapshot, part.width, part.height), window.box.clip(outer))


def _pixels(pixmap: Any, width: int, height: int) -> Image:
    """Read in strips: python-xlib's time for a reply is quadratic in its size."""
    rows, image = max(1, _STRIP_BYTES // (4 * width)), np.empty((height, width, 3), np.uint8)
    for top in range(0, height, rows):
        strip = pixmap.get_image(0, top, width, min(rows, height - top), X.ZPixmap, _ALL_PLANES).data
        image[top : top + rows] = without_alpha(np.frombuffer(strip, np.uint8).reshape(-1, width, 4))
    return image
