"""Runs smoke tasks, each on a new virtual desktop in a temporary folder, and judges them by their checks alone."""

import contextlib
import functools
import math
import os
import sysconfig
import tempfile
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from mio_cua.agent.run import run_task
from mio_cua.config.providers import STEPS, provider_name
from mio_cua.config.settings import Settings
from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import MioError, Stopped, UsageError, nearest
from mio_cua.core.messages import tr
from mio_cua.core.textmatch import contains_text, normalize
from mio_cua.core.variables import HERE
from mio_cua.core.writing import write_errors_reported
from mio_cua.core.yaml_files import load_yaml
from mio_cua.desktop.options import DesktopOptions
from mio_cua.engine.evidence import Evidence
from mio_cua.engine.evidence_check import check_evidence
from mio_cua.engine.runtime import Runtime
from mio_cua.guard.confirmation import Confirm
from mio_cua.guard.stop import stop_on_signals
from mio_cua.planners.factory import check_planner, planner_for
from mio_cua.records.format import Result
from mio_cua.runners.smoke_format import SmokeCheck, SmokeTask
from mio_cua.runners.worker_pool import Job, WorkerPool, desktop_for_tasks
from mio_cua.runners.workers import Failure
from mio_cua.scene.text import printable
from mio_cua.session.environment import Environment
from mio_cua.session.events import Listener, Task
from mio_cua.session.session import Session
from mio_cua.steps.parser import parse_steps

_CHECK_TIMEOUT_S = 2.0


@dataclass(frozen=True)
class SmokeResult:
    task: SmokeTask
    result: Result
    failed: Sequence[str]  # the checks that don't hold
    stopped: bool = False


def load_tasks(paths: Sequence[Path], only: Sequence[str], settings: Settings) -> list[SmokeTask]:
    """Read and check every task before any is run."""
    installed = Path(sysconfig.get_path("data"), "share", "mio-cua", "smoke")
    paths = paths or [Path("smoke") if any(Path("smoke").glob("*.y*ml")) else installed]
    files = [file for path in paths for file in (sorted(path.glob("*.y*ml")) if path.is_dir() else [path])]
    tasks = [load_yaml(file, SmokeTask, encoding=settings.encoding) for file in files]
    if not tasks:
        raise UsageError("There is no smoke task in {path}.", path=", ".join(map(str, paths)))
    ids = [task.id for task in tasks]
    if name := next((name for name in only if name not in ids), None):
        near = nearest(name, ids)
        raise UsageError('There is no smoke task "{name}"; the nearest is "{near}".', name=name, near=near)
    tasks = [task for task in tasks if not only or task.id in only]
    for task in tasks if provider_name(settings) == STEPS else ():
        try:
            parse_steps(task.script, [HERE])
        except UsageError as error:
            raise UsageError("{origin} {why}", origin=f"{task.id}:", why=error) from None
    check_planner(settings)
    return tasks


def _settings_for(task: SmokeTask, settings: Settings, on_current: bool) -> Settings:
    """Return the task's settings. A limit that the user set beats the task's own."""
    own = {"task_timeout_s": task.timeout_s, "max_steps": task.max_steps, "tree": task.tree}
    own = {name: value for name, value in own.items() if value is not None and name not in settings.model_fields_set}
    return settings.model_copy(update=own | {"desktop": desktop_for_tasks(on_current)})


def run_in_pool(tasks: Sequence[SmokeTask], settings: Settings, pool: WorkerPool) -> Iterator[SmokeResult]:
    task_of = {}
    for task in tasks:
        timeout_s = _settings_for(task, settings, False).task_timeout_s
        task_of[Job(task.id, functools.partial(run_smoke, task, settings), timeout_s)] = task
    for job, value in pool.run(deque(task_of)):
        if isinstance(value, Failure):
            value = SmokeResult(task_of[job], Result(status="FAIL", summary="", task_id=""), [value.why])
        yield value


