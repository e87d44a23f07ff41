"""Writing the files that users ask for, with a plain message where that fails."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from mio_cua.settings.errors import UsageError


def write_file(path: Path, data: bytes) -> None:
    with writing(path) as file:
        file.write(data)


@contextlib.contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """A file that the user asked for."""
    with told_if_unwritable(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            yield file


@contextlib.contextmanager
def told_if_unwritable(path: Path | None = None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError("Can't write {path}: {why}.", path=path or error.filename, why=error.strerror) from None
