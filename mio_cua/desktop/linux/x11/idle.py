"""Waiting until an application has handled its input."""

import contextlib
import itertools

import psutil
import Xlib.error
from Xlib import X

from mio_cua.core.cancellation import CancelScope
from mio_cua.desktop.common.gestures import patient_once
from mio_cua.desktop.common.processes import is_suspended
from mio_cua.desktop.linux.x11.connection import Connection, xid
from mio_cua.scene.graph import Window


class Idle:
    def __init__(self, x: Connection, scope: CancelScope) -> None:
        self._x, self._scope = x, scope
        self._pings = itertools.count(1)
        self.wait = patient_once(self._wait)

    def answers(self, window: Window, timeout_s: float) -> bool:
        """An application answers a ping only after the events that came before it."""
        x, handle = self._x, self._x.window(xid(window))
        ping, serial = x.atom("_NET_WM_PING"), next(self._pings)

        def answered() -> bool:
            replies = [list(e.data[1][:3]) for e in x.events() if e.type == X.ClientMessage and e.data[0] == 32]
            return [ping, serial, handle.id] in replies or not self._takes_pings(window)

        if not self._takes_pings(window):
            return not is_suspended(window.pid)
        x.root.change_attributes(event_mask=X.SubstructureNotifyMask | X.StructureNotifyMask)
        x.tell(handle, handle, "WM_PROTOCOLS", ping, serial, handle.id)
        try:
            with self._scope.undisturbed():  # a listing would drop the answer
                return self._scope.until(answered, timeout_s, 0.002)
        finally:
            x.root.change_attributes(event_mask=0)

    def _takes_pings(self, window: Window) -> bool:
        try:
            return self._x.atom("_NET_WM_PING") in self._x.numbers(self._x.window(xid(window)), "WM_PROTOCOLS")
        except Xlib.error.XError:
            return False

    def _wait(self, window: Window, timeout_s: float) -> bool:
        return self.answers(window, timeout_s) and self._falls_asleep(
            window.pid, min(timeout_s, 0.5) if self._takes_pings(window) else timeout_s
        )

    def _falls_asleep(self, pid: int, timeout_s: float) -> bool:
        """Whether the process sleeps at three looks running. One that animates never does, and that is no fault."""
        states: tuple[str, ...] = ()

        def asleep() -> bool:
            nonlocal states
            states = (*states[-2:], psutil.Process(pid).status())
            return len(states) == 3 and not {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP} & set(states)

        with contextlib.suppress(psutil.Error):
            self._scope.until(asleep, min(timeout_s, 1), 0.004)
        return psutil.STATUS_STOPPED not in states
