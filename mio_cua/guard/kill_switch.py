"""The stop switch that `mio-cua stop` and `mio-cua unlock` set, for all of a user's agents.

Each state is a file, whose time says when it was last set. An agent obeys only the stops since it started;
but calls from the shell are one session in many processes, so for them a stop stands until it is lifted.
"""

import contextlib
import threading
import time
from pathlib import Path
from typing import Literal

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.folders import own_folder
from mio_cua.core.writing import write_errors_reported

SwitchState = Literal["stop", "stop-calls", "unlock"]
_POLL_S = 0.02


def set_switch(which: SwitchState) -> None:
    file = own_folder() / which
    with write_errors_reported(file):
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        file.write_text(time.ctime())


def calls_are_stopped() -> bool:
    folder = own_folder()
    return max(_time_of(folder, "stop"), _time_of(folder, "stop-calls")) > _time_of(folder, "unlock")


def _time_of(folder: Path, which: SwitchState) -> int:
    with contextlib.suppress(OSError):
        return (folder / which).stat().st_mtime_ns
    return 0


class KillSwitch:
    def __init__(self, scope: CancelScope, unlocks: bool) -> None:
        """Watch the switch. With `unlocks`, as in a session or a server, `mio-cua unlock` lifts a stop."""
        self._scope = scope
        self._unlocks = unlocks
        self._folder = own_folder()
        self._closed = threading.Event()
        last_stop = _time_of(self._folder, "stop")
        self._thread = threading.Thread(target=self._watch, args=(last_stop,), name="mio-cua stop switch", daemon=True)
        self._thread.start()

    def _watch(self, last_stop: int) -> None:
        last_unlock = None
        while not self._closed.wait(_POLL_S):
            if (stop := _time_of(self._folder, "stop")) not in (0, last_stop):
                last_stop = stop
                self._scope.stop("mio-cua stop")
            unlock = _time_of(self._folder, "unlock") if self._unlocks and self._scope.stopped_by else None
            if unlock and last_unlock not in (None, unlock):
                self._scope.stopped_by = ""
            last_unlock = unlock

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
