"""Writes the files that users ask for. A file that mio-cua didn't write, or that was edited since, is never lost."""

import contextlib
import errno
import hashlib
import itertools
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from mio_cua.core.errors import UsageError
from mio_cua.core.folders import own_folder


def write_file(path: Path, data: bytes) -> None:
    with output_file(path) as file:
        file.write(data)


@contextlib.contextmanager
def output_file(path: Path) -> Iterator[BinaryIO]:
    """Open a command's output file. A user's own file of that name is kept as NAME.bak."""
    with write_errors_reported(path):
        if path.exists() and not path.is_file():  # such as /dev/stdout
            with path.open("wb") as file:
                yield file
            return
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_writer(path) as file:
            yield file
            if _is_users_own(path):
                names = (f"{path.name}.bak{number or ''}" for number in itertools.count())
                shutil.copy2(path, next(copy for copy in map(path.with_name, names) if not os.path.lexists(copy)))
    with contextlib.suppress(OSError):  # without its checksum the file counts as the user's own
        for folder in (own_folder(), _checksum_file(path).parent):
            folder.mkdir(0o700, exist_ok=True)
        _checksum_file(path).write_bytes(_checksum(path))


def check_replaceable(path: Path) -> None:
    """Refuse to replace a file that people edit and go on using, for which a backup is not enough."""
    with write_errors_reported(path):
        if _is_users_own(path.resolve()):
            raise UsageError(
                "{path} exists, and may hold edits that would be lost.",
                "Name another file, or delete it first.",
                path=path,
            )


def write_numbered(folder: Path, first: int, png: bytes) -> str:
    """Save a picture under a number that no other has, since an older file may refer to that. Return its name."""
    with write_errors_reported(folder):
        folder.mkdir(parents=True, exist_ok=True)
        files = (folder / f"{number}.png" for number in itertools.count(first))
        file = next(file for file in files if not file.exists() or file.read_bytes() == png)
        file.write_bytes(png)
    return f"{folder.name}/{file.name}"


@contextlib.contextmanager
def atomic_writer(path: Path, mode: int | None = None) -> Iterator[BinaryIO]:
    """Write a file atomically, so that a crash or a full disk leaves the old one whole.

    The file has `mode` from its first byte. Without one, it keeps the mode of the file that it replaces.
    """
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder:
        draft = Path(folder, path.name)
        with draft.open("wb") as file:
            if mode is not None:
                draft.chmod(mode)
            yield file
        if mode is None and path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


@contextlib.contextmanager
def write_errors_reported(path: Path | None = None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError("Can't write {path}: {why}.", path=path or error.filename, why=error.strerror) from None


def _is_users_own(path: Path) -> bool:
    if not (path.is_file() and path.stat().st_size):
        return False
    known = _checksum_file(path)
    return not (known.is_file() and known.read_bytes() == _checksum(path))


def _checksum(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _checksum_file(path: Path) -> Path:
    return own_folder() / "written" / hashlib.sha256(os.fsencode(path)).hexdigest()[:32]
