"""The clients in clients.yaml, and their names as people type them."""

import unicodedata
from functools import cache
from importlib import resources
from typing import Literal

import yaml

from mio_cua.core.errors import UsageError, nearest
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
    table = yaml.safe_load(resources.files(__package__).joinpath("clients.yaml").read_bytes())
    return {name: Client.model_validate(fields) for name, fields in table.items()}


def client_named(typed: str) -> Client:
    names = {_letters(alias): name for name, client in clients().items() for alias in (name, *client.aliases)}
    if _letters(typed) not in names:
        raise UsageError(
            'There is no client "{name}"; the nearest is {near}.',
            "The clients are {names}.",
            name=typed,
            near=names[nearest(_letters(typed), names)],
            names=", ".join(clients()),
        )
    return clients()[names[_letters(typed)]]


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))
