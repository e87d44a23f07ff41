"""Captures a window from the Composite extension's off-screen copy, and after that only what was drawn anew."""

import contextlib
import time
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import Xlib.error
from Xlib import X
from Xlib.ext import composite

from mio_cua.core.errors import DesktopError
from mio_cua.desktop.linux.x11.connection import Connection, xid
from mio_cua.desktop.linux.x11.damage import Damage
from mio_cua.desktop.linux.x11.windows import Windows
from mio_cua.desktop.protocols import WindowChanged
from mio_cua.scene.geometry import Box, merged
from mio_cua.scene.graph import Window
from mio_cua.vision.images import Frame, Image, without_alpha

_ALL_PLANES = 0xFFFFFFFF
_REPAINT_S = 1.0
_STRIP_BYTES = 400_000
_MAX_WATCHED = 4  # windows, of each of which a frame is kept
_MAX_AREAS = 40
_REQUEST_PIXELS = 30_000  # are read in the time that one more request takes
_WHOLE_EVERY_S = 2.0  # in case a driver draws without reporting it


@dataclass
class _Watched:
    watch: int
    image: Image | None = None
    part: Box | None = None  # of the window, which the image shows
    whole_at: float = 0.0


class CompositeCapture:
    def __init__(self, x: Connection, windows: Windows) -> None:
        has_extensions = all(map(x.display.has_extension, ("Composite", "DAMAGE", "XFIXES")))
        if not has_extensions or x.display.screen().root_depth not in (24, 32):
            raise DesktopError(
                "The display needs 24-bit colour, and the extensions Composite and Damage.", "Use --desktop virtual."
            )
        self._x = x
        self._windows = windows
        self._damage = Damage(x)
        self._redirected: set[tuple[str, int]] = set()
        self._watched: OrderedDict[str, _Watched] = OrderedDict()

    def of(self, window: Window) -> Frame:
        """Return the window's pixels. If none has changed, the image is the same object as before."""
        try:
            return self._read(window)
        except Xlib.error.XError:
            self._redirected.discard((window.id, window.pid))  # ids are reused
            self._forget(window.id)
            raise WindowChanged from None

    def _forget(self, window_id: str) -> None:
        if watched := self._watched.pop(window_id, None):
            self._damage.forget(watched.watch)

    def _watch(self, window: Window, handle: Any) -> tuple[_Watched, list[Box] | None]:
        """Return what is known of the window, and where it was drawn on since, if that is known."""
        watched = self._watched.get(window.id)
        if watched and (drawn := self._damage.take(watched.watch)) is not None:
            self._watched.move_to_end(window.id)
            return watched, drawn
        self._forget(window.id)
        if len(self._watched) >= _MAX_WATCHED:
            self._forget(next(iter(self._watched)))
        self._watched[window.id] = watched = _Watched(self._damage.watch(handle))
        self._damage.take(watched.watch)  # at first all of it counts as drawn
        return watched, None

    def _read(self, window: Window) -> Frame:
        handle = self._x.window(xid(window))
        if (window.id, window.pid) not in self._redirected:
            handle.composite_redirect_window(composite.RedirectAutomatic)
            self._redirected.add((window.id, window.pid))
            self._windows.idle.wait(window, _REPAINT_S)  # its covered parts are drawn only now
        watched, drawn = self._watch(window, handle)
        outer = self._windows.outer_box(handle)
        part = window.box.clip(outer).relative_to(outer)
        last, watched.image = watched.image if watched.part == part else None, None  # an error loses what was drawn
        if not part.area:
            raise WindowChanged
        if last is None or drawn is None or time.monotonic() - watched.whole_at > _WHOLE_EVERY_S:
            drawn, watched.whole_at = [part], time.monotonic()
        areas = _fewer([area for box in drawn if (area := box.clip(part)).area])
        image = last
        for area, pixels in zip(areas, self._pixels(handle, areas) if areas else (), strict=True):
            place = area.relative_to(part).slices
            if image is None or not np.array_equal(image[place], pixels):
                image = pixels if image is None or area == part else image.copy() if image is last else image
                image[place] = pixels
        assert image is not None
        watched.image, watched.part = image, part
        return Frame(image, window.box.clip(outer))

    def _pixels(self, handle: Any, areas: Sequence[Box]) -> list[Image]:
        """Copy the areas on the server first, so that all are of one moment."""
        geometry, around = handle.get_geometry(), Box.around(areas)
        with contextlib.ExitStack() as exits:
            exits.callback((shown := handle.composite_name_window_pixmap()).free)
            shown.get_geometry()  # raises if the window has gone; the copy would fail silently
            exits.callback((snapshot := handle.create_pixmap(around.width, around.height, geometry.depth)).free)
            exits.callback((gc := snapshot.create_gc(graphics_exposures=False)).free)
            border = geometry.border_width
            for area in areas:
                snapshot.copy_area(gc, shown, *area.moved(border, border), *area.relative_to(around).corner)
            return [_in_strips(snapshot, area.relative_to(around)) for area in areas]


def _fewer(areas: list[Box]) -> list[Box]:
    if len(areas) > _MAX_AREAS:
        return [Box.around(areas)]
    return merged(areas, lambda a, b: Box.around((a, b)).area <= a.area + b.area + _REQUEST_PIXELS)


def _in_strips(pixmap: Any, area: Box) -> Image:
    """Read in strips: python-xlib's time for a reply is quadratic in its size."""
    left, first, width, height = area
    rows, image = max(1, _STRIP_BYTES // (4 * width)), np.empty((height, width, 3), np.uint8)
    for top in range(0, height, rows):
        strip = pixmap.get_image(left, first + top, width, min(rows, height - top), X.ZPixmap, _ALL_PLANES).data
        image[top : top + rows] = without_alpha(np.frombuffer(strip, np.uint8).reshape(-1, width, 4))
    return image
