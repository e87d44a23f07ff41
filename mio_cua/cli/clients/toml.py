"""TOML, edited in place."""

import contextlib
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import getitem
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from mio_cua.cli.clients.syntax import Broken, Change, KeyPath, broken_at, line_at, line_break_of, nested

_HEADER = re.compile(r"^[ \t]*\[", re.MULTILINE)
_FILLED_LINE = re.compile(r"^[ \t]*[^\s#].*\n?", re.MULTILINE)


def loads(text: str) -> Any:
    try:
        return tomllib.loads(text, parse_float=str)  # as a float, nan would differ from itself
    except tomllib.TOMLDecodeError as error:
        why, _, where = str(error).rpartition(" (at ")
        offset = len(text.rstrip())
        if place := re.match(r"line (\d+), column (\d+)", where):
            offset = sum(len(line) + 1 for line in text.split("\n")[: int(place[1]) - 1]) + int(place[2]) - 1
        raise broken_at(text, offset, why) from None


def dumps(data: Mapping[str, Any], ascii_only: bool) -> str:
    text = tomlkit.dumps(data).strip()
    return "".join(f"\\U{ord(char):08x}" if ascii_only and not char.isascii() else char for char in text)


def line_of(text: str, keys: KeyPath) -> int:
    """The last line that names the key and before which it isn't defined."""
    line = 1
    for found in re.finditer(rf"^.*{re.escape(keys[-1])}", text, re.MULTILINE):
        try:
            reduce(getitem, keys, loads(text[: found.start()]))
        except KeyError:
            line = line_at(text, found.start())
        except Broken:
            continue
    return line


def edits(text: str, entry: KeyPath, changes: Sequence[Change]) -> Iterator[str]:
    # tomlkit regroups tables that are out of order, so it is given as little of the file as will do.
    newline = line_break_of(text)
    keys, value = changes[0]
    if len(keys) <= len(entry):
        gap = newline * (text[-1:] not in "\n") + newline * bool(text.strip())
        yield text + gap + f"{dumps(nested(keys, value), False)}\n".replace("\n", newline)
    for start, end in (*_sections(text, entry), (0, len(text))):
        with contextlib.suppress(TOMLKitError, KeyError):
            document = tomlkit.parse(part := text[start:end])
            if document.as_string() == part:
                for keys, value in changes:
                    holder: Any = reduce(getitem, keys[:-1], document)
                    holder[keys[-1]] = value
                edited = document.as_string()
                if part.count("\n") == part.count(newline):
                    edited = re.sub(r"\r?\n", newline, edited)
                yield text[:start] + edited + text[end:]


def _sections(text: str, keys: KeyPath) -> Iterator[tuple[int, int]]:
    """From the table's header to its last value. Comments after that belong to the next table."""
    dotted = r"\.".join(rf"""[ \t]*["']?{re.escape(key)}["']?[ \t]*""" for key in keys)
    for header in re.finditer(rf"^[ \t]*\[{dotted}\]", text, re.MULTILINE):
        following = _HEADER.search(text, header.end())
        lines = _FILLED_LINE.finditer(text, header.start(), following.start() if following else len(text))
        yield header.start(), max(line.end() for line in lines)
