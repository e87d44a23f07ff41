"""A process that outlives us, to release what we held down if we are killed.

Each line of its input is the whole list of calls to make once that input ends.
"""

import contextlib
import importlib
import json
import sys
from collections.abc import Callable, Iterator, Mapping

from mio_cua.desktop.common.helper_process import HelperProcess


class CleanupWatchdog:
    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self._process: HelperProcess | None = None
        self._calls: list[tuple[str, str, tuple[object, ...]]] = []

    @contextlib.contextmanager
    def if_we_die(self, function: Callable[..., object], *arguments: object) -> Iterator[None]:
        """Call a module-level function, with JSON arguments, if this process dies within the block."""
        self._calls.append(call := (function.__module__, function.__name__, arguments))
        self._send_calls()
        try:
            yield
        finally:
            self._calls.remove(call)
            self._send_calls()

    def _send_calls(self) -> None:
        if not self._process or self._process.poll() is not None:
            self._process = HelperProcess(__name__, self._env)
        self._process.send(self._calls)

    def close(self) -> None:
        if self._process:
            self._process.close()


if __name__ == "__main__":
    last = "[]"
    for line in sys.stdin:
        last = line if line.endswith("\n") else last
    for module, name, arguments in reversed(json.loads(last)):
        with contextlib.suppress(Exception):  # the others must still be released
            getattr(importlib.import_module(module), name)(*arguments)
