"""Our entry in a client's configuration: alone, or merged into the text that is there."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from mio_cua.cli.clients import jsonc, toml
from mio_cua.cli.clients.entry import SERVER, ServerCommand, entry_for
from mio_cua.cli.clients.syntax import Broken, Change, KeyPath, Syntax
from mio_cua.cli.clients.table import Client
from mio_cua.core.messages import tr

_SYNTAXES: dict[str, Syntax] = {"json": jsonc, "toml": toml}
# Beside a command, clients either refuse these or prefer them.
_OTHER_TRANSPORTS = ("url", "serverUrl", "httpUrl", "transport")


def configuration(client: Client, launch: ServerCommand, ascii_only: bool) -> str:
    return _SYNTAXES[client.syntax].dumps({client.servers: {SERVER: entry_for(client, launch, {})}}, ascii_only)


def merged(text: str, client: Client, launch: ServerCommand) -> tuple[str, dict[str, Any]]:
    """The text with our entry in it, and that entry. Raises Broken for a text that can't take it."""
    syntax = _SYNTAXES[client.syntax]
    data = syntax.loads(text)
    keys: KeyPath = (client.servers, SERVER)
    if client.migrated_servers and _at(data, migrated := (*client.migrated_servers, SERVER)):
        keys, client = migrated, client.model_copy(update={"timeouts": {}})  # they have another form there
    _check_shape(text, data, keys, client)
    entry = entry_for(client, launch, _at(data, keys) or {})
    wanted = _with(data, keys, entry)
    if wanted == data:
        return text, entry
    for edited in syntax.edits(text, keys, list(_changes(data, wanted, ()))):
        with contextlib.suppress(Broken):
            if syntax.loads(edited) == wanted:
                return edited, entry
    line = syntax.line_of(text, keys[:1]) if keys[0] in data else 1
    raise Broken(tr("the entry can't be put here without changing something else"), line)


def _check_shape(text: str, data: Any, entry: KeyPath, client: Client) -> None:
    def broken(why: str, keys: KeyPath) -> Broken:
        return Broken(why, _SYNTAXES[client.syntax].line_of(text, keys))

    if not isinstance(data, dict):
        raise broken(tr("the file is not a mapping of names to values"), ())
    for keys in (entry[:1], entry, (*entry, client.env_key)):
        if not isinstance(_at(data, keys, {}), dict):
            raise broken(tr('"{key}" is not a mapping of names to values', key=keys[-1]), keys)
    for key in filter(None, ("args", client.names_key)):
        if not isinstance(_at(data, (*entry, key), []), list):
            raise broken(tr('"{key}" is not a list', key=key), (*entry, key))
    for key in _OTHER_TRANSPORTS:
        if _at(data, (*entry, key)):
            why = tr('mio-cua is already set up another way, with "{key}"; remove or rename that entry', key=key)
            raise broken(why, (*entry, key))


def _at(data: Any, keys: KeyPath, missing: Any = None) -> Any:
    for key in keys:
        if not isinstance(data, dict) or key not in data:
            return missing
        data = data[key]
    return data


def _with(data: Mapping[str, Any], keys: KeyPath, value: Any) -> Any:
    return {**data, keys[0]: _with(data.get(keys[0], {}), keys[1:], value)} if keys else value


def _changes(old: Mapping[str, Any], new: Mapping[str, Any], above: KeyPath) -> Iterator[Change]:
    """The smallest ones, so that comments inside our own entry stay too."""
    for key, value in new.items():
        if key in old and old[key] == value:
            continue
        if isinstance(old.get(key), dict) and isinstance(value, dict):
            yield from _changes(old[key], value, (*above, key))
        else:
            yield (*above, key), value
