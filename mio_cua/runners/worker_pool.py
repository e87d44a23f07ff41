"""A worker pool: assigns jobs to workers, and relays stops, questions and log records."""

import contextlib
import logging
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
from mio_cua.guard.stop import stop_key, stop_on_signals
from mio_cua.runners.workers import Failure, LocalWorker, Work, Worker

_POLL_S, _GRACE_S, _STOP_TIMEOUT_S = 0.01, 60.0, 15.0
_MAX_FAILED_STARTS = 3


@dataclass(frozen=True, eq=False)
class Job:
    name: str
    work: Work
    timeout_s: float


@dataclass(eq=False)
class _Slot:
    worker: Worker
    is_ready: bool = False
    job: Job | None = None
    deadline: float = math.inf


def desktop_for_tasks(on_current: bool) -> str:
    return "virtual" if has_virtual_desktops() and not on_current else "current"


def are_isolated(on_current: bool) -> bool:
    """Return whether each task's desktop has a pointer and a keyboard of its own."""
    return sys.platform == "linux" and not on_current


@dataclass
class WorkerPool:
    size: int
    settings: Settings
    ask: Callable[[str, CancelScope], bool] | None = None  # without it, each worker asks for itself
    new_worker: Callable[[], Worker] = LocalWorker

    def __post_init__(self) -> None:
        self.scope = CancelScope()
        self._failed_starts = 0
        self._slots: list[_Slot] = []

    def run(self, jobs: deque[Job], on_start: Callable[[Job], None] = lambda job: None) -> Iterator[tuple[Job, Any]]:
        """Yield each job as it ends, with its result or a Failure. Jobs may be added; a stop leaves the rest."""
        with self._watching_for_stops():
            try:
                stop_sent = False
                while (busy := sum(bool(slot.job) for slot in self._slots)) or (jobs and not self.scope.stopped_by):
                    if not self.scope.stopped_by:
                        self._assign(jobs, busy, on_start)
                    elif not stop_sent:
                        stop_sent = True
                        self._send_stop()
                    for slot in list(self._slots):
                        yield from self._receive(slot)
                    time.sleep(_POLL_S)
            finally:
                while self._slots:
                    self._slots.pop().worker.close()

    @contextlib.contextmanager
    def _watching_for_stops(self) -> Iterator[None]:
        """Watch for stops. The workers do too, but not between two tasks, nor on another machine."""
        with stop_on_signals(self.scope), contextlib.ExitStack() as exits:
            exits.callback(KillSwitch(self.scope, False).close)
            key = stop_key(self.settings)
            with contextlib.suppress(DesktopError):
                if has_display():
                    desktop = open_desktop(DesktopOptions(tabs=False), self.scope)
                    exits.callback(desktop.close)
                    desktop.watch_key(key, lambda: self.scope.stop(str(key).upper()))
            yield

    def _assign(self, jobs: deque[Job], busy: int, on_start: Callable[[Job], None]) -> None:
        while len(self._slots) < min(self.size, busy + len(jobs)):
            self._slots.append(_Slot(self.new_worker()))
        for slot in self._slots:
            if jobs and slot.is_ready and not slot.job:
                on_start(job := jobs.popleft())
                slot.job, slot.deadline = job, time.monotonic() + job.timeout_s + _GRACE_S
                slot.worker.send(("job", job.work, bool(self.ask), logging.getLogger("mio_cua").getEffectiveLevel()))

    def _send_stop(self) -> None:
        for slot in self._slots:
            slot.worker.send(("stop", self.scope.stopped_by))
            slot.deadline = min(slot.deadline, time.monotonic() + _STOP_TIMEOUT_S)

    def _receive(self, slot: _Slot) -> Iterator[tuple[Job, Any]]:
        job, is_late = slot.job, time.monotonic() > slot.deadline
        if not (message := slot.worker.receive()) and job and is_late:
            message = "gone", tr("Its worker stopped answering.")
        match message:
            case ("ready",):
                slot.is_ready = True
                self._failed_starts = 0
            case "log", name, level, text:
                logging.getLogger(name).log(level, "[%s] %s", job.name if job else "-", text)
            case "question", question if job and self.ask:
                with contextlib.suppress(Stopped):
                    slot.worker.send(("answer", self.ask(f"{job.name}: {question}", self.scope)))
            case "stopped", by:
                self.scope.stop(by)
            case "done", value if job:
                slot.job = None
                yield job, value
            case "gone", why:
                self._slots.remove(slot)
                slot.worker.close()
                self._failed_starts += not slot.is_ready
                if job:
                    yield job, Failure(why)
                elif self._failed_starts >= _MAX_FAILED_STARTS * self.size:
                    raise DesktopError("No worker could be started: {why}", why=why)
