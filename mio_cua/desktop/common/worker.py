"""A helper process that can be killed and started again, for accessibility calls that may never return.

Requests and answers are lines of JSON on its standard input and output.
"""

import contextlib
import functools
import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import IO, Any

from mio_cua.core.cancellation import CancelScope
from mio_cua.desktop.common.helper_process import start_helper

_START_S = 30


class WorkerFailed(Exception):
    """The call raised an error in the worker, which lives on."""


class WorkerLost(Exception):
    """The call timed out or the worker died, so its outcome is unknown."""


class WorkerProcess:
    def __init__(self, module: str, env: Mapping[str, str], scope: CancelScope) -> None:
        self._module, self._env, self._scope = module, env, scope
        self._process: subprocess.Popen[bytes] | None = None
        self._start_failure = ""

    def call(self, method: str, timeout_s: float, **arguments: Any) -> Any:
        if not self._process and not self._start_failure:
            self._start()
        if self._start_failure:
            raise WorkerFailed(self._start_failure)
        return self._exchange(json.dumps([method, arguments]).encode() + b"\n", timeout_s)

    def _start(self) -> None:
        self._process = start_helper(self._module, self._env)
        try:
            self._exchange(b"", _START_S)
        except (WorkerFailed, WorkerLost) as error:
            self.close()
            self._start_failure = str(error) or "no answer"

    def _exchange(self, request: bytes, timeout_s: float) -> Any:
        assert self._process and self._process.stdin and self._process.stdout
        line: Future[bytes] = Future()
        line.set_running_or_notify_cancel()
        threading.Thread(
            target=_ask, args=(self._process.stdin, self._process.stdout, request, line), daemon=True
        ).start()
        try:
            answer = json.loads(self._scope.result(line, timeout_s))
        except BaseException as error:
            self.close()  # its late answer must not be taken for the next call's
            if isinstance(error, TimeoutError | ValueError):
                raise WorkerLost from None
            raise
        if "error" in answer:
            raise WorkerFailed(answer["error"])
        return answer["result"]

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.wait()
            with contextlib.suppress(OSError):
                assert process.stdin
                process.stdin.close()  # the interpreter behind a Windows venv's launcher ends on this


def _ask(requests: IO[bytes], answers: IO[bytes], request: bytes, line: Future[bytes]) -> None:
    try:
        requests.write(request)
        requests.flush()
        line.set_result(answers.readline())
    except (OSError, ValueError):
        line.set_result(b"")


def serve(make_handler: Callable[[], object]) -> None:
    """The worker's side: each request calls a method of the handler."""
    answers, sys.stdout = sys.stdout, sys.stderr  # libraries print
    requests: queue.Queue[bytes] = queue.Queue()

    def listen() -> None:
        for request in sys.stdin.buffer:
            requests.put(request)
        os._exit(0)  # also from the middle of a call that hangs

    def answer(work: Callable[[], Any]) -> None:
        try:
            reply = json.dumps({"result": work()})
        except Exception as error:
            reply = json.dumps({"error": f"{type(error).__name__}: {error}"})
        print(reply, file=answers, flush=True)

    handlers: list[object] = []
    answer(lambda: handlers.append(make_handler()))
    # Only now: on Windows a pending read of the pipe blocks the loading of libraries.
    threading.Thread(target=listen, daemon=True).start()
    while handlers:
        method, arguments = json.loads(requests.get())
        answer(functools.partial(getattr(handlers[0], method), **arguments))
