"""Runs a task from start to record."""

import contextlib
import platform
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from mio_cua.agent.loop import Loop, RunOutcome
from mio_cua.agent.resume import Resumption
from mio_cua.core.errors import MioError, RecordError, Stopped, TimedOut, UsageError
from mio_cua.core.messages import tr
from mio_cua.core.redaction import map_strings
from mio_cua.core.variables import HERE
from mio_cua.engine.calls import PlannedAction
from mio_cua.planners.base import Done, Fail, Planner, TaskContext
from mio_cua.records.format import LIVE_FILE, Result, RunStatus
from mio_cua.engine.live_frames import LiveFrames
from mio_cua.records.writer import Recorder, new_task_id
from mio_cua.session.activity import Activity
from mio_cua.session.events import Observed, Task
from mio_cua.session.pending import Pending
from mio_cua.session.session import Bench

MAX_CHARS = 100_000
_MAX_CHANGES = 50


def run_task(
    bench: Bench,
    planner: Planner,
    task: Task,
    dry_run: bool = False,
    earlier: Resumption | None = None,
    *,
    keep_open: bool = False,
) -> Result:
    """Run the task, and leave the bench open.

    The applications on a private desktop are closed, unless the bench was open already, or lasts, or is to `keep_open`.
    """
    start = time.monotonic()
    winds_up = not (keep_open or bench.is_open or bench.persistent or dry_run)
    bench.activity = Activity()
    bench.scope.limit(bench.settings.task_timeout_s)
    with contextlib.closing(planner):
        origin = bench.origin(planner.kind)
        variables = ({HERE: origin.here} if task.routine else {}) | task.variables
        planner.start(_context(bench, task, variables, origin.folder, dry_run))
        # Before the rest, since a run that is going on elsewhere is wrong usage.
        recorder = earlier and Recorder(earlier.run, bench.settings, bench.redactor)
        plan: list[PlannedAction] = []
        bench.steps = earlier.run.steps[-1].number if earlier and earlier.run.steps else 0
        ending = RunOutcome("FAIL", tr("The run ended on an unexpected error."))
        pending: list[Pending] = []
        try:
            if not (recorder or dry_run):
                recorder = bench.recorder(task.model_dump(mode="json"), planner.kind)
            bench.open(task.window)
            bench.work.variables.update(variables)
            if not task.window:
                _choose_window(bench, planner, earlier)
            bench.start_window.hide_unless_needed(planner, "\n".join([task.instruction, *task.variables.values()]))
            if recorder and earlier:
                earlier.restore(bench, planner, recorder)
            if recorder:
                with _filmed(bench, recorder):
                    ending = Loop(bench, planner, task, recorder, earlier).run()
            else:
                ending, plan = _plan(bench, planner)
        except MioError as error:
            ending = RunOutcome(status_after(error), str(error))
        finally:
            if winds_up and bench.is_open:
                pending = bench.wind_up()
                if planner.is_autonomous and not task.expected and any(item.kind == "unsaved" for item in pending):
                    ending.verdict = replace(ending.verdict, verified=False)
            result = Result(
                status=ending.status,
                summary=bench.redact(ending.summary),
                task_id=recorder.task_id if recorder else new_task_id(),
                steps=bench.steps,
                duration=recorder.elapsed if earlier and recorder else round(time.monotonic() - start, 2),
                **findings(bench, ending, pending),
                artifacts=str(recorder.folder) if recorder else None,
                usage=planner.usage + earlier.run.usage if earlier else planner.usage,
                variables=map_strings(bench.work.variables, bench.work.redact) if bench.is_open else {},
                plan=plan,
            )
            if recorder:
                try:
                    recorder.finish(result)
                except RecordError as error:
                    bench.tell(str(error))
    return result


