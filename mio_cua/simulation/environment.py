"""The environment of a session whose desktop is a scenario, with its clock and its observer."""

import contextlib
import functools
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from mio_cua.config.settings import Settings
from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import MioError, UsageError
from mio_cua.core.messages import tr
from mio_cua.core.redaction import Redactor
from mio_cua.core.user_files import FieldError
from mio_cua.core.yaml_files import error_in_file
from mio_cua.desktop.protocols import Desktop
from mio_cua.engine.executor import ActionRunner
from mio_cua.engine.observer import Expected, Observer
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.tool import Catalog
from mio_cua.guard.guard import Guard
from mio_cua.perception.capture import Capture
from mio_cua.perception.scene_builder import Observation
from mio_cua.perception.window_reader import WindowReader
from mio_cua.records.format import Origin
from mio_cua.scene.graph import Scene, fast_replace
from mio_cua.session.environment import Environment
from mio_cua.session.events import Task
from mio_cua.simulation.desktop import SimulatedDesktop
from mio_cua.simulation.format import MAX_MIB, Scenario
from mio_cua.simulation.runner import SimulatedRunner
from mio_cua.simulation.sandbox import SimulatedOptions
from mio_cua.tools.catalog import validation_error

_FILE_CLOCK_S = 0.03
_NO_LIMIT = 10**6


def in_scenario(task: Task, settings: Settings, scenario: Scenario) -> tuple[Task, Settings]:
    """Default to the scenario's own task and values, and raise the limits so that all its steps fit."""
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
        for path, screen in self._scenario.screens_with_paths():
            if screen.image and not (image := self._file.parent / screen.image).is_file():
                yield FieldError(tr("there is no file at {path}", path=image), *path, "image")
            for number, action in enumerate(screen.actions):
                if why := validation_error(action.do, self._tools):
                    yield FieldError(why, *path, "actions", number, "do")

    def open_desktop(self, scope: CancelScope, vet_file: Callable[[str], Path]) -> Desktop:
        scenario = self._scenario
        root = self.exits.enter_context(tempfile.TemporaryDirectory(prefix="scenario-", ignore_cleanup_errors=True))
        self.options = options = SimulatedOptions(
            private_home=True,
            root=Path(root).resolve(),
            named_folder=scenario.folder,
            named_home=scenario.home or scenario.folder,
        )
        options.put({"~/": "", "./": ""} | scenario.files)
        time.sleep(_FILE_CLOCK_S if scenario.files else 0)  # or the verifier would take them for the run's work
        self._desktop = SimulatedDesktop(scenario, self._file, options, scope)
        return self.exits.enter_context(contextlib.closing(self._desktop))

    def build_engine(
        self, desktop: Desktop, guard: Guard, scope: CancelScope, redactor: Redactor, has_secrets: bool
    ) -> tuple[Runtime, ActionRunner]:
        reader_type = functools.partial(SimulatedWindowReader, self._desktop, self._perceives)
        clock = SimulatedClock(scope, self._desktop)
        runtime = Runtime.build(desktop, guard, clock, redactor, has_secrets, reader_type, SimulatedObserver)
        self._runner = SimulatedRunner(self._desktop, self._tools)
        return replace(runtime, display_paths=self._desktop.options.unrooted), self._runner

    def origin(self, planner: str, settings: Settings) -> Origin:
        scenario = self._scenario
        own = {"folder": scenario.folder, "home": scenario.home or scenario.folder, "scenario": str(self._file)}
        return super().origin(planner, settings).model_copy(update=own)

    def check_step(self) -> None:
        if self._runner.left_the_path:  # the planner isn't told, since that would give the answer away
            raise MioError("{why}", why=self._runner.left_the_path)

    def unfinished(self) -> str | None:
        at, end = self._desktop.screen_id, self._scenario.end
        if end is None or end in self._desktop.without_action(at):
            return None
        return tr("The run ended on screen {screen}, but the scenario ends on screen {end}.", screen=at, end=end)


class SimulatedClock(CancelScope):
    """Its waits take no time, and advance to the screen's `then`. Stops and the time limit stay real."""

    def __init__(self, real: CancelScope, desktop: SimulatedDesktop) -> None:
        super().__init__()
        self._real = real
        self._desktop = desktop
        self._skipped_s = 0.0

    def now(self) -> float:
        return time.monotonic() + self._skipped_s

    def check(self) -> None:
        self._real.check()

    def sleep(self, seconds: float) -> None:
        self.check()
        self._skipped_s += max(seconds, 0 if self._desktop.shown.screen.then else 1)
        self._desktop.let_time_pass()


class SimulatedObserver(Observer):
    def refresh(self) -> Scene:
        """Observe the screen that is shown, whose main window is always the target."""
        assert isinstance(self._desktop, SimulatedDesktop)
        self._target.clear()
        for window in self._desktop.shown.surfaces[:1]:
            self._target.select(window, opened_by_us=True)
        return super().refresh()

    def settle(self, expected: Expected | None = None) -> Scene:
        return self.refresh()


class SimulatedWindowReader(WindowReader):
    def __init__(self, simulated: SimulatedDesktop, perceives: bool, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._simulated = simulated
        self._perceives = perceives

    def observe(self, target: str | None) -> Observation:
        shown, redactor = self._simulated.shown, self._redactor
        if shown.screen.image and (self._perceives or not shown.screen.elements):
            self.trees.forget()
            return super().observe(target)
        listed = self.listed(target)
        own = {surface.id for surface in listed.surfaces}
        nodes = (node for node in shown.scene.nodes if node.surface in own)
        nodes = (fast_replace(n, text=redactor(n.text), value=n.value and redactor(n.value)) for n in nodes)
        scene = Scene(listed.window, listed.surfaces, tuple(nodes), listed.others)
        return Observation(scene, Capture(), shown.frame if own else None)  # no pixels are compared
