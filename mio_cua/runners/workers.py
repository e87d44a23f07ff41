"""A process that does one job after another, so that the models stay loaded and a crash costs one job."""

import contextlib
import math
import multiprocessing
import threading
from collections.abc import Callable
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, Protocol

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import MioError, UsageError
from mio_cua.core.messages import tr
from mio_cua.guard.stop import signals_stop

_ENDING_S = 10.0
WorkerMessage = tuple[str, Any]
Work = Callable[[CancelScope, Callable[[str], bool | None] | None], Any]  # it is given the stop, and who to ask


@dataclass(frozen=True)
class Failure:
    """In place of a job's own result."""

    why: str
    may_have_acted: bool = True


class Worker(Protocol):
    """It takes `job`, `answer` and `stop`, and gives `ready`, `question`, `stopped`, `done` and at last `gone`."""

    def send(self, message: WorkerMessage) -> None: ...
    def receive(self) -> WorkerMessage | None: ...
    def close(self) -> None: ...


class LocalWorker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), name="mio-cua worker")
        with theirs:
            self._process.start()

    def send(self, message: WorkerMessage) -> None:
        with contextlib.suppress(OSError):  # receive() tells of it
            self._pipe.send(message)

    def receive(self, timeout_s: float = 0) -> WorkerMessage | None:
        try:
            return self._pipe.recv() if self._pipe.poll(timeout_s) else None
        except (EOFError, OSError):
            self._process.join(_ENDING_S)
            return "gone", tr("Its worker ended with status {status}.", status=self._process.exitcode)

    def close(self) -> None:
        self._pipe.close()
        self._process.join(_ENDING_S)
        self._process.kill()
        self._process.join()
        self._process.close()


def _serve(pipe: Any) -> None:
    scope, jobs, answers = CancelScope(), SimpleQueue[tuple[Work, bool] | None](), list[bool]()

    def listen() -> None:
        try:
            with contextlib.suppress(EOFError, OSError):
                while True:
                    match pipe.recv():
                        case "job", job:
                            answers.clear()
                            jobs.put(job)
                        case "answer", answer:
                            answers.append(answer)
                        case "stop", by:
                            scope.stop(by)
        finally:
            scope.stop(tr("the end of its batch"))
            jobs.put(None)

    def confirm(question: str) -> bool:
        pipe.send(("question", question))
        return scope.until(lambda: answers, math.inf).pop()

    with signals_stop(scope), contextlib.suppress(BrokenPipeError, ConnectionResetError):
        threading.Thread(target=listen, daemon=True).start()
        pipe.send(("ready", None))
        for work, relays_questions in iter(jobs.get, None):
            try:
                value = work(scope, confirm if relays_questions else None)
            except MioError as error:  # wrong usage is found before the first action
                value = Failure(str(error), may_have_acted=not isinstance(error, UsageError))
            if scope.stopped_by:
                pipe.send(("stopped", scope.stopped_by))
            pipe.send(("done", value))
