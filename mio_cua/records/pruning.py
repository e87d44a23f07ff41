"""Keeps the artifact folder under its size limit, by removing whole old runs of ours and nothing else."""

import contextlib
import re
import shutil
from pathlib import Path

from mio_cua.formats.run import EVENTS_FILE, HEADER_FILE, LIVE_FILE, LOCK_FILE, LOOKS
from mio_cua.records.history import TASK_ID
from mio_cua.records.stored import Run, is_going
from mio_cua.settings.errors import UsageError

_OUR_FILES = re.compile(
    rf"(?:{HEADER_FILE}|{EVENTS_FILE}|{LOCK_FILE}|{LIVE_FILE}|{LOOKS}(?:/\d+\.(?:json|png))?)(?:\.part)?"
)
_LEFT_BY_BROWSING = (".DS_Store", "Thumbs.db")
_PRUNED = ".pruned"


def prune(artifact_dir: Path, max_bytes: int, keep: Path) -> None:
    runs = []
    for header in artifact_dir.glob(f"*/{HEADER_FILE}"):
        with contextlib.suppress(OSError):
            # A folder that the user renamed, linked or put a file in is one that they mean to keep.
            if TASK_ID.fullmatch(header.parent.name) and (size := _size_if_all_ours(header.parent)):
                runs.append((header.stat().st_mtime, header.parent, size))
    total = sum(size for _, _, size in runs)
    for _, folder, size in sorted(runs):
        with contextlib.suppress(OSError, UsageError):
            if (
                total > max_bytes
                and folder != keep
                and Run(folder).header.task_id == folder.name
                and not is_going(folder)
            ):
                folder.rename(folder.with_name(f".{folder.name}{_PRUNED}"))  # so that a crash leaves no half of a run
                total -= size
    for folder in artifact_dir.glob(f".*{_PRUNED}"):
        if TASK_ID.fullmatch(folder.stem[1:]):
            shutil.rmtree(folder, ignore_errors=True)


def _size_if_all_ours(folder: Path) -> int:
    inside = [path for path in folder.rglob("*") if path.name not in _LEFT_BY_BROWSING]
    ours = not folder.is_symlink() and all(_OUR_FILES.fullmatch(path.relative_to(folder).as_posix()) for path in inside)
    return sum(path.lstat().st_size for path in inside) if ours else 0
