"""Finds file types in the shared MIME database, which desktop entries refer to."""

import contextlib
import fnmatch
from collections.abc import Iterator, Sequence
from pathlib import Path

_TEXT, _BINARY = "text/plain", "application/octet-stream"
_SNIFFED_BYTES = 1024
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")


class FileTypes:
    def __init__(self, data_folders: Sequence[Path]) -> None:
        self._folders = data_folders

    def of(self, path: Path) -> list[str]:
        """Return the type that the file's name gives, if any, and then the type that its content gives."""
        if path.is_dir():
            return ["inode/directory"]
        matches = [
            (int(weight), len(pattern), mime)
            for weight, mime, pattern, *flags in self._rows("globs2", ":", 3)
            if weight.isdigit() and fnmatch.fnmatchcase(path.name if "cs" in flags else path.name.lower(), pattern)
        ]
        start = first_bytes(path)
        by_content = _BINARY if b"\0" in start and not start.startswith(_UTF16_MARKS) else _TEXT
        return [max(matches, key=lambda match: match[:2])[2], by_content] if matches else [by_content]

    def lineage(self, mime: str) -> list[str]:
        """Return the type and its other names, then the more general types whose applications open it too."""
        aliases = [(name, alias) for alias, name, *_ in self._rows("aliases", " ", 2)]
        links = [*aliases, *(row[:2] for row in self._rows("subclasses", " ", 2))]
        found = [mime]
        for known in found:  # grows, but by no type twice
            found += dict.fromkeys(other for name, other in links if name == known and other not in found)
        if any(name.startswith("text/") for name in found):
            found = [*(name for name in found if name != _TEXT), _TEXT]
        return found

    def _rows(self, name: str, separator: str, columns: int) -> Iterator[list[str]]:
        for folder in self._folders:
            with contextlib.suppress(OSError):
                lines = (folder / "mime" / name).read_text(encoding="utf-8", errors="replace").splitlines()
                yield from (row for line in lines if len(row := line.split(separator)) >= columns)


def first_bytes(path: Path) -> bytes:
    """Return nothing for a file that can't be read, or for a pipe or device, where reading could block."""
    if path.is_file():
        with contextlib.suppress(OSError), path.open("rb") as file:
            return file.read(_SNIFFED_BYTES)
    return b""
