"""Our entry in a client's configuration: alone, or merged into the text that is there."""

import contextlib
import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from mio_cua.cli.clients import jsonc
from mio_cua.cli.clients.entry import SERVER, ServerCommand, entry_for
from mio_cua.cli.clients.table import Client
from mio_cua.core.messages import tr

KeyPath = tuple[str, ...]
_OTHER_TRANSPORTS = ("url", "serverUrl", "httpUrl", "transport")  # beside a command, clients refuse or prefer these


class ConfigError(ValueError):
    def __init__(self, why: str, text: str, offset: int) -> None:
        super().__init__(why)
        self.line = len(jsonc.LINE_BREAK.findall(text, 0, offset)) + 1


def snippet(client: Client, launch: ServerCommand, ascii_only: bool) -> str:
    data = {client.servers: {SERVER: entry_for(client, launch, {})}}
    if client.syntax == "json":
        return json.dumps(data, indent=2, ensure_ascii=ascii_only)
    text = tomlkit.dumps(data).strip()
    return "".join(f"\\U{ord(char):08x}" if ascii_only and not char.isascii() else char for char in text)


def merged(text: str, client: Client, launch: ServerCommand) -> tuple[str, dict[str, Any]]:
    """Return the text with our entry in it, and that entry. Raise ConfigError if a plain edit can't do that."""
    data = _parse(text, client)
    keys: KeyPath = (client.servers, SERVER)
    if client.migrated_servers and _at(data, migrated := (*client.migrated_servers, SERVER)):
        keys, client = migrated, client.model_copy(update={"timeouts": {}})  # they have another form there
    if wrong := next(_shape_errors(data, keys, client), None):
        raise ConfigError(wrong[0], text, _offset_of(text, wrong[1], client))
    entry = entry_for(client, launch, _at(data, keys) or {})
    if (wanted := _with(data, keys, entry)) == data:
        return text, entry
    newline = found[0] if (found := jsonc.LINE_BREAK.search(text)) else "\n"
    edited = text
    if client.syntax == "json":
        for path, value in _changes(data, wanted):
            edited = jsonc.with_value(edited, path, value, newline)
        candidates = [edited]
    else:
        gap = ("" if text[-1:] in "\n" else "\n") + ("\n" if text.strip() else "")
        appended = text + f"{gap}{snippet(client, launch, False)}\n".replace("\n", newline)
        candidates = [appended, _edit_toml(text, data, wanted, newline)]
    for edited in candidates:
        with contextlib.suppress(ConfigError):
            if _parse(edited, client) == wanted:
                return edited, entry
    offset = _offset_of(text, keys[:1], client) if keys[0] in data else 0
    raise ConfigError(tr("the entry can't be put here without changing something else"), text, offset)


def _parse(text: str, client: Client) -> Any:
    try:
        # As a float, nan would differ from itself.
        return jsonc.loads(text) if client.syntax == "json" else tomllib.loads(text, parse_float=str)
    except json.JSONDecodeError as error:
        why, offset = error.msg.removesuffix(" at"), error.pos
    except tomllib.TOMLDecodeError as error:
        why, _, where = str(error).rpartition(" (at ")
        offset = len(text.rstrip())
        if at := re.match(r"line (\d+), column (\d+)", where):
            offset = sum(len(line) + 1 for line in text.split("\n")[: int(at[1]) - 1]) + int(at[2]) - 1
    # Quote the text there: a pasted fence, full-width comma or no-break space is easy to overlook.
    found = text[offset : offset + 8].partition("\n")[0].rstrip("\r")
    raise ConfigError(tr("{why}, at {found!r}", why=why, found=found) if found else why, text, offset)


def _edit_toml(text: str, data: Any, wanted: Any, newline: str) -> str:
    """Return the edited text, or the old one if tomlkit would regroup its tables or drop a comment."""
    with contextlib.suppress(TOMLKitError):
        if (document := tomlkit.parse(text)).as_string() == text:
            for path, value in _changes(data, wanted):
                _at(document, path[:-1])[path[-1]] = value
            edited = document.as_string()
            if all(comment in edited for comment in re.findall(r"#[^\r\n]*", text)):
                return re.sub(r"\r?\n", newline, edited) if text.count("\n") == text.count(newline) else edited
    return text


def _offset_of(text: str, keys: KeyPath, client: Client) -> int:
    """Return where a key is defined. TOML's parser doesn't tell, so each part of the key is searched for in turn."""
    if client.syntax == "json":
        return jsonc.offset_of(text, keys)
    found = re.match("".join(rf"""(?>.*?({re.escape(key)})["']?[ \t]*[=.\]])""" for key in keys), text, re.DOTALL)
    return found.start(len(keys)) if found else 0


def _shape_errors(data: Any, entry: KeyPath, client: Client) -> Iterator[tuple[str, KeyPath]]:
    if not isinstance(data, dict):
        yield tr("the file is not a mapping of names to values"), ()
    for keys in (entry[:1], entry, (*entry, client.env_key)):
        if not isinstance(_at(data, keys, {}), dict):
            yield tr('"{key}" is not a mapping of names to values', key=keys[-1]), keys
    for key in filter(None, ("args", client.names_key)):
        if not isinstance(_at(data, (*entry, key), []), list):
            yield tr('"{key}" is not a list', key=key), (*entry, key)
    for key in _OTHER_TRANSPORTS:
        if _at(data, keys := (*entry, key)):
            yield tr('mio-cua is already set up another way, with "{key}"; remove or rename that entry', key=key), keys


def _at(data: Any, keys: KeyPath, missing: Any = None) -> Any:
    for key in keys:
        if not isinstance(data, dict) or key not in data:
            return missing
        data = data[key]
    return data


def _with(data: Mapping[str, Any], keys: KeyPath, value: Any) -> Any:
    return {**data, keys[0]: _with(data.get(keys[0], {}), keys[1:], value)} if keys else value


def _changes(old: Mapping[str, Any], new: Mapping[str, Any], above: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Yield the smallest changes, so that comments inside our own entry stay too."""
    for key, value in new.items():
        if isinstance(old.get(key), dict) and isinstance(value, dict):
            yield from _changes(old[key], value, (*above, key))
        elif key not in old or old[key] != value:
            yield (*above, key), value
