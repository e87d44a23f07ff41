"""Shares the real pointer and keyboard with the person, and with other agents."""

import contextlib
import math
import os
import time
from collections.abc import Iterator

from filelock import FileLock, Timeout

from mio_cua.config.timeouts import TIMEOUTS
from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError
from mio_cua.core.folders import own_folder
from mio_cua.desktop.common.claims import Claims
from mio_cua.desktop.protocols import Desktop
from mio_cua.scene.geometry import Point

_PAUSE_S = 1.0
_ECHO_S = 0.06  # the system's idle clock counts our input too, a little late


class InputLease:
    def __init__(self, desktop: Desktop, scope: CancelScope) -> None:
        self._desktop = desktop
        self._scope = scope
        self.barred = ""  # why real input can't be used at all
        self._home: Point | None = None  # where the person left the pointer
        self.holding = False  # a key or button of ours is down, which the system counts as input
        self.is_acting = False
        self._person_input_at = -math.inf
        # A new desktop's idle clock starts now.
        self._own_input_at = -math.inf if desktop.shared_as else time.monotonic()
        self._lock: FileLock | None = None
        self.claims = Claims(desktop.shared_as, scope)

    def take(self) -> bool:
        """Wait until real input may start. Return whether the person had to be waited for."""
        if self.barred:
            raise ActionError("Real input doesn't start without a stop key. {why}", why=self.barred)
        if self._desktop.shared_as and not self._lock:
            self._lock = _locked(self._desktop.shared_as)
        return self.await_pause()

    def await_pause(self) -> bool:
        busy, seconds = self.person_acted_within(_PAUSE_S), TIMEOUTS.person_pause
        if not self._scope.until(lambda: not self.person_acted_within(_PAUSE_S), seconds, 0.05):
            raise ActionError("The person has used the mouse or keyboard for {seconds:g} s on end.", seconds=seconds)
        return busy

    def person_acted_within(self, seconds: float) -> bool:
        now = time.monotonic()
        if not self.holding and (last_at := now - self._desktop.idle_s()) > self._own_input_at + _ECHO_S:
            self._person_input_at = max(self._person_input_at, last_at)
        return now - self._person_input_at < seconds

    def note_interruption(self) -> None:
        self._person_input_at = time.monotonic()
        self._home = None

    @contextlib.contextmanager
    def acting(self) -> Iterator[None]:
        """Wrap real input, which yields if the person moves the mouse."""
        pointer = self._desktop.pointer
        if not self._home or pointer.position() != pointer.left_at:
            self._home = pointer.position()
        self.is_acting = True
        try:
            with pointer.yielding():
                yield
        finally:
            self.is_acting = False
            self.note_own_input()

    def note_own_input(self) -> None:
        self._own_input_at = time.monotonic()

    def restore_pointer(self) -> Point | None:
        """Move the pointer back, unless the person has moved it since. Return the point that it left."""
        pointer, home, self._home = self._desktop.pointer, self._home, None
        if not home or (at := pointer.position()) == home or at != pointer.left_at:
            return None
        self.person_acted_within(0)
        pointer.move(home)
        self.note_own_input()
        return at

    def give_up(self) -> None:
        """Let another agent have our windows, and the real input until take() is called again."""
        self.claims.release()
        if lock := self._lock:
            self._lock = None
            lock.release()


def _locked(name: str) -> FileLock:
    """Lock the desktop's real input. The system releases the lock when its process ends, even by a crash."""
    holder = own_folder() / "input" / f"{name}.holder"
    lock = FileLock(holder.with_suffix(".lock"), blocking=False, thread_local=False)
    try:
        lock.acquire()
        holder.write_text(f"{os.getpid()} {time.strftime('%H:%M:%S')}")
    except Timeout:
        pid, _, since = (holder.read_text() if holder.exists() else "").partition(" ")
        raise ActionError(
            "Another mio-cua (process {pid}, since {since}) holds this desktop's real input.",
            "Let it end, or use --input background or --desktop virtual.",
            pid=pid,
            since=since,
        ) from None
    except OSError as error:
        raise ActionError("Can't write {path}: {why}.", path=holder, why=error.strerror) from None
    return lock
