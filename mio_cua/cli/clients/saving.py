"""Changes a client's file as a whole or not at all, and keeps what it held."""

import contextlib
import errno
import itertools
import os
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from mio_cua.cli.clients.entry import ServerCommand, command_line
from mio_cua.cli.clients.merge import merged
from mio_cua.cli.clients.syntax import Broken
from mio_cua.cli.clients.table import Client
from mio_cua.core.errors import UsageError
from mio_cua.core.messages import tr
from mio_cua.core.writing import write_errors_reported

_BOM = "\ufeff"


@dataclass(frozen=True)
class Saved:
    command: list[str]
    changed: bool
    backup: Path | None = None


def save_entry(path: Path, client: Client, launch: ServerCommand) -> Saved:
    target = Path(os.path.realpath(path))  # a link stays a link
    try:
        old = _content(target)
    except OSError as error:
        raise UsageError("Can't read {path}: {why}.", path=path, why=error.strerror) from None
    try:
        text = _decoded(old)
        edited, entry = merged(text.removeprefix(_BOM), client, launch)
        new = (_BOM * text.startswith(_BOM) + edited).encode()
    except (ValueError, RecursionError) as error:
        raise UsageError(
            "{path}, line {line}: {why}",
            "The file is as it was. Correct it, or leave out --write and add the entry by hand.",
            path=path,
            line=error.line if isinstance(error, Broken) else 1,
            why=error,
        ) from None
    if new == old:
        return Saved(command_line(entry), changed=False)
    with write_errors_reported(path):
        return Saved(command_line(entry), changed=True, backup=_replace(target, old, new))


def _content(path: Path) -> bytes:
    if path.exists() and not path.is_file():  # a pipe or a device would block the read
        raise UsageError("{path} is not a file.", path=path)
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


def _decoded(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        why = tr("the text is not UTF-8, which clients expect; save the file as UTF-8")
        raise Broken(why, data.count(b"\n", 0, error.start) + 1) from None


def _replace(path: Path, old: bytes, new: bytes) -> Path | None:
    """Returns the backup, if there was anything to keep."""
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    path.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as undo:
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        draft = Path(name)
        undo.callback(draft.unlink)
        _fill(descriptor, new)
        backup = None
        if old:
            descriptor, backup = _new_backup(path)
            undo.callback(backup.unlink)
            _fill(descriptor, old)
        if path.exists():
            _copy_access(path, draft)
        if _content(path) != old:  # a running client may save its own state there
            raise UsageError("Another program changed {path} meanwhile.", "Run the command again.", path=path)
        draft.replace(path)
        undo.pop_all()
    return backup


def _new_backup(path: Path) -> tuple[int, Path]:
    """Only its owner can read it, since other servers' entries often hold keys."""
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    suffixes = itertools.chain([".bak"], (f".{number}.bak" for number in itertools.count(2)))
    backups = (path.with_name(path.name + suffix) for suffix in suffixes)
    backup = next(itertools.filterfalse(os.path.lexists, backups))
    return os.open(backup, flags, 0o600), backup


def _fill(descriptor: int, data: bytes) -> None:
    with os.fdopen(descriptor, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(descriptor)


def _copy_access(source: Path, copy: Path) -> None:
    if sys.platform != "win32":
        with contextlib.suppress(OSError):  # only root may give a file away
            os.chown(copy, source.stat().st_uid, source.stat().st_gid)
    shutil.copymode(source, copy)
