"""The simulated desktop's files: every path leads into one temporary folder."""

import ntpath
import os
import posixpath
import shutil
from dataclasses import dataclass
from pathlib import Path

from mio_cua.core.errors import UsageError
from mio_cua.desktop.options import DesktopOptions
from mio_cua.simulation.format import ScenarioFiles


def full_name(text: str, folder: str, home: str) -> str:
    """Return a Windows or POSIX path as a normalized absolute one. A drive becomes the first folder."""

    def rooted(path: str) -> str:
        path = path.replace("\\", "/")
        return f"/{path[0].upper()}{path[2:]}" if ntpath.splitdrive(path)[0].endswith(":") else path

    text = rooted(text)
    text = rooted(home) + text[1:] if text.partition("/")[0] == "~" else text
    return "/" + posixpath.normpath(posixpath.join("/", rooted(folder), text)).lstrip("/").replace(":", "_")


@dataclass(frozen=True)
class SimulatedOptions(DesktopOptions):
    root: Path = Path()
    named_folder: str = "/"  # as the scenario calls them
    named_home: str = "/"

    @property
    def home(self) -> Path:
        return self.path("~")

    def path(self, text: str) -> Path:
        return self.root / full_name(self.unrooted(text), self.named_folder, self.named_home)[1:]

    def unrooted(self, text: str) -> str:
        return text.replace(f"{self.root}{os.sep}", os.sep).replace(str(self.root), os.sep)

    def put(self, files: ScenarioFiles) -> None:
        for name, content in files.items():
            path = self.path(name)
            try:
                if content is None or name.endswith("/") != path.is_dir():
                    remove(path)
                if name.endswith("/") and content is not None:
                    path.mkdir(parents=True, exist_ok=True)
                elif content is not None:
                    if in_the_way := next((parent for parent in path.parents if parent.is_file()), None):
                        remove(in_the_way)
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(content.encode(errors="replace"))
            except (OSError, ValueError) as error:
                why = getattr(error, "strerror", error)
                raise UsageError("Can't write {path}: {why}.", path=name, why=why) from None


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    elif path.exists():
        path.unlink()
