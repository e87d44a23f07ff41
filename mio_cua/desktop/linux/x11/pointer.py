"""Sends real pointer input through XTEST."""

import contextlib
import os

from Xlib import X

from mio_cua.core.cancellation import CancelScope
from mio_cua.desktop.common.gestures import CATCH_UP_S, Button, Direction
from mio_cua.desktop.common.real_pointer import RealPointer
from mio_cua.desktop.common.watchdog import CleanupWatchdog
from mio_cua.desktop.linux.x11.connection import Connection
from mio_cua.desktop.linux.x11.windows import Windows
from mio_cua.scene.geometry import Point
from mio_cua.scene.graph import Window

BUTTONS = {"left": 1, "middle": 2, "right": 3}
WHEEL = {"up": 4, "down": 5, "left": 6, "right": 7}


class XTestPointer(RealPointer):
    def __init__(self, x: Connection, windows: Windows, scope: CancelScope, watchdog: CleanupWatchdog) -> None:
        super().__init__(scope, windows.idle.wait)
        self._x = x
        self._windows = windows
        self._watchdog = watchdog

    def position(self) -> Point:
        state = self._x.root.query_pointer()
        return state.root_x, state.root_y

    def warp(self, point: Point) -> None:
        self._x.display.xtest_fake_input(X.MotionNotify, x=point[0], y=point[1])
        self._x.display.sync()

    def reaches(self, point: Point, window: Window) -> bool:
        return self._windows.reaches(point, window)

    def _atomically(self) -> contextlib.AbstractContextManager[None]:
        return self._x.exclusive()

    def _await_move(self, window: Window) -> None:
        self._windows.idle.wait_for_frame(window, CATCH_UP_S)

    def send_button(self, button: Button, *downs: bool) -> None:
        _send(self._x, BUTTONS[button], *downs)

    def send_wheel(self, direction: Direction) -> None:
        _send(self._x, WHEEL[direction], True, False)

    def released_if_we_die(self, button: Button, at: Point) -> contextlib.AbstractContextManager[None]:
        return self._watchdog.if_we_die(release, BUTTONS[button], *at)


def _send(x: Connection, button: int, *downs: bool) -> None:
    # The server applies the user's button map, which a left-handed person swaps, to our input too.
    mapping = list(x.display.get_pointer_mapping())
    for down in downs:
        kind = X.ButtonPress if down else X.ButtonRelease
        x.display.xtest_fake_input(kind, mapping.index(button) + 1 if button in mapping else button)
    x.display.sync()


def release(button: int, left: int, top: int) -> None:
    x = Connection(os.environ)
    x.display.xtest_fake_input(X.MotionNotify, x=left, y=top)
    _send(x, button, False)
