"""Starting other processes."""

import subprocess
import sys
from collections.abc import Mapping
from typing import Any

_SW_SHOWNOACTIVATE = 4


def apart(behind: bool = False) -> dict[str, Any]:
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
        **apart(),
    )
