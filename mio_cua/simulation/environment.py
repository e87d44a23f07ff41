"""A bench whose desktop is a scenario."""

import tempfile
import time
from pathlib import Path
from typing import Any

from mio_cua.config.settings import Settings
from mio_cua.core.errors import MioError, UsageError
from mio_cua.core.messages import tr
from mio_cua.core.user_files import FieldError, error_in_file
from mio_cua.desktop.protocols import Desktop
from mio_cua.engine.calls import Receipt
from mio_cua.guard.guard import Guard
from mio_cua.records.format import Origin
from mio_cua.session.events import Task
from mio_cua.session.session import Bench
from mio_cua.simulation.desktop import SimulatedDesktop
from mio_cua.simulation.format import MAX_MIB, Scenario
from mio_cua.simulation.runner import SimulatedExecutor, SimulatedWorkspace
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
    return task, settings.with_room_for(2 * len(scenario.screens))


class SimulatedBench(Bench):
    executor: SimulatedExecutor

    def __init__(self, settings: Settings, scenario: Scenario, file: Path, perceives: bool, **others: Any) -> None:
        offline = {"desktop": "current", "actions_per_minute": _NO_LIMIT, "live_frames_s": 0}
        super().__init__(settings.model_copy(update=offline), **others)
        self._scenario, self._file, self._perceives = scenario, file, perceives or not settings.tree
        self._check_scenario()

    def _check_scenario(self) -> None:
        for place, screen in self._scenario.placed_screens():
            faults: list[FieldError] = []
            if screen.image and not (image := self._file.parent / screen.image).is_file():
                faults.append(FieldError(tr("there is no file at {path}", path=image), *place, "image"))
            for number, action in enumerate(screen.actions):
                if why := validation_error(action.do, self.tools):
                    faults.append(FieldError(why, *place, "actions", number, "do"))
            if faults:
                raise error_in_file(self._file, faults[0], MAX_MIB, self.settings.encoding)

    def _open_desktop(self) -> Desktop:
        scenario = self._scenario
        root = self._exits.enter_context(tempfile.TemporaryDirectory(prefix="scenario-", ignore_cleanup_errors=True))
        self.options = options = SimulatedOptions(
            private_home=True,
            root=Path(root).resolve(),
            named_folder=scenario.folder,
            named_home=scenario.home or scenario.folder,
        )
        options.put({"~/": "", "./": ""} | scenario.files)
        time.sleep(_FILE_CLOCK_S if scenario.files else 0)  # or the judge would take them for the run's work
        self._desktop = SimulatedDesktop(scenario, self._file, options, self.scope)
        return self._desktop

    def _equip(self, desktop: Desktop, guard: Guard) -> None:
        self.work = work = SimulatedWorkspace(self._desktop, guard, self.scope, self.redactor, self._perceives)
        self.executor = SimulatedExecutor(work, self.tools, self.secrets)

    def origin(self, planner: str) -> Origin:
        folder, home = self._scenario.folder, self._scenario.home or self._scenario.folder
        return super().origin(planner).model_copy(update={"folder": folder, "home": home, "scenario": str(self._file)})

    def act(self, *arguments: Any, **named: Any) -> Receipt:
        receipt = super().act(*arguments, **named)
        if self.executor.left_the_path:  # the planner isn't told, since that would give the answer away
            raise MioError("{why}", why=self.executor.left_the_path)
        return receipt

    def unfinished(self) -> str | None:
        at, end = self._desktop.at, self._scenario.end
        if end is None or end in self._desktop.by_itself(at):
            return None
        return tr("The run ended on screen {screen}, but the scenario ends on screen {end}.", screen=at, end=end)
