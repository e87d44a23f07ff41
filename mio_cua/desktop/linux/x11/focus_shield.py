"""A process that keeps the person's keys from a window that steals the focus.

A window manager focuses each new dialog, and taking the focus back afterwards would lose the keys typed meanwhile.
So a suspect window gets a passive grab as it is created: a key bound for it is held by the server until the focus
is back, and is then replayed. This must answer within a millisecond or two, which a thread of a busy agent can't.

Each line of input is [pids, windows, launching], and is answered with the windows caught since the last one.
"""

import contextlib
import itertools
import json
import os
import select
import sys
import time
from typing import Any

import psutil
import Xlib.error
from Xlib import X, Xatom
from Xlib.ext import ge, xinput

from mio_cua.core.errors import DesktopError
from mio_cua.desktop.linux.x11.connection import FROM_PAGER, Connection

_SWITCH_S = 0.6  # a change of focus this soon after a click elsewhere, Alt or Super is the person's own
_MARK = "_MIO_CUA_SHIELD"  # on a window that a shield has taken the focus from: that shield's process id
_EVENT_BATCH = 50
_SWITCHING_KEYS = X.Mod1Mask | X.Mod4Mask


class Shield:
    def __init__(self, x: Connection) -> None:
        self._x = x
        self._pids: list[int] = []
        self._launching = False
        self._grabbed: set[int] = set()
        self._home: tuple[int, ...] = ()  # where the person types, and its ancestors
        self._switched_at = 0.0
        self._caught: set[int] = set()
        x.root.change_attributes(event_mask=X.SubstructureNotifyMask | X.PropertyChangeMask)
        x.hear_raw(xinput.RawButtonPressMask | xinput.RawKeyPressMask)

    def arm(self, pids: list[int], windows: list[int], launching: bool) -> list[int]:
        with contextlib.suppress(Xlib.error.XError):
            self._check_focus()
        self._pids, self._launching = pids, launching
        if not (pids or launching):
            self._release(self._grabbed)
        for window in set(windows) - set(self._home):
            self._grab(window)
        self._x.display.sync()
        caught, self._caught = self._caught, set()
        return sorted(caught)

    def handle(self, event: Any) -> None:
        if event.type == X.CreateNotify and not event.override and (self._pids or self._launching):
            self._grab(event.window.id)
        elif event.type == ge.GenericEventCode:
            pointer = self._x.root.query_pointer()
            away = event.evtype == xinput.RawButtonPress and (not pointer.child or pointer.child.id not in self._home)
            if away or pointer.mask & _SWITCHING_KEYS:
                self._switched_at = time.monotonic()
        elif event.type == X.KeyPress:
            with self._x.exclusive():
                self._check_focus()
                self._x.display.allow_events(X.ReplayKeyboard, X.CurrentTime)
        elif event.type in (X.FocusIn, X.PropertyNotify):
            self._check_focus()

    def _grab(self, id_: int) -> None:
        self._grabbed.add(id_)
        window = self._x.window(id_)
        window.grab_key(X.AnyKey, X.AnyModifier, False, X.GrabModeAsync, X.GrabModeSync)
        window.change_attributes(event_mask=X.FocusChangeMask)
        self._x.display.flush()

    def _release(self, ids: set[int]) -> None:
        for id_ in ids:
            self._x.window(id_).ungrab_key(X.AnyKey, X.AnyModifier)
        self._grabbed -= ids

    def _check_focus(self) -> None:
        chain = self._x.focus_chain()
        if not chain or chain == self._home:
            return
        if not self._is_theft(chain):
            self._home, client = chain, self._x.window(self._client(chain))
            if client.id and self._x.numbers(client, _MARK) == [os.getpid()]:
                client.delete_property(self._x.atom(_MARK))
            self._release(self._grabbed & set(chain))
            return
        self._caught.update(chain)
        x = self._x
        x.window(self._client(chain)).change_property(x.atom(_MARK), Xatom.CARDINAL, 32, [os.getpid()])
        x.window(self._home[0]).set_input_focus(X.RevertToParent, X.CurrentTime)
        x.tell(x.root, x.window(self._client(self._home)), "_NET_ACTIVE_WINDOW", FROM_PAGER)
        x.display.flush()

    def _is_theft(self, chain: tuple[int, ...]) -> bool:
        x = self._x
        if not self._home or chain[-1] == self._home[-1] or time.monotonic() - self._switched_at < _SWITCH_S:
            return False
        with contextlib.suppress(Xlib.error.XError):
            home = x.window(self._client(self._home))
            if home.id and self._is_kept_from_focus(home):
                return False
            if home.id and home.get_attributes().map_state == X.IsViewable and x.pid_of(home) not in self._pids:
                return self._launching or x.pid_of(x.window(chain[0])) in self._pids
        return False

    def _is_kept_from_focus(self, window: Any) -> bool:
        """Return whether another run's shield takes the focus from this window. Giving it back would never end."""
        return any(pid != os.getpid() and psutil.pid_exists(pid) for pid in self._x.numbers(window, _MARK))

    def _client(self, chain: tuple[int, ...]) -> int:
        """Return the application's top-level window, within the window manager's frame, or 0."""
        return next((id_ for id_ in chain if self._x.numbers(self._x.window(id_), "WM_STATE")), 0)


def main() -> None:
    x = Connection(os.environ)
    shield = Shield(x)
    while True:  # until the input ends
        for event in itertools.islice(x.events(), _EVENT_BATCH):
            with contextlib.suppress(Xlib.error.XError):
                shield.handle(event)
        if sys.stdin in select.select([x.display, sys.stdin], [], [], 0 if x.display.pending_events() else None)[0]:
            if not (line := sys.stdin.readline()):
                return
            print(json.dumps(shield.arm(*json.loads(line))), flush=True)


if __name__ == "__main__":
    with contextlib.suppress(DesktopError):
        main()
