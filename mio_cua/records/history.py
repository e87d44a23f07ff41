"""Finds runs in the artifact folder."""

import contextlib
import re
from datetime import datetime
from pathlib import Path

from mio_cua.core.errors import UsageError
from mio_cua.core.folders import RUN_HEADER_FILE, expanded
from mio_cua.records.reader import Run
from mio_cua.scene.text import quote

TASK_ID = re.compile(r"\d{8}-\d{6}-[0-9a-f]{6}")
LAST = "last"


def run_folders(artifact_dir: Path) -> list[Path]:
    """Return the run folders, newest first. A folder that the user renamed is among them."""

    def started(folder: Path) -> float:
        with contextlib.suppress(UsageError, ValueError):
            return datetime.fromisoformat(Run(folder).header.started).timestamp()
        with contextlib.suppress(OSError):
            return (folder / RUN_HEADER_FILE).stat().st_mtime if TASK_ID.fullmatch(folder.name) else 0
        return 0

    folders = [header.parent for header in artifact_dir.glob(f"[!.]*/{RUN_HEADER_FILE}")]
    return [folder for time, folder in sorted(((started(folder), folder) for folder in folders), reverse=True) if time]


def find_run(artifact_dir: Path, name: str | Path) -> Run:
    """Find a run by its id, a part of that, `last`, or the path of its folder."""
    name = str(name).strip()
    for folder in (artifact_dir / name, expanded(name)) if name not in (LAST, "") else ():
        with contextlib.suppress(OSError):
            if (folder / RUN_HEADER_FILE).is_file():
                return Run(folder.absolute())
    folders = run_folders(artifact_dir)
    found = folders[:1] if name == LAST else [folder for folder in folders if name and name in folder.name]
    name = quote(name)
    if len(found) > 1:
        raise UsageError("{count} runs have {name} in their id.", "Give more of it.", count=len(found), name=name)
    if not found:
        raise UsageError(
            "There is no run {name} in {path}.", "`mio-cua history` lists the runs.", name=name, path=artifact_dir
        )
    return Run(found[0])
