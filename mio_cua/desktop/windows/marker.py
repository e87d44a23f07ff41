"""Draws the ring where the agent acts. It takes no input."""

import sys
import threading
from ctypes import byref
from ctypes.wintypes import MSG

from mio_cua.desktop.common.marker import COLOUR, ring_runs
from mio_cua.desktop.windows.api import gdi32, user32
from mio_cua.desktop.windows.handles import end_message_loop
from mio_cua.scene.geometry import Box

_START_TIMEOUT_S = 1.0
_WS_POPUP, _SW_SHOWNOACTIVATE, _WM_PAINT = 0x80000000, 4, 0xF
_OVERLAY = 0x8 | 0x20 | 0x80 | 0x80000 | 0x8000000  # topmost, transparent, tool window, layered, no activation
_LWA_ALPHA, _RGN_OR, _WDA_EXCLUDEFROMCAPTURE = 2, 2, 0x11
_EXCLUDES_FROM_BUILD = 19041


def _keep_from_captures(hwnd: int) -> bool:
    can_exclude = sys.platform == "win32" and sys.getwindowsversion().build >= _EXCLUDES_FROM_BUILD
    return can_exclude and bool(user32.SetWindowDisplayAffinity(hwnd, _WDA_EXCLUDEFROMCAPTURE))


class Marker:
    """Runs its own thread: a window that takes no messages blocks other programs' broadcasts."""

    def __init__(self, box: Box) -> None:
        ready = threading.Event()
        self._thread = threading.Thread(target=self._show, args=(box, ready), name="mio-cua marker", daemon=True)
        self._thread.start()
        ready.wait(_START_TIMEOUT_S)

    def _show(self, box: Box, ready: threading.Event) -> None:
        hwnd = user32.CreateWindowExW(_OVERLAY, "STATIC", "", _WS_POPUP, *box, None, None, None, None)
        ring = gdi32.CreateRectRgn(0, 0, 0, 0)
        for run in ring_runs(box.width):
            gdi32.CombineRgn(ring, ring, part := gdi32.CreateRectRgn(*run.corner, run.right, run.bottom), _RGN_OR)
            gdi32.DeleteObject(part)
        user32.SetWindowRgn(hwnd, ring, False)  # the window owns the region from here on
        user32.SetLayeredWindowAttributes(hwnd, 0, 230, _LWA_ALPHA)
        if _keep_from_captures(hwnd):  # otherwise even hiding it would leave a hole in the next capture
            user32.ShowWindow(hwnd, _SW_SHOWNOACTIVATE)
        ready.set()
        brush, message = gdi32.CreateSolidBrush(int.from_bytes(COLOUR.to_bytes(3), "little")), MSG()
        while user32.GetMessageW(byref(message), None, 0, 0) > 0:
            user32.DispatchMessageW(byref(message))
            if message.message == _WM_PAINT:
                gdi32.SelectObject(context := user32.GetDC(hwnd), brush)
                gdi32.Rectangle(context, -1, -1, box.width + 1, box.height + 1)
                user32.ReleaseDC(hwnd, context)
        user32.DestroyWindow(hwnd)
        gdi32.DeleteObject(brush)

    def close(self) -> None:
        end_message_loop(self._thread)
