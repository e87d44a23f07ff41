"""What an application's process tells about work that its window doesn't show."""

import contextlib
import itertools
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import platformdirs
import psutil

from mio_cua.desktop.common.processes import program_name

_PARTIAL_DOWNLOADS = (".crdownload", ".part")
_SETTINGS_FILE = re.compile(
    r"(?i)^(\w*(pref|settings|config|registry)[\w-]*(\.(xml|js|json|xcu))?|.*\.(conf|cfg|toml))$"
)
_PROFILE_OPTION = re.compile(r"(?:UserInstallation=file://|--user-data-dir=|--profile\0)([^\0]+)")
_SETTINGS_DEPTH = 2
_MAX_SETTINGS_ENTRIES = 600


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


def document_folders(pid: int) -> list[Path]:
    """Return the process's working folder, and the folders of the files on its command line."""
    with contextlib.suppress(OSError, ValueError, psutil.Error):
        process = psutil.Process(pid)
        folder = Path(process.cwd())
        given = (folder / word for word in process.cmdline()[1:] if not word.startswith("-"))
        return [folder, *(path.parent for path in given if os.path.isfile(path))]  # noqa: PTH113 (it never raises)
    return []


def files_being_written(pid: int) -> list[Path]:
    """Return the files that the process or its children have open, for writing where the system tells that."""
    found: list[Path] = []
    with contextlib.suppress(psutil.Error):
        for process in (parent := psutil.Process(pid), *parent.children()):
            found += [Path(file.path) for file in process.open_files() if getattr(file, "mode", "w") != "r"]
    return found


def settings_files(pid: int, app: str) -> list[Path]:
    """Return the configuration files in the application's own folders: its profile, and those named after it."""
    with contextlib.suppress(OSError, psutil.Error):
        process = psutil.Process(pid)
        names = {re.split(r"[-_. ]", name)[0] for name in (app.lower(), program_name(pid))} - {""}
        home = Path(process.environ().get("HOME") or Path.home())
        config = home / ".config" if sys.platform == "linux" else platformdirs.user_config_path(roaming=True)
        folders = [Path(found) for found in _PROFILE_OPTION.findall("\0".join(process.cmdline()))]
        for pattern, base in ((".*", home), ("*", config)):
            folders += [path for path in base.glob(pattern) if path.name.lstrip(".").split("-")[0].lower() in names]
        entries = (entry for folder in folders for entry in _entries(folder, _SETTINGS_DEPTH))
        own = {f"{name}{ending}" for name in names for ending in ("rc", ".ini")}
        listed = itertools.islice(entries, _MAX_SETTINGS_ENTRIES)
        return [path for path in listed if path.name.lower() in own or _SETTINGS_FILE.match(path.name)]
    return []


def _entries(folder: Path, depth: int) -> Iterator[Path]:
    """Yield a folder's files, and then those of the folders in it."""
    with contextlib.suppress(OSError), os.scandir(folder) as scan:
        entries = list(itertools.islice(scan, _MAX_SETTINGS_ENTRIES))
        yield from (Path(entry.path) for entry in entries if entry.is_file())
        for entry in entries:
            if depth and entry.is_dir():
                yield from _entries(Path(entry.path), depth - 1)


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
