"""Starts applications by App Paths, the Start menu, packaged apps and file associations."""

import contextlib
import ctypes
import importlib
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from ctypes.wintypes import DWORD
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import psutil

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError
from mio_cua.core.textmatch import normalize
from mio_cua.desktop.common.app_kinds import kind_of
from mio_cua.desktop.common.launch_profiles import with_profile
from mio_cua.desktop.common.launching import Launch, Launcher
from mio_cua.desktop.common.worker import WorkerFailed, WorkerLost, WorkerProcess
from mio_cua.desktop.options import DesktopOptions
from mio_cua.desktop.windows.api import shlwapi
from mio_cua.desktop.windows.folders import start_menus
from mio_cua.scene.graph import Window

_LISTING_TIMEOUT_S, _CLOCK_SLACK_S = 15, 0.05
_SYSTEM_PROGRAMS = {"calculator": "calc", "text editor": "notepad", "file manager": "explorer", "terminal": "cmd"}
_APP_PATHS = r"Software\Microsoft\Windows\CurrentVersion\App Paths"
_CONSOLES = ("cmd", "powershell", "pwsh", "wsl", "bash")
_CREATE_NEW_CONSOLE = 0x10
_INTERPRETERS = (*_CONSOLES, "conhost", "wt", "python", "pythonw", "py", "mshta")
_RUNS_COMMANDS = "uninstall|卸载|terminal|终端|command prompt|命令提示符|powershell|bash|wsl|python|^run$|^运行$"
_SCRIPTS = "exe com bat cmd ps1 vbs vbe js jse wsf hta lnk url msi scr reg py pyw jar cpl msc".split()
_WEB = ("http", "https", "file", "about")
_ASSOCF_IS_PROTOCOL, _ASSOCSTR_EXECUTABLE = 0x1000, 2


def _associated(key: str, flags: int = 0) -> str | None:
    """Return the program that opens an extension or a protocol."""
    path = ctypes.create_unicode_buffer(1024)
    failed = shlwapi.AssocQueryStringW(flags, _ASSOCSTR_EXECUTABLE, key, "open", path, ctypes.byref(DWORD(len(path))))
    return None if failed else path.value


def _app_path(name: str) -> str | None:
    registry = importlib.import_module("winreg")
    for root in (registry.HKEY_CURRENT_USER, registry.HKEY_LOCAL_MACHINE) if "\\" not in name else ():
        with contextlib.suppress(OSError):
            path = registry.QueryValue(root, rf"{_APP_PATHS}\{name.lower().removesuffix('.exe')}.exe")
            if Path(path := os.path.expandvars(path.strip('"'))).is_file():
                return str(path)
    return None


def _stem(path: str) -> str:
    return Path(path).stem.lower()


