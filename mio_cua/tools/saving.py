"""Writes a file so that a crash or a full disk leaves the old one whole."""

import errno
import os
import shutil
import tempfile
from pathlib import Path

from mio_cua.guard.paths import real
from mio_cua.settings.errors import ActionError
from mio_cua.settings.userfiles import read_text
from mio_cua.tools.evidence import MAX_FILE_BYTES


def append(path: Path, content: str) -> None:
    """Adds text in the file's own encoding."""
    old = read_text(path, MAX_FILE_BYTES)
    encoding = "utf_8" if old.raw.isascii() and not old.bom else old.encoding
    if encoding == "utf_16":
        encoding = "utf_16_be" if old.raw.startswith(b"\xfe") else "utf_16_le"
    try:
        data = content.encode(encoding)
    except UnicodeEncodeError:
        raise ActionError(
            "{path} is in {encoding}, which can't hold this text.", path=path, encoding=encoding
        ) from None
    write_whole(path, bytes(old.raw) + data)


def write_whole(path: Path, data: bytes, new: bool = False) -> None:
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(data)
        if new:
            path.touch(exist_ok=False)  # fails if another program has made it meanwhile
        elif not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
        shutil.copymode(path, draft)
        draft.replace(path)


def save(path: Path, data: bytes) -> None:
    """For a tool that makes a file, once the guard has let it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(real(path), data, new=not path.exists())
    except OSError as error:
        raise ActionError("Can't write {path}: {why}.", path=path, why=error.strerror) from None
