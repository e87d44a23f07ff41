"""Sets a task up inside the sandbox: its files, a virtual desktop, and its application maximised."""

import contextlib
import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import psutil

from mio_cua.core.cancellation import CancelScope
from mio_cua.desktop.common.launch_profiles import with_tree_enabled
from mio_cua.desktop.linux.x11.connection import Connection, xid
from mio_cua.desktop.linux.x11.virtual import SIZE, VirtualDesktop
from mio_cua.desktop.linux.x11.windows import Windows
from mio_cua.scene.graph import Window
from opencomputer.apps import APPS, HOME, App
from opencomputer.suite import SuiteTask

T = TypeVar("T")
SYSTEM_PYTHON = "/usr/bin/python3"
_START_TIMEOUT_S = 120
_REST_S, _REST_CPU_S = 1.0, 0.1  # at rest is at most so much processor time within so long


def screenshot() -> bytes:
    return subprocess.run(["import", "-window", "root", "png:-"], capture_output=True, check=True).stdout


def xdotool(*words: object) -> None:
    subprocess.run(["xdotool", *map(str, words)], check=False)


def write_settings(app: App, home: Path) -> None:
    for name, text in app.settings.items():
        parent = Path(name).parent
        for folder in home.glob(f"{parent}/") if "*" in name else [home / parent]:
            folder.mkdir(parents=True, exist_ok=True)
            if not (file := folder / Path(name).name).exists():  # else the warm-up has taken it in
                file.write_text(text, encoding="utf-8")


def _place_files(task: SuiteTask) -> None:
    for name in ("Desktop", "Documents", "Downloads"):
        (HOME / name).mkdir(exist_ok=True)
    for file in task.files:
        file.target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file.source, file.target)
        if file.target.name.endswith("-profile.tar.gz"):
            subprocess.run(["tar", "-xf", file.target, "-C", HOME], check=True)
    for file in task.files:
        if file.source.match("setup_*.py"):
            subprocess.run([SYSTEM_PYTHON, file.target], check=True)


def _processor_seconds() -> float:
    others = (p.info["cpu_times"] for p in psutil.process_iter(["cpu_times"]) if p.pid != os.getpid())
    return float(sum(sum(times[:4]) for times in others if times))


def _is_at_rest() -> bool:
    before = _processor_seconds()
    time.sleep(_REST_S)
    return abs(_processor_seconds() - before) <= _REST_CPU_S


def _is_listening(port: int) -> bool:
    return any(c.status == psutil.CONN_LISTEN and c.laddr and c.laddr.port == port for c in psutil.net_connections())


@dataclass
class Stage:
    app: App
    _x: Connection
    _scope: CancelScope

    def main_window(self) -> Window | None:
        windows = Windows(self._x, self._scope).listing()
        fitting = [w for w in windows if w.kind == "window" and re.search(self.app.title, w.title)]
        return fitting[-1] if fitting else None

    def wait_until_ready(self) -> None:
        self._await("its window", self.main_window)
        if port := self.app.port:
            self._await(f"port {port}", lambda: _is_listening(port))
        self._await("a maximised window", self._maximise)
        self._scope.until(_is_at_rest, self.app.settle_s)
        self._await("a maximised window", self._maximise)

    def save(self) -> None:
        if window := self.main_window():
            Windows(self._x, self._scope).activate(window)
            time.sleep(1)
            xdotool("key", "--clearmodifiers", "ctrl+s")
            self._scope.until(_is_at_rest, self.app.settle_s)

    def _maximise(self) -> bool:
        if not (window := self.main_window()):
            return False
        x = self._x
        states = (x.atom(f"_NET_WM_STATE_MAXIMIZED_{direction}") for direction in ("VERT", "HORZ"))
        x.tell(x.root, x.window(xid(window)), "_NET_WM_STATE", 1, *states)
        x.display.sync()
        return window.box.width >= SIZE[0] * 0.98

    def _await(self, what: str, probe: Callable[[], T]) -> None:
        if not self._scope.until(probe, _START_TIMEOUT_S, 0.25):
            titles = [window.title for window in Windows(self._x, self._scope).listing()]
            raise TimeoutError(f"{self.app.command[0]} didn't open {what}; the windows are {titles}")


@contextlib.contextmanager
def staged(task: SuiteTask, log: Path) -> Iterator[Stage]:
    """Start the task's application, and make its desktop this process's own."""
    app, scope = APPS[task.app], CancelScope()
    _place_files(task)
    write_settings(app, HOME)
    with contextlib.closing(VirtualDesktop(with_tree_enabled(os.environ), scope)) as desktop:
        os.environ.update(desktop.env)
        application_env = {name: value for name, value in desktop.env.items() if name != "PYTHONPATH"}
        desktop.start(app.command_for([file.target for file in task.files]), application_env, HOME, log)
        with contextlib.closing(Connection(desktop.env)) as x:
            x.display.set_screen_saver(0, 0, 0, 0)  # or the screen goes blank during a long answer
            stage = Stage(app, x, scope)
            stage.wait_until_ready()
            yield stage
