"""Keeps the artifact folder under its size limit, by removing old runs of ours that nothing needs any more."""

import contextlib
import re
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from mio_cua.core.errors import UsageError
from mio_cua.core.folders import RUN_HEADER_FILE
from mio_cua.core.writing import write_errors_reported
from mio_cua.records.format import EVENTS_FILE, LIVE_FILE, LOCK_FILE, LOOKS
from mio_cua.records.history import TASK_ID
from mio_cua.records.reader import Run, is_running, lock_of

_DRAFTS = r"\.\w{8}"  # atomic_writer's folder, which a crash may leave
_OUR_FILES = re.compile(
    rf"(?:(?:{_DRAFTS}/)?(?:{RUN_HEADER_FILE}|{EVENTS_FILE}|{LOCK_FILE}|{LIVE_FILE})|{_DRAFTS}"
    rf"|{LOOKS}(?:/{_DRAFTS})?(?:/\d+\.(?:json|png))?)(?:\.part)?"
)
_LEFT_BY_BROWSING = (".DS_Store", "Thumbs.db")
_PRUNED = ".pruned"
_BATCH = re.compile(r"\.batch-(\d+)-\w+")
_MAX_AGE_S = 30 * 24 * 3600  # over the limit, for a run that can be resumed or that a batch goes on from


def prune(artifact_dir: Path, max_bytes: int, keep: Path) -> None:
    expired = time.time() - _MAX_AGE_S
    spared_from = max(expired, min(_batch_starts(artifact_dir), default=float("inf")))
    runs = []
    for header in artifact_dir.glob(f"*/{RUN_HEADER_FILE}"):
        with contextlib.suppress(OSError):
            written = header.stat().st_mtime
            # A folder that the user renamed, linked or put a file in is one that they mean to keep.
            if written < spared_from and TASK_ID.fullmatch(header.parent.name):
                runs.append((written, header.parent, _size_if_all_ours(header.parent)))
    total = sum(size for _, _, size in runs)
    for written, folder, size in sorted(runs):
        if total <= max_bytes or not size or folder == keep:
            continue
        with contextlib.suppress(OSError, UsageError):
            run = Run(folder)
            if run.header.task_id != folder.name or is_running(folder):
                continue
            if written > expired and _is_unfinished(run):
                total -= _remove_screenshots(folder)
            else:
                folder.rename(folder.with_name(f".{folder.name}{_PRUNED}"))  # so that a crash leaves no half of a run
                total -= size
    for marker in artifact_dir.glob(".batch-*"):  # of a batch that was killed
        with contextlib.suppress(OSError):
            if _BATCH.fullmatch(marker.name) and marker.stat().st_mtime < expired and not is_running(marker):
                shutil.rmtree(marker)
    for folder in artifact_dir.glob(f".*{_PRUNED}"):
        if TASK_ID.fullmatch(folder.stem[1:]):
            shutil.rmtree(folder, ignore_errors=True)


@contextlib.contextmanager
def sparing_runs(artifact_dir: Path, since: float) -> Iterator[None]:
    """Keep every process from pruning a run that was written after the time `since`."""
    marker = artifact_dir / f".batch-{int(since) - 2}-{time.time_ns():x}"  # a file's time may be that much coarser
    with contextlib.ExitStack() as exits:
        with write_errors_reported(artifact_dir):
            artifact_dir.mkdir(0o700, parents=True, exist_ok=True)
            marker.mkdir()
            exits.callback(shutil.rmtree, marker, ignore_errors=True)
            exits.enter_context(lock_of(marker).acquire(timeout=1))
        yield


def _batch_starts(artifact_dir: Path) -> list[int]:
    markers = ((_BATCH.fullmatch(marker.name), marker) for marker in artifact_dir.glob(".batch-*"))
    return [int(found[1]) for found, marker in markers if found and is_running(marker)]


def _is_unfinished(run: Run) -> bool:
    return run.status != "SUCCESS" and bool(run.task) and not run.header.origin.scenario


def _remove_screenshots(folder: Path) -> int:
    """Return the bytes that were freed. Resuming needs only the scenes and the events."""
    freed = 0
    for picture in (folder / LOOKS).glob("*.png"):
        freed += picture.lstat().st_size
        picture.unlink()
    return freed


def _size_if_all_ours(folder: Path) -> int:
    inside = [path for path in folder.rglob("*") if path.name not in _LEFT_BY_BROWSING]
    ours = not folder.is_symlink() and all(_OUR_FILES.fullmatch(path.relative_to(folder).as_posix()) for path in inside)
    return sum(path.lstat().st_size for path in inside) if ours else 0
