"""Applications through `open`."""

import contextlib
import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import psutil

from mio_cua.core.textmatch import normalize
from mio_cua.desktop.common.app_kinds import kind_of
from mio_cua.desktop.common.launching import Launch, Launcher
from mio_cua.scene.graph import Window

_OPEN = "/usr/bin/open"
_KINDS = {
    "calculator": "Calculator",
    "text editor": "TextEdit",
    "file manager": "Finder",
    "browser": "Safari",
    "terminal": "Terminal",
}
_FOLDERS = ("/System/Library/CoreServices", "/System/Applications", "/Applications", "~/Applications")
_RUN_WHEN_OPENED = (".app", ".command", ".tool", ".terminal", ".sh", ".pkg", ".jar", ".workflow", ".py", ".fileloc")


def _runs_when_opened(path: Path) -> bool:
    return path.suffix.lower() in _RUN_WHEN_OPENED if path.suffix else path.is_file() and os.access(path, os.X_OK)


class OpenLauncher(Launcher):
    _after_exit_s = 15.0  # `open` returns at once

    @cached_property
    def _apps(self) -> dict[str, Path]:
        folders = [Path(folder).expanduser() for folder in _FOLDERS]
        apps = [app for folder in folders for pattern in ("*.app", "Utilities/*.app") for app in folder.glob(pattern)]
        return {normalize(app.stem): app for app in apps}

    def for_name(self, name: str, arguments: Sequence[str]) -> Launch | None:
        if not (app := self._apps.get(normalize(_KINDS.get(kind_of(name) or "", name)))):
            return None
        # Whole paths, so that no argument is taken for an option of `open`.
        files = [word if "://" in word else str(self._options.path(word)) for word in arguments]
        runs = any(_runs_when_opened(Path(file)) for file in files)
        return Launch(app.stem, (_OPEN, "-a", str(app), *files), runs, frozenset({normalize(app.stem)}))

    def for_url(self, scheme: str, url: str) -> Launch:
        return Launch(scheme, (_OPEN, url), runs_commands=scheme not in ("http", "https", "mailto"))

    def for_file(self, path: Path) -> Launch | None:
        return Launch(path.name, (_OPEN, str(path)), _runs_when_opened(path))

    def known_names(self) -> Iterable[str]:
        return [app.stem for app in self._apps.values()]

    def owns(self, launch: Launch, pid: int, started: float, window: Window) -> bool:
        if not launch.window_names:
            return window.active  # `open` brings the application that takes a file or a URL to the front
        with contextlib.suppress(psutil.Error):
            # By its bundle, since the name on its window is translated.
            folders = Path(psutil.Process(window.pid).exe()).parents
            return any(folder.suffix == ".app" and normalize(folder.stem) in launch.window_names for folder in folders)
        return False
