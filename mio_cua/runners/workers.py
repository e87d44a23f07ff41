"""A process that does one job after another, so that the models stay loaded and a crash costs one job."""

import contextlib
import logging
import math
import multiprocessing
import threading
from collections.abc import Callable
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, Literal, Protocol

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import MioError, UsageError
from mio_cua.core.messages import tr
from mio_cua.guard.stop import stop_on_signals

_log = logging.getLogger("mio_cua")
_EXIT_TIMEOUT_S = 10.0
Work = Callable[[CancelScope, Callable[[str], bool | None] | None], Any]  # it is given the scope, and whom to ask


@dataclass(frozen=True)
class Failure:
    """Stands in for a job's own result."""

    why: str
    may_have_acted: bool = True


# A job comes with whether to relay its questions, and with the log level.
ToWorker = tuple[Literal["job"], Work, bool, int] | tuple[Literal["answer"], bool] | tuple[Literal["stop"], str]
FromWorker = (
    tuple[Literal["ready"]]
    | tuple[Literal["question", "stopped", "gone"], str]  # the question, who stopped it, or why it has gone
    | tuple[Literal["log"], str, int, str]  # the logger, the level and the text
    | tuple[Literal["done"], Any]
)


class Worker(Protocol):
    def send(self, message: ToWorker) -> None: ...
    def receive(self) -> FromWorker | None: ...
    def close(self) -> None: ...


class LocalWorker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), name="mio-cua worker")
        with theirs:
            self._process.start()

    def send(self, message: ToWorker) -> None:
        with contextlib.suppress(OSError):  # receive() reports it
            self._pipe.send(message)

    def receive(self, timeout_s: float = 0) -> FromWorker | None:
        try:
            return self._pipe.recv() if self._pipe.poll(timeout_s) else None
        except (EOFError, OSError):
            self._process.join(_EXIT_TIMEOUT_S)
            return "gone", tr("Its worker ended with status {status}.", status=self._process.exitcode)

    def close(self) -> None:
        self._pipe.close()
        self._process.join(_EXIT_TIMEOUT_S)
        self._process.kill()
        self._process.join()
        self._process.close()


def _serve(pipe: Any) -> None:
    sending = threading.RLock()  # any thread may log
    scope, jobs, answers = CancelScope(), SimpleQueue[tuple[Work, bool] | None](), list[bool]()

    def send(message: FromWorker) -> None:
        with sending:
            pipe.send(message)

    class LogRelay(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            with contextlib.suppress(OSError):
                send(("log", record.name, record.levelno, self.format(record)))

    def listen() -> None:
        try:
            with contextlib.suppress(EOFError, OSError):
                while True:
                    match pipe.recv():
                        case "job", work, relays_questions, level:
                            _log.setLevel(level)
                            answers.clear()
                            jobs.put((work, relays_questions))
                        case "answer", answer:
                            answers.append(answer)
                        case "stop", by:
                            scope.stop(by)
        finally:
            scope.stop(tr("the end of its batch"))
            jobs.put(None)

    def confirm(question: str) -> bool:
        send(("question", question))
        return scope.until(lambda: answers, math.inf).pop()

    _log.addHandler(LogRelay())
    with stop_on_signals(scope), contextlib.suppress(BrokenPipeError, ConnectionResetError):
        threading.Thread(target=listen, daemon=True).start()
        send(("ready",))
        for work, relays_questions in iter(jobs.get, None):
            try:
                value = work(scope, confirm if relays_questions else None)
            except MioError as error:  # wrong usage is found before the first action
                value = Failure(str(error), may_have_acted=not isinstance(error, UsageError))
            if scope.stopped_by:
                send(("stopped", scope.stopped_by))
            send(("done", value))
