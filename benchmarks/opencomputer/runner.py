"""Runs one job from outside: makes its folder, starts its sandbox, and meters its requests."""

import contextlib
import fcntl
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from opencomputer.apps import APPS, App
from opencomputer.meter import metering
from opencomputer.results import Judged, RunResult, Traffic
from opencomputer.sandbox import sandboxed
from opencomputer.stage import write_settings
from opencomputer.trial import JOB_FILE, JUDGED_FILE, Job


def _warmed_home(app: App, templates: Path) -> Path:
    """Return a home folder in which the application has started once. The first run that needs it makes it."""
    folder = templates / app.command[0]
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (ready := folder / "ready").exists():
            write_settings(app, folder / "home")
            subprocess.run(sandboxed(app.warm_up, folder), capture_output=True, check=True)
            ready.touch()
    return folder / "home"


def run_job(job: Job, out: Path, readable: Sequence[Path], base_url: str = "", key: str | None = None) -> RunResult:
    (out / "runs").mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{job.task.id}-{job.agent}-", dir=out / "runs"))
    if (app := APPS[job.task.app]).warm_up:
        shutil.copytree(_warmed_home(app, out / "templates"), folder / "home", symlinks=True)
    (folder / JOB_FILE).write_text(job.model_dump_json(), encoding="utf-8")
    traffic = Traffic()
    with contextlib.ExitStack() as exits:
        ours, theirs = map(exits.enter_context, socket.socketpair())
        log = None if job.command else exits.enter_context((folder / "trial.log").open("wb"))
        trial = [sys.executable, "-um", "opencomputer.trial", str(folder), str(theirs.fileno())]
        process = subprocess.Popen(
            sandboxed(trial, folder, readable),
            stdin=None if job.command else subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[theirs.fileno()],
        )
        exits.callback(process.kill)
        theirs.close()
        for listener in socket.recv_fds(ours, 1, 1)[1]:
            traffic = exits.enter_context(metering(socket.socket(fileno=listener), base_url, key))
        process.wait()
    file = folder / JUDGED_FILE
    return RunResult(
        task=job.task.id,
        app=job.task.app,
        agent=job.agent,
        model=job.model,
        folder=str(folder),
        judged=Judged.model_validate_json(file.read_bytes()) if file.exists() else None,
        traffic=traffic,
    )
