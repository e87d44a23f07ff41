"""Where a client keeps its user-level file on this system."""

import os
import sys
from pathlib import Path

from mio_cua.cli.clients.table import Client
from mio_cua.core.folders import expanded


def files_of(client: Client, platform: str = sys.platform) -> list[Path]:
    """The file to use, then any others that exist and that some version of the client reads."""
    variables = _variables(platform)
    for template in client.moved_to:
        if moved := _expanded(template, variables):
            return [moved]
    places = {path: place for place in client.files if (path := _expanded(place.path, variables))}
    existing = [path for path in places if _exists(path)]
    new = [path for path, place in places.items() if not place.made_if or _exists(_expanded(place.made_if, variables))]
    return existing or new[:1]


def _variables(platform: str) -> dict[str, str]:
    home = Path.home()
    given = {name: value for name, value in os.environ.items() if value.strip()}
    variables = {"XDG_CONFIG_HOME": str(home / ".config"), **given}
    if platform == "win32":
        variables.setdefault("LOCALAPPDATA", str(home / "AppData/Local"))
        return variables | {"APP_SETTINGS": variables.setdefault("APPDATA", str(home / "AppData/Roaming"))}
    settings = str(home / "Library/Application Support") if platform == "darwin" else variables["XDG_CONFIG_HOME"]
    # WSL can inherit Windows' folders, whose clients can't start this installation.
    return variables | {"APP_SETTINGS": settings, "APPDATA": "", "LOCALAPPDATA": ""}


def _expanded(template: str, variables: dict[str, str]) -> Path | None:
    start, _, rest = template.partition("/")
    root = str(Path.home()) if start == "~" else variables.get(start.removeprefix("$"))
    return expanded(Path(root, rest)).absolute() if root else None


def _exists(path: Path | None) -> bool:
    return path is not None and os.path.lexists(path)
