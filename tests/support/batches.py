"""Batches as processes, whose tasks type into files with a real editor."""

import contextlib
import json
import subprocess

import psutil
from support.process import COMMAND, eventually


def note_task(home, name, then=""):
    (file := home / f"{name}.txt").touch()
    return {
        "id": name,
        "instruction": f'open "{file}"; type "{name}"; press ctrl+s; expect file "{file}" contains "{name}*"{then}',
    }


def waiting_task(home, name):
    """It has saved its text, and waits for what never comes."""
    return note_task(home, name, '; wait for "never" up to 100 s')


def write_tasks(home, *tasks):
    (home / "tasks.jsonl").write_text("\n".join(map(json.dumps, tasks)))


def results(home, name="tasks"):
    return [json.loads(line) for line in (home / f"{name}.results.jsonl").read_bytes().splitlines()]


def statuses(home):
    return sorted((result["id"], result["status"]) for result in results(home))


def saved(home, *names):
    return eventually(lambda: all((home / f"{name}.txt").read_text() for name in names), 45)


@contextlib.contextmanager
def started(*flags, **how):
    how = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | how
    with psutil.Popen([*COMMAND, "batch", "tasks.jsonl", *flags], **how) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


def showing(processes, name):
    """Which of them has that task's editor among its descendants."""
    return next(p for p in processes if any(f"{name}.txt" in " ".join(_command(c)) for c in p.children(recursive=True)))


def _command(process):
    with contextlib.suppress(psutil.Error):
        return process.cmdline()
    return []
