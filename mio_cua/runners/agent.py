"""The SDK's Agent: prepares a bench and a planner for each run."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from mio_cua.agent.resume import Resumption, UnfinishedPolicy
from mio_cua.agent.resume_settings import check_resumable, settings_of
from mio_cua.agent.run import run_task
from mio_cua.config.settings import AgentConfig, Settings
from mio_cua.core.folders import expanded
from mio_cua.desktop.options import DesktopOptions
from mio_cua.guard.confirmation import Confirm
from mio_cua.guard.stop import signals_stop
from mio_cua.planners.base import Planner
from mio_cua.planners.factory import planner_for
from mio_cua.records.format import Result
from mio_cua.records.history import LAST, find_run
from mio_cua.routines.run import RoutineRun
from mio_cua.session.events import Listener, Task
from mio_cua.session.session import Bench
from mio_cua.simulation.environment import SimulatedBench, in_scenario
from mio_cua.simulation.format import load_scenario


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
        loaded = load_scenario(file, self.config.encoding)
        simulated = functools.partial(SimulatedBench, scenario=loaded, file=file, perceives=perceive)
        return self._run(*in_scenario(task, self.config, loaded), simulated, dry_run)

    def resume(
        self,
        run_id: str = LAST,
        *,
        unfinished: UnfinishedPolicy | None = None,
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
        with signals_stop(bench.scope), contextlib.closing(bench), self.watcher(bench):
            planner = routine.planner if routine else self._planner or planner_for(settings)
            result = run_task(bench, planner, task, dry_run, earlier)
        if routine:
            routine.save_repaired(result, bench.tell)
        return result

    def stop(self) -> None:
        """Ends the current run as ABORTED. Safe to call from any thread."""
        if self._bench:
            self._bench.scope.stop("Agent.stop()")
