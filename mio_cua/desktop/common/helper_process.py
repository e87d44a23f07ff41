"""Starting other processes."""

import contextlib
import select
import subprocess
import sys
from collections.abc import Mapping
from typing import Any

from mio_cua.core.errors import DesktopError

_SW_SHOWNOACTIVATE = 4
_ANSWER_S = 20  # the first answer waits for Python to start


def detached_popen_kwargs(behind: bool = False) -> dict[str, Any]:
    """Popen's arguments for a child that our Ctrl+C doesn't reach, and that opens no console."""
    if sys.platform == "win32":
        shown = subprocess.STARTUPINFO(dwFlags=subprocess.STARTF_USESHOWWINDOW, wShowWindow=_SW_SHOWNOACTIVATE)
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        return {"creationflags": flags, "startupinfo": shown if behind else None}
    return {"start_new_session": True}


def start_helper(module: str, env: Mapping[str, str]) -> subprocess.Popen[bytes]:
    """One of our modules as a process, with pipes to and from it. Each ends when its input does."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=env,
        **detached_popen_kwargs(),
    )


def answer_of(helper: subprocess.Popen[bytes]) -> bytes:
    """Its next line, on POSIX. No Waiter, since helpers are also asked in the clearing up after a stop."""
    assert helper.stdout
    if not select.select([helper.stdout], [], [], _ANSWER_S)[0]:
        helper.terminate()  # a late answer must not be taken for the next one
        finish(helper)
        raise DesktopError("A helper process didn't answer, and was ended.")
    return helper.stdout.readline()


def finish(helper: subprocess.Popen[bytes]) -> None:
    """Ends its input, and kills it if that doesn't end it."""
    if helper.returncode is None:
        with contextlib.suppress(subprocess.TimeoutExpired, OSError):
            helper.communicate(timeout=_ANSWER_S)
        helper.kill()
        helper.wait()
