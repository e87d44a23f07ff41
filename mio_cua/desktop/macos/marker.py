"""The ring that shows where the agent acts. It takes no input, and capture reads other windows only."""

import contextlib
from collections.abc import Iterator
from typing import Any

from mio_cua.desktop.common.marker import COLOUR, SIZE

_BORDERLESS, _BUFFERED, _SCREEN_SAVER_LEVEL = 0, 2, 1000


@contextlib.contextmanager
def marker(appkit: Any, x: float, y: float) -> Iterator[None]:
    """At a place in AppKit's points, which count up from the bottom."""
    appkit.NSApplication.sharedApplication()
    frame = (x - SIZE / 2, y - SIZE / 2), (SIZE, SIZE)
    ring = appkit.NSWindow.alloc().initWithContentRect_styleMask_backing_defer_(frame, _BORDERLESS, _BUFFERED, False)
    ring.setOpaque_(False)
    ring.setBackgroundColor_(appkit.NSColor.clearColor())
    ring.setIgnoresMouseEvents_(True)
    ring.setLevel_(_SCREEN_SAVER_LEVEL)
    ring.contentView().setWantsLayer_(True)
    layer, colour = ring.contentView().layer(), [part / 255 for part in COLOUR.to_bytes(3)]
    layer.setCornerRadius_(SIZE / 2)
    layer.setBorderWidth_(4)
    layer.setBorderColor_(appkit.NSColor.colorWithSRGBRed_green_blue_alpha_(*colour, 1).CGColor())
    ring.orderFrontRegardless()
    try:
        yield
    finally:
        ring.orderOut_(None)
