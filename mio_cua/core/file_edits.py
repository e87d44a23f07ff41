"""Writes a tool's file so that a full disk leaves the old one whole."""

from pathlib import Path

from mio_cua.core.errors import ActionError
from mio_cua.core.folders import real
from mio_cua.core.user_files import MAX_FILE_BYTES, read_decoded
from mio_cua.core.writing import atomic_writer


def append(path: Path, content: str, encoding: str | None) -> None:
    """Add text in the file's own encoding. The file stays the same one, since another program may have it open."""
    encoding = read_decoded(path, MAX_FILE_BYTES, encoding).encoding
    _extend(path, encoded(content, encoding, path).removeprefix("".encode(encoding)))  # with no second byte order mark


def overwrite(path: Path, data: bytes) -> None:
    """Replace the content in place, which keeps the file's owner, its hard links and the programs that have it open."""
    _extend(path, data[path.stat().st_size :])  # takes the space first
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()


def _extend(path: Path, data: bytes) -> None:
    with path.open("ab", buffering=0) as file:
        written = 0
        try:
            while written < len(data):  # each call writes something or raises
                written += file.write(data[written:])
        except OSError:
            if written and file.tell() == path.stat().st_size:
                file.truncate(file.tell() - written)
            raise


def encoded(content: str, encoding: str, path: Path) -> bytes:
    try:
        return content.encode(encoding)
    except UnicodeError:
        raise ActionError(
            "{path} is in {encoding}, which can't hold this text.", path=path, encoding=encoding
        ) from None


def write_whole(path: Path, data: bytes, new: bool = False) -> None:
    with atomic_writer(path) as file:
        file.write(data)
        file.flush()
        if new:
            path.touch(exist_ok=False)  # fails if another program has made it meanwhile


def save(path: Path, data: bytes) -> None:
    """Write a tool's file, once the guard has allowed it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(real(path), data, new=not path.exists())
    except OSError as error:
        raise ActionError("Can't write {path}: {why}.", path=path, why=error.strerror) from None
