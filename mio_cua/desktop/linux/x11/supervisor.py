"""Parent of everything on a virtual desktop. When its standard input closes, it ends them all.

That happens however the agent ends, SIGKILL included. Each input line is a JSON request to start a
program, answered with a line that holds its process id or the error.
"""

import contextlib
import ctypes
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import psutil

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_GRACE_S = 2
assert sys.platform == "linux"
_libc = ctypes.CDLL(None)


def _start(request: dict[str, Any]) -> int:
    with open(request["output"] or os.devnull, "ab") as output:  # noqa: PTH123
        return subprocess.Popen(
            request["argv"],
            env=request["env"],
            cwd=request["cwd"],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=None if request["output"] else subprocess.DEVNULL,  # only services write to our log
            start_new_session=True,
            preexec_fn=lambda: _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGTERM),
        ).pid


def _reap(*_: object) -> None:
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _end_descendants() -> None:
    kill_at = time.monotonic() + _GRACE_S
    terminated: set[psutil.Process] = set()
    while (left := psutil.Process().children(recursive=True)) and time.monotonic() < kill_at + _GRACE_S:
        for process in left:
            with contextlib.suppress(psutil.Error):
                if time.monotonic() > kill_at:
                    process.kill()
                elif process not in terminated:
                    process.terminate()
                    process.resume()
        terminated.update(left)
        time.sleep(0.02)
        _reap()


def _document_locks(folder: str) -> list[Path]:
    """Return the lock files of the documents that are open on this desktop.

    LibreOffice leaves them when it is terminated. Each names its owner's profile, which lies in the desktop's folder.
    """
    locks = []
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            for document in (Path(file.path) for file in process.open_files()):
                lock = document.with_name(f".~lock.{document.name}#")
                with contextlib.suppress(OSError):
                    if f"{Path(folder).name}/".encode() in lock.read_bytes():
                        locks.append(lock)
    return locks


def main(folder: str) -> None:
    _libc.prctl(_PR_SET_CHILD_SUBREAPER, 1)  # so that daemons stay our descendants
    signal.signal(signal.SIGCHLD, _reap)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        for line in sys.stdin:
            try:
                answer: dict[str, Any] = {"pid": _start(json.loads(line))}
            except (OSError, ValueError) as error:
                answer = {"error": str(error)}
            print(json.dumps(answer), flush=True)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        locks = _document_locks(folder)
        _end_descendants()
        for lock in locks:
            with contextlib.suppress(OSError):
                lock.unlink()
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(sys.argv[1])
