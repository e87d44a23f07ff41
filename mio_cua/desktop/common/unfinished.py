"""What an application's process tells about work that its window doesn't show."""

import contextlib
import os
import sys
from pathlib import Path

import psutil

_PARTIAL_DOWNLOADS = (".crdownload", ".part")


def open_document(pid: int, title: str) -> float | None:
    """Return the modification time of the open file whose name begins the title, if there is one."""
    with contextlib.suppress(OSError):
        return max((path.stat().st_mtime for path in _open_files(pid) if title.startswith(path.name)), default=None)
    return None


def running_jobs(pid: int) -> list[str]:
    """Return the names of the downloads and shell commands that would be cut off if the process ended now."""
    downloads = [path.name for path in _open_files(pid) if path.suffix in _PARTIAL_DOWNLOADS]
    with contextlib.suppress(psutil.Error):
        return downloads + [child.name() for child in psutil.Process(pid).children(True) if _is_command(child)]
    return downloads


def _open_files(pid: int) -> list[Path]:
    with contextlib.suppress(psutil.Error):
        return [Path(file.path) for file in psutil.Process(pid).open_files()] if pid else []
    return []


def _is_command(process: psutil.Process) -> bool:
    """Return whether this is a shell's job. An editor or a prompt is none: it puts its terminal in raw mode."""
    if sys.platform == "linux":
        import termios

        with contextlib.suppress(OSError, termios.error):
            source = Path(f"/proc/{process.pid}/fd/0").readlink()
            if source.parent == Path("/dev/pts") and os.getpgid(process.pid) != os.getsid(process.pid):
                with open(source, "rb", 0, opener=lambda name, flags: os.open(name, flags | os.O_NOCTTY)) as terminal:
                    return bool(termios.tcgetattr(terminal)[3] & termios.ICANON)
    return False
