"""Real key input through XTEST."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence

from Xlib import X

from mio_cua.desktop.warden import Warden
from mio_cua.desktop.x11.connection import Connection, xid
from mio_cua.desktop.x11.keyboard import XKeyboard, keysym_of
from mio_cua.desktop.x11.windows import Windows
from mio_cua.desktop.x11.xkb import Xkb
from mio_cua.scene.graph import Window
from mio_cua.settings.errors import ActionError
from mio_cua.settings.waiting import Waiter


class XTestKeyboard(XKeyboard):
    def __init__(
        self, x: Connection, windows: Windows, waiter: Waiter, warden: Warden, sending: Callable[[int], None]
    ) -> None:
        """`sending` is told each keycode just before it goes down."""
        super().__init__(x, windows, waiter, warden)
        self._sending = sending

    @contextlib.contextmanager
    def _ready(self, window: Window, plain: bool) -> Iterator[None]:
        """Caps Lock off and the first layout, then back as they were."""
        # Another application's open menu gets the keys, whoever has the focus.
        popups = {other.pid for other in self._windows.listing() if other.kind == "popup"}
        if popups and window.pid not in popups and self._x.keyboard_is_grabbed():
            raise ActionError("Another window has the keyboard focus.")
        modifiers, group = self._xkb.locks()
        if not (plain and (modifiers & X.LockMask or group)):
            yield
            return
        with self._warden.if_we_die(set_locks, modifiers, group):
            self._xkb.set_locks(modifiers & ~X.LockMask, 0)
            try:
                yield
            finally:
                self._xkb.set_locks(modifiers, group)
                self._x.display.sync()

    def _tap(self, window: Window, keycodes: Sequence[int]) -> None:
        """The presses and the releases leave in one write, so no end of ours can come between them."""
        self._waiter.check()
        with self._x.exclusive():
            self._press(window, keycodes)
            _release(self._x, keycodes)

    @contextlib.contextmanager
    def held(self, window: Window, key: str) -> Iterator[None]:
        native = self._strokes_in(self._xkb.keymap())
        if not (stroke := native.get(keysym_of(key))):
            raise ActionError("This keyboard layout can't press {keys}.", keys=key)
        keycodes = [*[native[keysym_of("shift")][0]] * stroke[1], stroke[0]]
        with self._warden.if_we_die(release, keycodes):
            with self._ready(window, False), self._x.exclusive():
                self._press(window, keycodes)
            try:
                yield
            finally:
                _release(self._x, keycodes)
                self._x.display.sync()

    def _press(self, window: Window, keycodes: Sequence[int]) -> None:
        if xid(window) not in self._x.focus_chain():
            raise ActionError("Another window has the keyboard focus.")
        for keycode in keycodes:
            self._sending(keycode)
            self._x.display.xtest_fake_input(X.KeyPress, keycode)


def _release(x: Connection, keycodes: Sequence[int]) -> None:
    for keycode in reversed(keycodes):
        x.display.xtest_fake_input(X.KeyRelease, keycode)


def release(keycodes: Sequence[int]) -> None:
    _release(x := Connection(os.environ), keycodes)
    x.display.sync()


def set_locks(modifiers: int, group: int) -> None:
    x = Connection(os.environ)
    Xkb(x).set_locks(modifiers, group)
    x.display.sync()
