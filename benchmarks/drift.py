"""Records routines, then repeats them with no model on applications that have drifted.

Run it after scripts/check.py:  .venv/bin/python benchmarks/drift.py [WORD...]
Words choose the cases whose name holds them all, as in: drift.py qt pixels
"""

import contextlib
import itertools
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from support.drift import DRIFTS, ledger, start, users_desktop
from support.rig import Rig

from mio_cua import Agent, AgentConfig, Result, Task
from mio_cua.records.reader import Run
from mio_cua.routines.generate.routine import routine_of, save_routine

Events = Callable[[], list[str]]
LOOKS = DRIFTS[:4]  # the drifts that need no help from the application
_WAIT_S = 8  # in place of 20, which each removed target would cost


@dataclass(frozen=True)
class Job:
    name: str
    steps: str
    events: list[str]  # what the application must report, and nothing else
    opened: Callable[[Rig, str], contextlib.AbstractContextManager[tuple[object, Events]]]
    drifts: tuple[str, ...] = DRIFTS


def in_ledger(toolkit: str) -> list[Job]:
    jobs = {
        "row": (
            'click "Open" near "Invoice 7"; click "Confirm"; expect "Invoice 7 is settled"',
            ["open Invoice 7", "confirm Invoice 7"],
        ),
        "form": (
            'click "Customer"; type "Ada" into "Name"; type "Paris" into "City"; check "Newsletter"; '
            'click "Save" near "Shipping"; expect "Shipping was saved"',
            ["save Shipping Ada Paris 1"],
        ),
        "icon": ('click "add"; click "Pin" near "Invoice 17"; expect "is pinned"', ["add", "pin Invoice 17"]),
    }
    return [
        Job(f"{toolkit} {name}", *job, lambda rig, drift: ledger(rig, toolkit, drift)) for name, job in jobs.items()
    ]


@contextlib.contextmanager
def calculator(rig: Rig, drift: str) -> Iterator[tuple[object, Events]]:
    window = start(rig, drift, "galculator")

    def shown() -> list[str]:
        values = [e.value for e in rig.desktop.tree.read([rig.window(window.id)]).elements if e.role == "display"]
        return [value for value in values if value and value != "0"]

    yield window, shown


@contextlib.contextmanager
def editor(rig: Rig, drift: str) -> Iterator[tuple[object, Events]]:
    (note := rig.folder / "note.txt").write_text("old pears")
    yield start(rig, drift, "mousepad", str(note)), lambda: [note.read_text()] * (note.read_text() != "old pears")


@contextlib.contextmanager
def files(rig: Rig, drift: str) -> Iterator[tuple[object, Events]]:
    names = {"report 1.txt", "report 7.txt", "report 17.txt", "notes.txt"}
    names = {"reordered": names | {"agenda.txt", "report 2.txt"}, "removed": names - {"report 7.txt"}}.get(drift, names)
    (folder := rig.folder / "Papers").mkdir()
    for name in names:
        (folder / name).write_text(name)
    yield (
        start(rig, drift, "thunar", str(folder)),
        lambda: [f"{path.read_text()} is {path.name}" for path in folder.iterdir() if path.read_text() != path.name],
    )


JOBS = [
    *(job for toolkit in ("gtk3", "qt", "chromium") for job in in_ledger(toolkit)),
    Job("galculator", 'click "7"; click "8"; click "+"; click "5"; click "="', ["83"], calculator, LOOKS),
    Job(
        "mousepad",
        'click "Edit"; click "Select All"; type "new plums"; click "File"; click "Save"; wait for no "*"',
        ["new plums"],
        editor,
        LOOKS,
    ),
    Job(
        "thunar",
        'click "report 7.txt"; press f2; type "final"; click "Rename"; wait for "final.txt"',
        ["report 7.txt is final.txt"],
        files,
        (*LOOKS, "reordered", "removed"),
    ),
]


def run(job: Job, drift: str, tree: bool, **task: object) -> tuple[Result, list[str]]:
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        contextlib.chdir(folder),
        users_desktop(Path(folder)) as rig,
        job.opened(rig, drift) as (_, events),
    ):
        result = Agent(AgentConfig(provider="steps", tree=tree)).run(Task.model_validate(task))
        return result, events()


def verdicts(job: Job, tree: bool, drifts: list[str], file: Path) -> Iterator[tuple[str, str, str]]:
    result, events = run(job, "", tree, instruction=job.steps)
    if (result.status, events) != ("SUCCESS", job.events):
        yield "as it is", "not recorded", f"{result.summary} {events}"
        return
    made = routine_of(Run(Path(result.artifacts or "")), {})
    made.routine.wait_s = _WAIT_S
    save_routine(made, file)
    for drift in drifts:
        result, events = run(job, drift, tree, routine=file)
        right = job.events[: len(events)] == events and (drift != "removed" or not events)
        complete = result.status == "SUCCESS" and events == job.events
        false_success = result.status == "SUCCESS" and not complete
        verdict = "WRONG" if not right or false_success else "complete" if complete else "stopped"
        yield drift, verdict, "" if complete else f"{result.summary} {events} {result.artifacts}"


def main(words: list[str]) -> None:
    counts: Counter[tuple[str, str, str]] = Counter()
    os.environ["HOME"] = home = os.environ.get("DRIFT_HOME") or tempfile.mkdtemp(prefix="drift-")
    print(f"The routines and the records are kept in {home}")
    for job, (source, tree) in itertools.product(JOBS, {"tree": True, "pixels": False}.items()):
        if drifts := [d for d in job.drifts if all(word in f"{job.name} {source} {d}" for word in words)]:
            for drift, verdict, why in verdicts(job, tree, drifts, Path(home, f"{job.name} {source}.yaml")):
                counts[drift, source, verdict] += 1
                print(f"{job.name:14} {source:6} {drift:10} {verdict} {why}", flush=True)

    def count(drift: str | None = None, source: str | None = None, verdict: str | None = None) -> int:
        return sum(
            n
            for key, n in counts.items()
            if all(a in (None, b) for a, b in zip((drift, source, verdict), key, strict=True))
        )

    print("\n| drift | with the tree | from pixels alone |\n|---|---|---|")
    for drift in DRIFTS:
        wanted = "stopped" if drift == "removed" else "complete"
        print(
            f"| {drift} |", *(f"{count(drift, e, wanted)} of {count(drift, e)} {wanted} |" for e in ("tree", "pixels"))
        )
    possible, complete, wrong = count() - count("removed"), count(verdict="complete"), count(verdict="WRONG")
    print(f"\ncomplete: {complete} of {possible} possible ({complete / max(1, possible):.1%})")
    print(f"with a wrong click or a false success: {wrong} of {count()}")
    sys.exit(bool(wrong) or complete < 0.95 * possible)


if __name__ == "__main__":
    main(sys.argv[1:])
