"""Runs a task from start to record."""

import contextlib
import functools
import platform
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from mio_cua.agent.bench import Bench
from mio_cua.agent.loop import Ending, Loop
from mio_cua.agent.resumable import check_resumable, settings_of
from mio_cua.agent.resuming import Resumption, Verdict
from mio_cua.agent.routines import RoutineRun
from mio_cua.agent.simulation import SimulatedBench, in_scenario
from mio_cua.agent.task import Listener, Observed, Task
from mio_cua.desktop.options import DesktopOptions
from mio_cua.formats.actions import PlannedAction
from mio_cua.formats.routine import HERE
from mio_cua.formats.run import LIVE_FILE, Result, Status
from mio_cua.formats.scenario import load_scenario
from mio_cua.guard.confirmation import Confirm
from mio_cua.guard.stop import signals_stop
from mio_cua.planners.choice import planner_for
from mio_cua.planners.interface import Briefing, Done, Fail, Planner
from mio_cua.records.history import LAST, find_run
from mio_cua.records.live_frames import LiveFrames
from mio_cua.records.recorder import Recorder, new_task_id
from mio_cua.scene.masking import in_strings
from mio_cua.settings.config import AgentConfig, Settings
from mio_cua.settings.errors import MioError, RecordError, Stopped, TimedOut, UsageError
from mio_cua.settings.folders import expanded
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
        self.watcher: Callable[[Bench], contextlib.AbstractContextManager[object]] = contextlib.nullcontext

    def run(
        self,
        task: Task | str = "",
        *,
        dry_run: bool = False,
        scenario: str | Path | None = None,
        perceive: bool = False,
    ) -> Result:
        """Raises UsageError, before any action, for a wrong task or setting. Every other end is a Result.

        With a `scenario` the desktop is simulated, and `perceive` reads its images anew.
        """
        task = Task(instruction=task) if isinstance(task, str) else task
        if not scenario:
            return self._run(task, self.config, Bench, dry_run)
        file = expanded(scenario).absolute()
        loaded = load_scenario(file)
        simulated = functools.partial(SimulatedBench, scenario=loaded, file=file, perceives=perceive)
        return self._run(*in_scenario(task, self.config, loaded), simulated, dry_run)

    def resume(
        self,
        run_id: str = LAST,
        *,
        unfinished: Verdict | None = None,
        variables: Mapping[str, str] | None = None,
        secrets: Iterable[str] = (),
        window: str | None = None,
    ) -> Result:
        """Goes on with a stored run. `unfinished` says what to do with an action whose outcome can't be told."""
        run = find_run(self.config.artifact_dir, run_id)
        check_resumable(run, self.config, bool(self._planner))
        task, origin = Task.model_validate(run.header.task), run.header.origin
        more: dict[str, object] = {
            "variables": task.variables | dict(variables or {}),
            "secrets": [*task.secrets, *secrets],
        }
        more["window"] = window or (None if run.steps else task.window)
        in_place = functools.partial(Bench, options=DesktopOptions(folder=Path(origin.folder)) if origin else None)
        earlier = Resumption(run, unfinished)
        return self._run(task.model_copy(update=more), settings_of(run, self.config), in_place, earlier=earlier)

    def _run(
        self,
        task: Task,
        settings: Settings,
        new_bench: Callable[..., Bench],
        dry_run: bool = False,
        earlier: Resumption | None = None,
    ) -> Result:
        routine = RoutineRun(task, settings, self._planner) if task.routine else None
        task, settings = (routine.task, routine.settings) if routine else (task, settings)
        self._bench = bench = new_bench(
            settings, secrets=task.secrets, tools=self._tools, confirm=self._confirm, listener=self._on_event
        )
        with signals_stop(bench.waiter), contextlib.closing(bench), self.watcher(bench):
            planner = routine.planner if routine else self._planner or planner_for(settings)
            result = run_task(bench, planner, task, dry_run, earlier)
        if routine:
            routine.keep_mending(result, bench.tell)
        return result

    def stop(self) -> None:
        """Ends the current run as ABORTED. Safe to call from any thread."""
        if self._bench:
            self._bench.waiter.stop("Agent.stop()")


def run_task(
    bench: Bench, planner: Planner, task: Task, dry_run: bool = False, earlier: Resumption | None = None
) -> Result:
    """Opens the bench if need be, and leaves it open, so that the caller can still look at the desktop."""
    start = time.monotonic()
    bench.waiter.limit(bench.settings.task_timeout_s)
    with contextlib.closing(planner):
        origin = bench.origin(planner.kind)
        variables = ({HERE: origin.here} if task.routine else {}) | task.variables
        planner.start(_briefing(bench, task, variables, origin.folder, dry_run))
        # Before the rest, since a run that is going on elsewhere is wrong usage.
        recorder = earlier and Recorder(earlier.run, bench.settings, bench.mask)
        plan: list[PlannedAction] = []
        bench.steps = earlier.run.steps[-1].number if earlier and earlier.run.steps else 0
        ending = Ending("FAIL", tr("The run ended on an unexpected error."))
        try:
            if not (recorder or dry_run):
                recorder = bench.recorder(task.model_dump(mode="json"), planner.kind)
            bench.open(task.window)
            bench.work.variables.update(variables)
            if not task.window:
                _choose_window(bench, planner, earlier)
            if recorder and earlier:
                earlier.restore(bench, planner, recorder)
            if recorder:
                with _filmed(bench, recorder):
                    ending = Loop(bench, planner, task, recorder, earlier).run()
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
                duration=recorder.elapsed if earlier and recorder else round(time.monotonic() - start, 2),
                verified=ending.verified,
                artifacts=str(recorder.folder) if recorder else None,
                usage=planner.usage + earlier.run.usage if earlier else planner.usage,
                variables=in_strings(bench.work.variables, bench.work.conceal) if bench.is_open else {},
                plan=plan,
            )
            if recorder:
                try:
                    recorder.finish(result)
                except RecordError as error:
                    bench.tell(str(error))
    return result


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
            with bench.waiter.doing(frames.take):
                yield
        except (Stopped, TimedOut):
            if gif := frames.video():
                recorder.add_file(LIVE_FILE, gif)
            raise


def status_after(error: BaseException) -> Status:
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


def _briefing(bench: Bench, task: Task, variables: Mapping[str, str], folder: str, dry_run: bool) -> Briefing:
    check_task(task)
    expected = "".join(f"\nAt the end the screen must show: {text}" for text in task.expected)
    return Briefing(
        instruction=task.instruction,
        variables=variables,
        secret_names=list(bench.secrets),
        tools=bench.tools,
        waiter=bench.waiter,
        batch_limit=bench.settings.batch_limit,
        surroundings=f"System: {platform.system()}. Working folder: {folder}{expected}",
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
