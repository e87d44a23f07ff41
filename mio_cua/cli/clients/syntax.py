"""What jsonc.py and toml.py have in common."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Protocol

from mio_cua.core.messages import tr

KeyPath = tuple[str, ...]
Change = tuple[KeyPath, Any]
LINE_BREAK = re.compile(r"\r\n|\n|\r")
_QUOTED_CHARS = 8


class Broken(ValueError):
    def __init__(self, why: str, line: int) -> None:
        super().__init__(why)
        self.line = line


class Syntax(Protocol):
    def loads(self, text: str) -> Any:
        """The data, or Broken. A text without any is an empty mapping."""

    def dumps(self, data: Mapping[str, Any], ascii_only: bool) -> str: ...

    def line_of(self, text: str, keys: KeyPath) -> int: ...

    def edits(self, text: str, entry: KeyPath, changes: Sequence[Change]) -> Iterator[str]:
        """Texts that may be `text` with the changes made, best first. The caller checks them."""


def line_break_of(text: str) -> str:
    return found[0] if (found := LINE_BREAK.search(text)) else "\n"


def line_at(text: str, offset: int) -> int:
    return len(LINE_BREAK.findall(text, 0, offset)) + 1


def broken_at(text: str, offset: int, why: str) -> Broken:
    """Quotes what stands there, since a pasted fence, full-width comma or no-break space is easy to overlook."""
    if found := text[offset : offset + _QUOTED_CHARS].partition("\n")[0].rstrip("\r"):
        why = tr("{why}, at {found!r}", why=why, found=found)
    return Broken(why, line_at(text, offset))


def nested(keys: KeyPath, value: Any) -> Any:
    return {keys[0]: nested(keys[1:], value)} if keys else value
