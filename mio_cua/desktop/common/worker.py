"""A helper process that can be killed and started again, for accessibility calls that may never return."""

import functools
import json
import os
import queue
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from typing import Any

from mio_cua.core.cancellation import CancelScope
from mio_cua.desktop.common.helper_process import HelperProcess

_START_TIMEOUT_S = 30


class WorkerFailed(Exception):
    """The call raised an error in the worker, which keeps running."""


class WorkerLost(Exception):
    """The call timed out or the worker died, so its outcome is unknown."""


class WorkerProcess:
    def __init__(self, module: str, env: Mapping[str, str], scope: CancelScope) -> None:
        self._module, self._env, self._scope = module, env, scope
        self._process: HelperProcess | None = None
        self._start_failure = ""

    def call(self, method: str, timeout_s: float, **arguments: Any) -> Any:
        if self._start_failure:
            raise WorkerFailed(self._start_failure)
        if not (process := self._process):
            self._process = process = HelperProcess(self._module, self._env)
            try:
                self._request(process, None, _START_TIMEOUT_S)
            except (WorkerFailed, WorkerLost) as error:
                self.close()
                self._start_failure = str(error) or process.last_errors()
                raise WorkerFailed(self._start_failure) from None
        return self._request(process, [method, arguments], timeout_s)

    def _request(self, process: HelperProcess, message: object, timeout_s: float) -> Any:
        try:
            reply = process.request(message, self._scope, timeout_s)
        except BaseException as error:
            self.close()  # its late reply must not be taken for the next call's
            if isinstance(error, TimeoutError | BrokenPipeError):
                raise WorkerLost from None
            raise
        if "error" in reply:
            raise WorkerFailed(reply["error"])
        return reply["result"]

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.close()


def serve(make_handler: Callable[[], object]) -> None:
    """Run the worker: each request calls a method of the handler. One that it lacks returns False."""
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
            traceback.print_exc()
            reply = json.dumps({"error": f"{type(error).__name__}: {error}"})
        print(reply, file=answers, flush=True)

    handlers: list[object] = []
    answer(lambda: handlers.append(make_handler()))
    # Only now: on Windows a pending read of the pipe blocks the loading of libraries.
    threading.Thread(target=listen, daemon=True).start()
    while handlers:
        method, arguments = json.loads(requests.get())
        answer(functools.partial(getattr(handlers[0], method, lambda **_: False), **arguments))
