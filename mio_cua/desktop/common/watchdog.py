"""A process that outlives us, to release what we held down if we are killed.

Each line of its input is the whole list of calls to make once that input ends.
"""

import contextlib
import importlib
import json
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping

from mio_cua.desktop.common.helper_process import finish, start_helper


class CleanupWatchdog:
    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self._process: subprocess.Popen[bytes] | None = None
        self._calls: list[tuple[str, str, tuple[object, ...]]] = []

    @contextlib.contextmanager
    def if_we_die(self, function: Callable[..., None], *arguments: object) -> Iterator[None]:
        """`function` is a module's own, and its arguments are JSON."""
        self._calls.append(call := (function.__module__, function.__name__, arguments))
        self._tell()
        try:
            yield
        finally:
            self._calls.remove(call)
            self._tell()

    def _tell(self) -> None:
        if not self._process or self._process.poll() is not None:
            self._process = start_helper(__name__, self._env)
        assert self._process.stdin
        self._process.stdin.write(json.dumps(self._calls).encode() + b"\n")
        self._process.stdin.flush()

    def close(self) -> None:
        if process := self._process:
            self._process = None
            finish(process)


if __name__ == "__main__":
    last = "[]"
    for line in sys.stdin:
        last = line if line.endswith("\n") else last
    for module, name, arguments in reversed(json.loads(last)):
        with contextlib.suppress(Exception):  # the others must still be released
            getattr(importlib.import_module(module), name)(*arguments)
