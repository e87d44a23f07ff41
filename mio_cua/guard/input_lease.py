"""Taking turns with the person, and with other agents, at the real pointer and keyboard."""

import contextlib
import math
import os
import time
from collections.abc import Iterator

from filelock import FileLock, Timeout

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError
from mio_cua.core.folders import own_folder
from mio_cua.desktop.common.claims import Claims
from mio_cua.desktop.protocols import Desktop
from mio_cua.scene.geometry import Point

PAUSE_S = 1.0
LONGEST_WAIT_S = 30.0
_ECHO_S = 0.06  # the system's idle clock counts our input too, a little late


class InputLease:
    def __init__(self, desktop: Desktop, scope: CancelScope) -> None:
        self._desktop, self._scope = desktop, scope
        self.barred = ""  # why real input can't be used at all
        self.taken_from: Point | None = None  # where the person left the pointer
        self.holding = False  # a key or button of ours is down, which the system counts as input
        self.is_acting = False
        self._persons_at = -math.inf
        self._ours_at = -math.inf if desktop.shared_as else time.monotonic()  # a new desktop's idle clock starts now
        self._lock: FileLock | None = None
        self.claims = Claims(desktop.shared_as, scope)

    def take(self) -> bool:
        """Returns when real input may start, and whether the person had to be waited for."""
        if self.barred:
            raise ActionError("Real input doesn't start without a stop key. {why}", why=self.barred)
        if self._desktop.shared_as and not self._lock:
            self._lock = _locked(self._desktop.shared_as)
        return self.await_pause()

    def await_pause(self) -> bool:
        busy = self.person_acted_within(PAUSE_S)
        if not self._scope.until(lambda: not self.person_acted_within(PAUSE_S), LONGEST_WAIT_S, 0.05):
            raise ActionError(
                "The person has used the mouse or keyboard for {seconds:g} s on end.", seconds=LONGEST_WAIT_S
            )
        return busy

    def person_acted_within(self, seconds: float) -> bool:
        now = time.monotonic()
        if not self.holding and (last_at := now - self._desktop.idle_s()) > self._ours_at + _ECHO_S:
            self._persons_at = max(self._persons_at, last_at)
        return now - self._persons_at < seconds

    def note_interruption(self) -> None:
        self._persons_at, self.taken_from = time.monotonic(), None

    @contextlib.contextmanager
    def acting(self) -> Iterator[None]:
        """Around real input."""
        pointer = self._desktop.pointer
        if not self.taken_from or pointer.position() != pointer.left_at:
            self.taken_from = pointer.position()
        self.is_acting = True
        try:
            with pointer.yielding():
                yield
        finally:
            self.is_acting = False
            self.note_own_input()

    def note_own_input(self) -> None:
        self._ours_at = time.monotonic()

    def restore_pointer(self) -> Point | None:
        """Returns the pointer, unless the person has it already; gives the point that it left."""
        pointer, home, self.taken_from = self._desktop.pointer, self.taken_from, None
        if not home or (at := pointer.position()) == home or at != pointer.left_at:
            return None
        self.person_acted_within(0)
        pointer.move(home)
        self.note_own_input()
        return at

    def give_up(self) -> None:
        """Lets another agent have the real input, until take() is called again, and our windows."""
        self.claims.release()
        if lock := self._lock:
            self._lock = None
            lock.release()


def _locked(name: str) -> FileLock:
    """The system releases the lock when its holder ends, however that is."""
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
