"""The stop switch that `mio-cua stop` and `mio-cua unlock` throw, for all of a user's agents.

Each is a file whose time is the last throw. An agent heeds only the throws since it began, so it starts clean;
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
        """`unlocks` is for what outlasts a stop, as a session or a server does."""
        self._scope, self._unlocks, self._folder = scope, unlocks, own_folder()
        self._closed = threading.Event()
        self._thread = threading.Thread(
            target=self._watch, args=(_time_of(self._folder, "stop"),), name="mio-cua stop switch", daemon=True
        )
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
