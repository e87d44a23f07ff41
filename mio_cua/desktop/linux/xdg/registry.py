"""Lists the installed applications from their desktop entries."""

import configparser
import contextlib
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mio_cua.core.textmatch import normalize
from mio_cua.desktop.common.launch_profiles import program_index
from mio_cua.desktop.linux.xdg.file_types import FileTypes

# For each kind: the type that it is the default for, its category, and a word that describes such a utility.
_KINDS = {
    "calculator": ("", "Calculator", "calculat"),
    "text editor": ("text/plain", "TextEditor", ""),
    "file manager": ("inode/directory", "FileManager", ""),
    "browser": ("x-scheme-handler/http", "WebBrowser", ""),
    "terminal": ("", "TerminalEmulator", ""),
}
_PAGE_TYPES = ("text/html", "application/xhtml+xml", "x-scheme-handler/https")
# Commands that start a registered application, but that no desktop entry names; each with that entry.
_COMMANDS = {
    **{f"lo{part}": f"libreoffice-{part}" for part in ("base", "calc", "draw", "impress", "math", "writer")},
    **dict.fromkeys(("loffice", "soffice"), "libreoffice-startcenter"),
    "firefox": "firefox-esr",
}


@dataclass(frozen=True)
class App:
    id: str
    entry: Mapping[str, str]
    command: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.entry.get("Name", self.id)

    @property
    def executable(self) -> str:
        return self.command[program_index(self.command)]

    @property
    def program(self) -> str:
        return Path(self.executable).name

    def listed(self, key: str) -> list[str]:
        return self.entry.get(key, "").split(";")

    def argv(self, arguments: Sequence[str]) -> list[str]:
        """Return the command line, with the arguments in place of its field code."""
        words = [word for word in self.command if not re.fullmatch(r"%[^fFuU%]", word)]
        index = next((n for n, word in enumerate(words) if re.fullmatch("%[fFuU]", word)), len(words))
        fixed = [re.sub("%(.)", lambda code: "%" if code[1] == "%" else "", word) for word in words]
        return [*fixed[:index], *arguments, *fixed[index + 1 :]]


class Registry:
    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self._data_folders = self._folders("DATA", ".local/share", "/usr/local/share:/usr/share")
        self._app_folders = [folder / "applications" for folder in self._data_folders]
        self.types = FileTypes(self._data_folders)

    def _folders(self, kind: str, own: str, shared: str) -> list[Path]:
        first = self._env.get(f"XDG_{kind}_HOME") or Path(self._env.get("HOME", "/"), own)
        return [Path(first), *map(Path, (self._env.get(f"XDG_{kind}_DIRS") or shared).split(":"))]

    @cached_property
    def apps(self) -> list[App]:
        """List graphical applications: those in menus first, then the simplest command first."""
        entries: dict[str, Mapping[str, str]] = {}
        for folder in self._app_folders:
            for path in sorted(folder.rglob("*.desktop")):
                entries.setdefault("-".join(path.relative_to(folder).parts), _section(path, "Desktop Entry"))
        apps = []
        for id_, entry in entries.items():
            with contextlib.suppress(ValueError):  # an Exec line with a stray quote
                command = tuple(shlex.split(entry.get("Exec", "")))
                usable = command and "true" not in (entry.get("Hidden"), entry.get("Terminal"))
                if usable and shutil.which(entry.get("TryExec") or command[0], path=self._env.get("PATH")):
                    apps.append(App(id_, entry, command))
        return sorted(apps, key=lambda app: (app.entry.get("NoDisplay") == "true", len(app.argv([])), len(app.program)))

    def named(self, name: str) -> App | None:
        def names(app: App) -> Iterator[str]:
            yield from (app.program, app.executable, app.id.removesuffix(".desktop"))
            yield from (value for key, value in app.entry.items() if key.partition("[")[0] == "Name")

        wanted = normalize(name), normalize(_COMMANDS.get(name, name))
        return next((app for each in wanted for app in self.apps if each in map(normalize, names(app))), None)

    def of_kind(self, kind: str) -> App | None:
        mime, category, word = _KINDS[kind]
        fitting = [app for app in self._associated(mime) + self.apps if category in app.listed("Categories")]
        utilities = [app for app in self.apps if word and "Utility" in app.listed("Categories")]
        described = [app for app in utilities if word in app.entry.get("Comment", "").lower()]
        return next(iter(fitting + described), None)

    def for_type(self, mime: str) -> App | None:
        """Return the application for the type itself, or else for the nearest more general type."""
        return next(filter(None, map(self._for_exact_type, self.types.lineage(mime))), None)

    def _for_exact_type(self, mime: str) -> App | None:
        if preferred := self._associated(mime):
            return preferred[0]
        kind = next((kind for kind, (own, _, _) in _KINDS.items() if own == mime), None)
        kind = "browser" if mime in _PAGE_TYPES else kind
        if kind and (app := self.of_kind(kind)):
            return app
        removed = self._associated(mime, "Removed Associations")
        apps = [app for app in self.apps if mime in app.listed("MimeType") and app not in removed]
        # Image editors also import PDFs, and browsers show pictures.
        apps.sort(key=lambda app: ("Viewer" not in app.listed("Categories"), "WebBrowser" in app.listed("Categories")))
        return next(iter(self._associated(mime, "Added Associations") + apps), None)

    def _associated(self, mime: str, section: str = "Default Applications") -> list[App]:
        desktops = [f"{name.lower()}-" for name in self._env.get("XDG_CURRENT_DESKTOP", "").split(":") if name]
        lists = [
            folder / f"{prefix}mimeapps.list"
            for folder in self._folders("CONFIG", ".config", "/etc/xdg") + self._app_folders
            for prefix in (*desktops, "")
        ]
        lists += [folder / "defaults.list" for folder in self._app_folders]  # the older name, which Ubuntu uses
        ids = [id_ for path in lists for id_ in _section(path, section).get(mime, "").split(";")]
        return [app for id_ in ids for app in self.apps if app.id == id_]


def _section(path: Path, name: str) -> Mapping[str, str]:
    parser = configparser.ConfigParser(interpolation=None, strict=False, delimiters="=", comment_prefixes="#")
    parser.optionxform = str  # type: ignore[assignment,method-assign]
    with contextlib.suppress(configparser.Error, UnicodeError):
        parser.read(path, encoding="utf-8")
    return dict(parser[name]) if parser.has_section(name) else {}