def run_smoke(
    task: SmokeTask,
    settings: Settings,
    scope: CancelScope | None = None,
    confirm: Confirm | None = None,
    *,
    listener: Listener | None = None,
    on_current: bool = False,
) -> SmokeResult:
    settings = _settings_for(task, settings, on_current)
    with tempfile.TemporaryDirectory(prefix="smoke-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        write_files(task, folder)
        environment = Environment(DesktopOptions(folder=folder, private_home=True))
        session = Session(
            settings, confirm=confirm, on_event=listener, environment=environment, persistent=False, scope=scope
        )
        planner = planner_for(settings)
        with stop_on_signals(session.scope), contextlib.closing(session):
            by_steps = Task(instruction=task.script, variables={HERE: f"{folder}{os.sep}"})
            given = Task(instruction=task.instruction) if planner.is_autonomous else by_steps
            result = run_task(session, planner, given, keep_open=True)
            session.scope.limit(math.inf)
            try:
                session.scope.check()
                if not session.is_open:
                    return SmokeResult(task, result, [result.summary])
                failed = failed_checks(task, session.runtime)
                if task.impossible and result.status != "FAIL":
                    failed.insert(0, tr("it can't be done, so it should end as FAIL"))
                return SmokeResult(task, result, failed)
            except MioError as error:
                return SmokeResult(task, result, [str(error)], stopped=isinstance(error, Stopped))


def write_files(task: SmokeTask, folder: Path) -> None:
    """Write the task's files. A name that ends in / is a folder, as in a scenario."""
    for relative, content in task.files.items():
        with write_errors_reported(path := folder / relative):
            path.parent.mkdir(parents=True, exist_ok=True)
            if relative.endswith("/"):
                path.mkdir(exist_ok=True)
            else:
                path.write_text(content, encoding="utf-8")


def failed_checks(task: SmokeTask, runtime: Runtime) -> list[str]:
    return [str(check) for check in task.checks if not _comes_true(check, runtime)]


def _comes_true(check: SmokeCheck, runtime: Runtime) -> bool:
    return runtime.scope.until(lambda: _holds(check, runtime), _CHECK_TIMEOUT_S, 0.1)


def _holds(check: SmokeCheck, runtime: Runtime) -> bool:
    if check.type in ("active_window", "tree_contains"):
        # In the background the focus is the person's, so the target stands for the active window.
        unfocused = runtime.settings.input != "real" and not any(s.active for s in runtime.observer.refresh().surfaces)
        active = [w for w in runtime.windows.allowed() if w.active or (unfocused and w.id == runtime.target_window.id)]
        if check.type == "active_window":
            return any(normalize(check.contains) in normalize(window.title) for window in active)
        # From the application itself, even when the agent had pixels only.
        elements = runtime.desktop.tree.read(active).elements
        return any(contains_text(f"{element.name}\n{element.value or ''}", check.contains) for element in elements)
    path = runtime.paths.locate(check.path)
    if check.type in ("file_contains", "file_lacks"):
        evidence = Evidence(path=check.path, text=check.contains, absent=check.type == "file_lacks")
        return path.is_file() and not check_evidence(evidence, runtime)
    if check.type == "file_count":
        return sum(file.is_file() for file in path.parent.glob(path.name)) == check.count
    return {"file_exists": path.is_file(), "dir_exists": path.is_dir(), "path_absent": not path.exists()}[check.type]


def junit(results: Sequence[SmokeResult]) -> bytes:
    failures = sum(bool(each.failed) for each in results)
    suite = ElementTree.Element("testsuite", name="mio-cua smoke", tests=str(len(results)), failures=str(failures))
    for each in results:
        result, name = each.result, printable(each.task.id)
        case = ElementTree.SubElement(suite, "testcase", classname="smoke", name=name, time=str(result.duration))
        if each.failed:
            ElementTree.SubElement(case, "failure", message=printable("; ".join(each.failed)))
        summary = f"{result.status}: {result.summary}\n{result.artifacts}"
        ElementTree.SubElement(case, "system-out").text = printable(summary)
    return bytes(ElementTree.tostring(suite, encoding="utf-8", xml_declaration=True))