def findings(bench: Bench, ending: RunOutcome, pending: Iterable[Pending]) -> dict[str, Any]:
    """Return the result's fields for what was checked, what changed and what is in doubt."""
    verdict, redact = ending.verdict, bench.redact
    # The judge has weighed the rest, but unsaved work may show only as its window closes.
    left = [item for item in pending if item.kind == "unsaved" or ending.status != "SUCCESS"]
    unnamed = [item.description for item in left if redact(item.description) not in redact(ending.summary)]
    changes = bench.activity.changes()
    if len(changes) > _MAX_CHANGES:
        changes[_MAX_CHANGES:] = [tr("and {count} more", count=len(changes) - _MAX_CHANGES)]
    lists = {
        "checks": verdict.checks,
        "changes": changes,
        "doubts": dict.fromkeys([*bench.activity.doubts, *verdict.doubts, *unnamed]),
    }
    return {"verified": verdict.verified} | {name: list(map(redact, texts)) for name, texts in lists.items()}


def _choose_window(bench: Bench, planner: Planner, earlier: Resumption | None) -> None:
    if earlier and earlier.run.steps:
        earlier.find_target(bench)
    elif window := planner.first_window(bench.work.windows()):
        bench.work.start_in(window.id)


@contextlib.contextmanager
def _filmed(bench: Bench, recorder: Recorder) -> Iterator[None]:
    """Keeps live frames meanwhile, if the settings ask for that, and saves them on a stop."""
    seconds = bench.settings.live_frames_s
    if seconds and bench.secrets:
        bench.tell(tr("Live frames are not kept in a run with secrets, since they could show one half typed."))
    if not seconds or bench.secrets:
        yield
        return
    with contextlib.closing(LiveFrames(bench.work, seconds)) as frames:
        try:
            with bench.scope.while_idle(frames.take):
                yield
        except (Stopped, TimedOut):
            if gif := frames.video():
                recorder.add_file(LIVE_FILE, gif)
            raise


def status_after(error: BaseException) -> RunStatus:
    return (
        "ABORTED"
        if isinstance(error, Stopped | KeyboardInterrupt)
        else "TIMEOUT"
        if isinstance(error, TimedOut)
        else "FAIL"
    )


def check_task(task: Task) -> None:
    if not task.instruction.strip() or not all(text.strip() for text in task.expected):
        raise UsageError("The task, or a text to expect, is empty.")
    if len(task.instruction) > MAX_CHARS:
        raise UsageError("The task is longer than the limit of {limit} characters.", limit=MAX_CHARS)


def _context(bench: Bench, task: Task, variables: Mapping[str, str], folder: str, dry_run: bool) -> TaskContext:
    check_task(task)
    expected = "".join(f"\nAt the end the screen must show: {text}" for text in task.expected)
    return TaskContext(
        instruction=task.instruction,
        variables=variables,
        secret_names=list(bench.secrets),
        tools=bench.tools,
        scope=bench.scope,
        batch_limit=bench.settings.batch_limit,
        surroundings=f"System: {platform.system()}. Working folder: {folder}{expected}",
        tell=bench.tell,
        redactor=bench.redactor,
        dry_run=dry_run,
    )


def _plan(bench: Bench, planner: Planner) -> tuple[RunOutcome, list[PlannedAction]]:
    bench.emit(Observed(bench.work.refresh()))
    calls = planner.decide(bench.work.look, ()).calls
    plan, same_window = [], True
    for call in calls:
        if call.tool not in (Done.tool, Fail.tool):
            if same_window:
                bench.start_window.prepare_for(call)
            plan.append(bench.executor.preview(call, same_window))
            same_window &= call.tool not in bench.tools or bench.tools[call.tool].kind != "window"
    if not plan:
        reason = next((str(call.args.get("reason", "")) for call in calls if call.tool == Fail.tool), "")
        return RunOutcome("FAIL", f"{tr('No action was planned.')} {reason}".strip()), []
    return RunOutcome("PLANNED", tr("Dry run: nothing was done. Actions planned: {count}.", count=len(plan))), plan