class ShellLauncher(Launcher):
    _after_exit_s = 20.0  # most launchers here only pass the request on

    def __init__(
        self, options: DesktopOptions, scope: CancelScope, windows: Callable[[], list[Window]], scratch: Path | None
    ) -> None:
        super().__init__(options.environment(), options, scope, windows)
        self._scratch = scratch

    @cached_property
    def _shortcuts(self) -> dict[str, str]:
        return {normalize(link.stem): str(link) for menu in reversed(start_menus()) for link in menu.rglob("*.lnk")}

    @cached_property
    def _packaged(self) -> dict[str, str]:
        worker = WorkerProcess("mio_cua.desktop.windows.packaged_apps", self._env, self._scope)
        with contextlib.closing(worker), contextlib.suppress(WorkerFailed, WorkerLost):
            apps = worker.call("names", _LISTING_TIMEOUT_S)
            return {normalize(name): rf"shell:AppsFolder\{app_id}" for name, app_id in apps.items()}
        return {}

    def for_name(self, name: str, arguments: Sequence[str]) -> Launch | None:
        if program := self._of_kind(kind) if (kind := kind_of(name)) else _app_path(name):
            return self._direct(program, arguments)
        if arguments or any(sign in name for sign in "\\/:"):
            return None
        key = normalize(name)
        if entry := self._shortcuts.get(key) or (not self._options.path(name).exists() and self._packaged.get(key)):
            return self._through_shell(name, entry, {key}, runs_commands=bool(re.search(_RUNS_COMMANDS, key)))
        return None

    def _of_kind(self, kind: str) -> str:
        if kind == "browser":
            program = _associated("http", _ASSOCF_IS_PROTOCOL) or _app_path("msedge")
        else:
            windows = Path(os.environ["SYSTEMROOT"])
            paths = [folder / f"{_SYSTEM_PROGRAMS[kind]}.exe" for folder in (windows / "System32", windows)]
            program = next((str(path) for path in paths if path.exists()), None)
        if not program:
            raise ActionError("No {kind} is installed.", "Install one, or name another application.", kind=kind)
        return program

    def _direct(self, program: str, arguments: Sequence[str]) -> Launch:
        files = [self._options.path(word) for word in arguments]
        # Explorer takes no relative path, and runs a program that it is given.
        arguments = [str(file) if file.exists() else word for word, file in zip(arguments, files, strict=True)]
        runs = _stem(program) in _INTERPRETERS
        runs |= _stem(program) == "explorer" and not all(file.is_dir() for file in files)
        argv = with_profile([program, *arguments], self._scratch, self._options.private_home)
        return Launch(Path(program).stem, argv, runs or self._may_run_a_program(arguments), frozenset({_stem(program)}))

    def _through_shell(self, name: str, target: str, names: set[str], runs_commands: bool = False) -> Launch:
        """Call ShellExecute in a child that has no secrets, since it can't set the environment."""
        argv = (sys.executable, "-I", "-c", "import os, sys; os.startfile(sys.argv[1])", target)
        return Launch(name, argv, runs_commands, frozenset(names - {""}))

    def for_url(self, scheme: str, url: str) -> Launch:
        if scheme in _WEB:
            return self._direct(self._of_kind("browser"), [url])
        handler = _stem(_associated(scheme, _ASSOCF_IS_PROTOCOL) or "")
        return self._through_shell(scheme, url, {handler}, runs_commands=scheme not in ("mailto", "ms-settings"))

    def for_file(self, path: Path) -> Launch | None:
        suffix = Path(path.name.rstrip(". ")).suffix.lower()  # Windows ignores a name's last dots and spaces
        if path.is_dir() or not suffix:
            return self._direct(self._of_kind("file manager" if path.is_dir() else "text editor"), [str(path)])
        if suffix in (".htm", ".html"):
            return self._direct(self._of_kind("browser"), [path.as_uri()])
        runs = suffix[1:] in _SCRIPTS or bool(shlwapi.AssocIsDangerous(suffix))
        names = {_stem(_associated(suffix) or ""), normalize(path.name)}
        return self._through_shell(path.name, str(path), names, runs)

    def _unregistered(self, program: str, arguments: Sequence[str]) -> Launch:
        if Path(program).suffix.lower() in (".bat", ".cmd") and arguments:  # cmd.exe would interpret them
            raise ActionError("A batch file can't be given arguments without a shell.")
        return replace(self._direct(program, arguments), runs_commands=True)

    def _start(self, argv: Sequence[str], behind: bool) -> int:
        if _stem(argv[0]) not in _CONSOLES:
            return super()._start(argv, behind)
        return subprocess.Popen(argv, env=self._env, cwd=self._options.folder, creationflags=_CREATE_NEW_CONSOLE).pid

    def known_names(self) -> Iterable[str]:
        return [*self._shortcuts, *self._packaged]

    def owns(self, launch: Launch, pid: int, started: float, window: Window) -> bool:
        """Match by age and name, not by parent: brokers start most applications."""
        if any(window.app.startswith(name) or name in normalize(window.title) for name in launch.window_names):
            return True
        with contextlib.suppress(psutil.Error):
            return window.pid == pid or psutil.Process(window.pid).create_time() >= started - _CLOCK_SLACK_S
        return False
