"""Runs a task from start to record."""

import contextlib
import platform
import time
from collections.abc import Callable, Iterable

from mio_cua.agent.bench import Bench
from mio_cua.agent.loop import Ending, Loop
from mio_cua.agent.task import Listener, Observed, Task
from mio_cua.formats.actions import PlannedAction
from mio_cua.formats.run import Result, Status
from mio_cua.guard.confirmation import Confirm
from mio_cua.guard.stop import signals_stop
from mio_cua.planners.choice import planner_for
from mio_cua.planners.interface import Briefing, Done, Fail, Planner
from mio_cua.records.recorder import Recorder, new_task_id
from mio_cua.scene.masking import in_strings
from mio_cua.settings.config import AgentConfig, Settings
from mio_cua.settings.errors import MioError, RecordError, Stopped, TimedOut, UsageError
from mio_cua.settings.messages import tr

MAX_CHARS = 100_000


class Agent:
    """`tools` are the user's own typed functions; `confirm` answers the guard's questions in place of the terminal."""

    def __init__(
        self,
        config: Settings | None = None,
        *,
        planner: Planner | None = None,
        tools: Iterable[Callable[..., object]] = (),
        on_event: Listener | None = None,
        confirm: Confirm | None = None,
    ) -> None:
        self.config = config or AgentConfig()
        self._planner, self._tools, self._on_event, self._confirm = planner, tuple(tools), on_event, confirm
        self._bench: Bench | None = None

    def run(self, task: Task | str, *, dry_run: bool = False) -> Result:
        """Raises UsageError, before any action, for a wrong task or setting. Every other end is a Result."""
        task = Task(instruction=task) if isinstance(task, str) else task
        self._bench = bench = Bench(
            self.config, secrets=task.secrets, tools=self._tools, confirm=self._confirm, listener=self._on_event
        )
        with signals_stop(bench.waiter), contextlib.closing(bench):
            return run_task(bench, self._planner or planner_for(self.config), task, dry_run)

    def stop(self) -> None:
        """Ends the current run as ABORTED. Safe to call from any thread."""
        if self._bench:
            self._bench.waiter.stop("Agent.stop()")


def run_task(bench: Bench, planner: Planner, task: Task, dry_run: bool = False) -> Result:
    """Opens the bench and leaves it open, so that the caller can still look at the desktop."""
    start = time.monotonic()
    bench.waiter.limit(bench.settings.task_timeout_s)
    with contextlib.closing(planner):
        planner.start(_briefing(bench, task, dry_run))
        recorder = None
        plan: list[PlannedAction] = []
        ending = Ending("FAIL", tr("The run ended on an unexpected error."))
        try:
            recorder = None if dry_run else Recorder(task.model_dump(), bench.settings, bench.mask)
            bench.open(task.window)
            bench.work.variables.update(task.variables)
            if recorder:
                ending = Loop(bench, planner, task, recorder).run()
            else:
                ending, plan = _plan(bench, planner)
        except MioError as error:
            ending = Ending(status_after(error), str(error))
        finally:
            result = Result(
                status=ending.status,
                summary=(bench.work.conceal if bench.is_open else bench.mask)(ending.summary),
                task_id=recorder.task_id if recorder else new_task_id(),
                steps=bench.steps,
                duration=round(time.monotonic() - start, 2),
                verified=ending.verified,
                artifacts=str(recorder.folder) if recorder else None,
                usage=planner.usage,
                variables=in_strings(bench.work.variables, bench.work.conceal) if bench.is_open else {},
                plan=plan,
            )
            if recorder:
                try:
                    recorder.finish(result)
                except RecordError as error:
                    bench.tell(str(error))
    return result


def status_after(error: BaseException) -> Status:
    return (
        "ABORTED"
        if isinstance(error, Stopped | KeyboardInterrupt)
        else "TIMEOUT"
        if isinstance(error, TimedOut)
        else "FAIL"
    )


def _briefing(bench: Bench, task: Task, dry_run: bool) -> Briefing:
    if not task.instruction.strip() or not all(text.strip() for text in task.expected):
        raise UsageError("The task, or a text to expect, is empty.")
    if len(task.instruction) > MAX_CHARS:
        raise UsageError("The task is longer than the limit of {limit} characters.", limit=MAX_CHARS)
    expected = "".join(f"\nAt the end the screen must show: {text}" for text in task.expected)
    return Briefing(
        instruction=task.instruction,
        variables=task.variables,
        secret_names=list(bench.secrets),
        tools=bench.tools,
        waiter=bench.waiter,
        batch_limit=bench.settings.batch_limit,
        surroundings=f"System: {platform.system()}. Working folder: {bench.options.folder}{expected}",
        tell=bench.tell,
        mask=bench.mask,
        dry_run=dry_run,
    )


def _plan(bench: Bench, planner: Planner) -> tuple[Ending, list[PlannedAction]]:
    bench.emit(Observed(bench.work.refresh()))
    calls = planner.decide(bench.work.look, ()).calls
    plan, same_window = [], True
    for call in calls:
        if call.tool not in (Done.tool, Fail.tool):
            plan.append(bench.executor.preview(call, same_window))
            same_window &= call.tool not in bench.tools or bench.tools[call.tool].kind != "window"
    if not plan:
        reason = next((str(call.args.get("reason", "")) for call in calls if call.tool == Fail.tool), "")
        return Ending("FAIL", f"{tr('No action was planned.')} {reason}".strip()), []
    return Ending("PLANNED", tr("Dry run: nothing was done. Actions planned: {count}.", count=len(plan))), plan
