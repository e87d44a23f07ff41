"""Deals jobs out to workers, and passes the person's stop and answers on to them."""

import contextlib
import math
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from mio_cua.config.settings import Settings
from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import DesktopError, Stopped
from mio_cua.core.messages import tr
from mio_cua.desktop.backends import has_display, has_virtual_desktops, open_desktop
from mio_cua.desktop.options import DesktopOptions
from mio_cua.guard.kill_switch import KillSwitch
from mio_cua.guard.stop import signals_stop, stop_key
from mio_cua.runners.workers import Failure, LocalWorker, Work, Worker

_POLL_S, _GRACE_S, _STOPPING_S = 0.01, 60.0, 15.0
_MOST_FALSE_STARTS = 3


@dataclass(frozen=True, eq=False)
class Job:
    name: str
    work: Work
    limit_s: float


@dataclass(eq=False)
class _Slot:
    worker: Worker
    is_ready: bool = False
    job: Job | None = None
    deadline: float = math.inf


def desktop_for_tasks(on_current: bool) -> str:
    return "virtual" if has_virtual_desktops() and not on_current else "current"


def are_isolated(on_current: bool) -> bool:
    """Whether each task's desktop has a pointer and a keyboard of its own."""
    return sys.platform == "linux" and not on_current


class WorkerPool:
    def __init__(
        self,
        size: int,
        settings: Settings,
        ask: Callable[[str, CancelScope], bool] | None = None,
        new_worker: Callable[[], Worker] = LocalWorker,
    ) -> None:
        """With no `ask`, each worker asks for itself."""
        self._size, self._settings, self._ask, self._new_worker = size, settings, ask, new_worker
        self.scope, self._false_starts = CancelScope(), 0
        self._seats: list[_Slot] = []

    def do(self, jobs: deque[Job], starting: Callable[[Job], None] = lambda job: None) -> Iterator[tuple[Job, Any]]:
        """Each job with its result or a Failure, as it ends. Jobs may be added meanwhile; a stop leaves the rest."""
        with self._heeding_stops():
            try:
                told_stop = False
                while (busy := sum(bool(seat.job) for seat in self._seats)) or (jobs and not self.scope.stopped_by):
                    if not self.scope.stopped_by:
                        self._deal(jobs, busy, starting)
                    elif not told_stop:
                        told_stop = True
                        self._pass_stop_on()
                    for seat in list(self._seats):
                        yield from self._hear(seat)
                    time.sleep(_POLL_S)
            finally:
                while self._seats:
                    self._seats.pop().worker.close()

    @contextlib.contextmanager
    def _heeding_stops(self) -> Iterator[None]:
        """The workers hear them too, but not between two tasks, nor on another machine."""
        with (
            signals_stop(self.scope),
            contextlib.closing(KillSwitch(self.scope, False)),
            contextlib.ExitStack() as exits,
        ):
            key = stop_key(self._settings)
            with contextlib.suppress(DesktopError):
                if has_display():
                    desktop = exits.enter_context(
                        contextlib.closing(open_desktop(DesktopOptions(tabs=False), self.scope))
                    )
                    desktop.watch_key(key, lambda: self.scope.stop(str(key).upper()))
            yield

    def _deal(self, jobs: deque[Job], busy: int, starting: Callable[[Job], None]) -> None:
        while len(self._seats) < min(self._size, busy + len(jobs)):
            self._seats.append(_Slot(self._new_worker()))
        for seat in self._seats:
            if jobs and seat.is_ready and not seat.job:
                starting(job := jobs.popleft())
                seat.job, seat.deadline = job, time.monotonic() + job.limit_s + _GRACE_S
                seat.worker.send(("job", (job.work, bool(self._ask))))

    def _pass_stop_on(self) -> None:
        for seat in self._seats:
            seat.worker.send(("stop", self.scope.stopped_by))
            seat.deadline = min(seat.deadline, time.monotonic() + _STOPPING_S)

    def _hear(self, seat: _Slot) -> Iterator[tuple[Job, Any]]:
        job, is_late = seat.job, seat.job and time.monotonic() > seat.deadline
        match seat.worker.receive() or (is_late and ("gone", tr("Its worker stopped answering."))):
            case "ready", _:
                seat.is_ready, self._false_starts = True, 0
            case "question", question if job and self._ask:
                with contextlib.suppress(Stopped):
                    seat.worker.send(("answer", self._ask(f"{job.name}: {question}", self.scope)))
            case "stopped", by:
                self.scope.stop(by)
            case "done", value if job:
                seat.job = None
                yield job, value
            case "gone", why:
                self._seats.remove(seat)
                seat.worker.close()
                self._false_starts += not seat.is_ready
                if job:
                    yield job, Failure(why)
                elif self._false_starts >= _MOST_FALSE_STARTS * self._size:
                    raise DesktopError("No worker could be started: {why}", why=why)
