"""The clients in clients.yaml: their names as people type them, and where their files are on this system."""

import os
import sys
import unicodedata
from functools import cache
from pathlib import Path
from typing import Literal

from mio_cua.core.errors import UsageError, nearest
from mio_cua.core.folders import expanded
from mio_cua.core.tables import load_table
from mio_cua.core.user_files import StrictModel


class ConfigLocation(StrictModel):
    path: str
    made_if: str = ""  # a missing file is made here only if this exists


class Client(StrictModel):
    title: str
    docs: str
    aliases: tuple[str, ...] = ()
    moved_to: tuple[str, ...] = ()  # the file, when the path's variable is set
    files: tuple[ConfigLocation, ...] = ()  # else the first of these that exists, or that may be made
    syntax: Literal["json", "toml"] = "json"
    servers: str = "mcpServers"
    migrated_servers: tuple[str, ...] = ()  # where a newer version may have put our entry, which then wins
    fixed: dict[str, str] = {}  # noqa: RUF012
    timeouts: dict[str, int] = {}  # noqa: RUF012
    args_in_command: bool = False
    env_key: str = "env"
    reference: str = ""  # how a value stands for the client's own variable NAME
    names_key: str = ""  # the list of variables that the client passes on


@cache
def clients() -> dict[str, Client]:
    table = load_table(__package__, "clients.yaml")
    return {name: Client.model_validate(fields) for name, fields in table.items()}


def client_named(typed: str) -> Client:
    names = {_letters(alias): name for name, client in clients().items() for alias in (name, *client.aliases)}
    if _letters(typed) not in names:
        fields = {"name": typed, "near": names[nearest(_letters(typed), names)], "names": ", ".join(clients())}
        raise UsageError('There is no client "{name}"; the nearest is {near}.', "The clients are {names}.", **fields)
    return clients()[names[_letters(typed)]]


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def files_of(client: Client, platform: str = sys.platform) -> list[Path]:
    """Return the file to use, then any others that exist and that some version of the client reads."""
    variables = _variables(platform)
    for template in client.moved_to:
        if moved := _expanded(template, variables):
            return [moved]
    locations = {path: each.made_if for each in client.files if (path := _expanded(each.path, variables))}
    existing = [path for path in locations if _exists(path)]
    new = [path for path, made_if in locations.items() if not made_if or _exists(_expanded(made_if, variables))]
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
