"""Starts applications by their desktop entries."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError
from mio_cua.desktop.common.app_kinds import kind_of
from mio_cua.desktop.common.launch_profiles import with_profile, with_tree_enabled
from mio_cua.desktop.common.launching import Launch, Launcher
from mio_cua.desktop.common.processes import program_name
from mio_cua.desktop.linux.x11.virtual import VirtualDesktop
from mio_cua.desktop.linux.xdg.file_types import first_bytes
from mio_cua.desktop.linux.xdg.registry import App, Registry
from mio_cua.desktop.options import DesktopOptions
from mio_cua.scene.graph import Window

_SCRIPT = r"\.(sh|py|pl|jar|jnlp|exe|msi|bat|lnk|desktop|appimage|run|deb|rpm|snap|flatpak|flatpakref)\Z"


class XdgLauncher(Launcher):
    def __init__(
        self,
        env: Mapping[str, str],
        options: DesktopOptions,
        scope: CancelScope,
        windows: Callable[[], list[Window]],
        virtual: VirtualDesktop | None,
    ) -> None:
        super().__init__(with_tree_enabled(env), options, scope, windows)
        self._virtual = virtual
        self._registry = Registry(env)

    def for_name(self, name: str, arguments: Sequence[str]) -> Launch | None:
        kind = kind_of(name)
        if app := (kind and self._registry.of_kind(kind)) or self._registry.named(name):
            return self._launch_of(app, arguments)
        if kind:
            raise ActionError("No {kind} is installed.", "Install one, or name another application.", kind=kind)
        return None

    def for_url(self, scheme: str, url: str) -> Launch:
        return self._opener([f"x-scheme-handler/{'http' if scheme in ('file', 'about') else scheme}"], url)

    def for_file(self, path: Path) -> Launch | None:
        # On some file systems every file is executable.
        if os.access(path, os.X_OK) and first_bytes(path).startswith((b"#!", b"\x7fELF")):
            return None
        return self._opener(self._registry.types.of(path), str(path))

    def known_names(self) -> Iterable[str]:
        return [name for app in self._registry.apps for name in (app.name, app.program)]

    def _unregistered(self, program: str, arguments: Sequence[str]) -> Launch:
        return Launch(Path(program).name, self._profiled([program, *arguments]), runs_commands=True)

    def _opener(self, types: Sequence[str], target: str) -> Launch:
        if not (app := next(filter(None, map(self._registry.for_type, types)), None)):
            raise ActionError("No application opens {mime}.", "Name one before the file or URL.", mime=types[0])
        return self._launch_of(app, [target])

    def _launch_of(self, app: App, arguments: Sequence[str]) -> Launch:
        unlisted = app.entry.get("NoDisplay") == "true" and not app.entry.get("MimeType")
        categories = app.listed("Categories")
        scripts = "TextEditor" not in categories and any(re.search(_SCRIPT, word.lower()) for word in arguments)
        runs = unlisted or scripts or "TerminalEmulator" in categories or self._may_run_a_program(arguments)
        names = (app.program, app.id.removesuffix(".desktop"), app.entry.get("StartupWMClass", ""))
        return Launch(app.name, self._profiled(app.argv(arguments)), runs, frozenset(n.lower() for n in names if n))

    def _profiled(self, argv: Sequence[str]) -> tuple[str, ...]:
        return with_profile(argv, self._virtual.folder if self._virtual else None, self._options.private_home)

    def _start(self, argv: Sequence[str], behind: bool) -> int:
        if self._virtual:
            return self._virtual.start(argv, self._env, self._options.folder)
        return super()._start(argv, behind)

    def owns(self, launch: Launch, pid: int, started: float, window: Window) -> bool:
        return bool({window.app.lower(), program_name(window.pid)} & launch.window_names)
