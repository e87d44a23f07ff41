"""Listens for the stop key."""

import contextlib
import select
import struct
import threading
from collections import deque
from collections.abc import Callable, Mapping

from Xlib import X
from Xlib.ext import ge, xinput

from mio_cua.core.errors import DesktopError
from mio_cua.core.keys import Chord
from mio_cua.desktop.linux.x11.connection import Connection
from mio_cua.desktop.linux.x11.layout import keysym_of
from mio_cua.desktop.protocols import stop_key_error

_POLL_S, _JOIN_S = 0.05, 1.0
_MASKS = {"ctrl": X.ControlMask, "cmd": X.ControlMask, "alt": X.Mod1Mask, "shift": X.ShiftMask, "win": X.Mod4Mask}


class KeyWatch:
    def __init__(self, env: Mapping[str, str], chord: Chord, pressed: Callable[[], None]) -> None:
        self._x = x = Connection(env)
        self._pressed = pressed
        self._keycodes = {keycode for keycode, _ in x.display.keysym_to_keycodes(keysym_of(chord.key))}
        self._held = sum({_MASKS[name] for name in chord.modifiers})
        self._ours: deque[int] = deque()
        self._closing = False
        if not self._keycodes or not x.display.has_extension(xinput.extname):
            x.close()
            raise stop_key_error(chord)
        x.hear_raw(xinput.RawKeyPressMask)
        self._thread = threading.Thread(target=self._listen, name="mio-cua stop key", daemon=True)
        self._thread.start()

    def expect_own(self, keycode: int) -> None:
        """Count a key as ours: a remote-desktop user's keys come through XTEST too."""
        if keycode in self._keycodes:
            self._ours.append(keycode)

    def _listen(self) -> None:
        with contextlib.suppress(DesktopError, OSError):
            while not self._closing:
                for event in self._x.events():
                    if event.type == ge.GenericEventCode and event.evtype == xinput.RawKeyPress:
                        self._on_key(struct.unpack_from("=HII", event.data)[2])
                select.select([self._x.display], [], [], _POLL_S)

    def _on_key(self, keycode: int) -> None:
        if keycode not in self._keycodes:
            return
        if self._ours:
            self._ours.popleft()
        elif not self._held or self._x.root.query_pointer().mask & self._held == self._held:
            self._pressed()

    def close(self) -> None:
        self._closing = True
        self._thread.join(_JOIN_S)
        self._x.close()
