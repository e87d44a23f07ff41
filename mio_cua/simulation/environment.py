"""The environment of a session whose desktop is a scenario."""

import contextlib
import functools
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from mio_cua.config.settings import Settings
from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import MioError, UsageError
from mio_cua.core.messages import tr
from mio_cua.core.redaction import Redactor
from mio_cua.core.user_files import FieldError, error_in_file
from mio_cua.desktop.protocols import Desktop
from mio_cua.engine.executor import ActionRunner
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.tool import Catalog
from mio_cua.guard.guard import Guard
from mio_cua.records.format import Origin
from mio_cua.session.environment import Environment
from mio_cua.session.events import Task
from mio_cua.simulation.desktop import SimulatedDesktop
from mio_cua.simulation.format import MAX_MIB, Scenario
from mio_cua.simulation.observing import SimulatedClock, SimulatedObserver, SimulatedWindowReader
from mio_cua.simulation.runner import SimulatedRunner
from mio_cua.simulation.sandbox import SimulatedOptions
from mio_cua.tools.catalog import validation_error

_FILE_CLOCK_S = 0.03
_NO_LIMIT = 10**6


def in_scenario(task: Task, settings: Settings, scenario: Scenario) -> tuple[Task, Settings]:
    """The scenario's own task and values stand in for those that are not given, and it may take all its steps."""
    if not task.routine:
        if not (task.instruction or scenario.task):
            raise UsageError("The scenario has no task of its own.", "Give one.")
        values = {name: value for name, value in scenario.variables.items() if name not in task.secrets}
        own = {"instruction": task.instruction or scenario.task, "variables": values | task.variables}
        task = task.model_copy(update=own)
    offline = {"desktop": "current", "actions_per_minute": _NO_LIMIT, "live_frames_s": 0}
    return task, settings.with_room_for(2 * len(scenario.screens)).model_copy(update=offline)


class Simulation(Environment):
    def __init__(self, scenario: Scenario, file: Path, settings: Settings, tools: Catalog, perceives: bool) -> None:
        """With `perceives`, the scenario's images are read again, in place of its recorded scenes."""
        super().__init__()
        self._scenario = scenario
        self._file = file
        self._tools = tools
        self._perceives = perceives or not settings.tree
        if error := next(self._errors(), None):
            raise error_in_file(file, error, MAX_MIB, settings.encoding)

    def _errors(self) -> Iterator[FieldError]:
        for path, screen in self._scenario.placed_screens():
            if screen.image and not (image := self._file.parent / screen.image).is_file():
                yield FieldError(tr("there is no file at {path}", path=image), *path, "image")
            for number, action in enumerate(screen.actions):
                if why := validation_error(action.do, self._tools):
                    yield FieldError(why, *path, "actions", number, "do")

    def open_desktop(self, scope: CancelScope, vet_file: Callable[[str], Path], exits: contextlib.ExitStack) -> Desktop:
        scenario = self._scenario
        root = exits.enter_context(tempfile.TemporaryDirectory(prefix="scenario-", ignore_cleanup_errors=True))
        self.options = options = SimulatedOptions(
            private_home=True,
            root=Path(root).resolve(),
            named_folder=scenario.folder,
            named_home=scenario.home or scenario.folder,
        )
        options.put({"~/": "", "./": ""} | scenario.files)
        time.sleep(_FILE_CLOCK_S if scenario.files else 0)  # or the verifier would take them for the run's work
        self._desktop = exits.enter_context(contextlib.closing(SimulatedDesktop(scenario, self._file, options, scope)))
        return self._desktop

    def build_engine(
        self, desktop: Desktop, guard: Guard, scope: CancelScope, redactor: Redactor, has_secrets: bool
    ) -> tuple[Runtime, ActionRunner]:
        reader_type = functools.partial(SimulatedWindowReader, self._desktop, self._perceives)
        clock = SimulatedClock(scope, self._desktop)
        runtime = Runtime.build(desktop, guard, clock, redactor, has_secrets, reader_type, SimulatedObserver)
        self._runner = SimulatedRunner(self._desktop, self._tools)
        return replace(runtime, display_paths=self._desktop.options.unrooted), self._runner

    def origin(self, planner: str, settings: Settings) -> Origin:
        folder, home = self._scenario.folder, self._scenario.home or self._scenario.folder
        own = {"folder": folder, "home": home, "scenario": str(self._file)}
        return super().origin(planner, settings).model_copy(update=own)

    def check_step(self) -> None:
        if self._runner.left_the_path:  # the planner isn't told, since that would give the answer away
            raise MioError("{why}", why=self._runner.left_the_path)

    def unfinished(self) -> str | None:
        at, end = self._desktop.at, self._scenario.end
        if end is None or end in self._desktop.by_itself(at):
            return None
        return tr("The run ended on screen {screen}, but the scenario ends on screen {end}.", screen=at, end=end)
