"""Running a routine: its task, its planner, and the mended copy."""

import difflib
import functools
import itertools
import os
from collections.abc import Callable
from pathlib import Path

from mio_cua.config.providers import STEPS, endpoint_of, provider_name
from mio_cua.config.settings import Settings
from mio_cua.core.errors import UsageError, nearest
from mio_cua.core.folders import expanded
from mio_cua.core.user_files import load_yaml, read_text
from mio_cua.core.variables import HERE
from mio_cua.core.writing import write_file
from mio_cua.planners.base import Planner
from mio_cua.planners.factory import planner_for
from mio_cua.records.format import Result
from mio_cua.records.reader import Run
from mio_cua.routines.format import Routine
from mio_cua.routines.generate.routine import repaired, save_routine
from mio_cua.routines.planner import RoutinePlanner
from mio_cua.session.events import Task


def filled_in(task: Task, routine: Routine) -> Task:
    """With the routine's own words, values and secrets."""
    assert task.routine
    known = [*routine.variables, *routine.secrets, HERE]
    for name in task.variables.keys() - known:
        raise UsageError(
            'The routine has no variable "{name}"; the nearest is "{near}".', name=name, near=nearest(name, known)
        )
    secrets = [name for name in dict.fromkeys((*routine.secrets, *task.secrets)) if name not in task.variables]
    variables = {name: value for name, value in (routine.variables | task.variables).items() if name not in secrets}
    for name in variables.keys() - task.variables.keys():
        if routine.withheld(name):
            raise UsageError(
                "The value of {name} was a password, so the routine doesn't hold it.",
                "Put it in the environment variable {name} and add --secret {name}, or give --var {name}=VALUE.",
                name=name,
            )
    for name in (name for name, value in variables.items() if value is None):
        raise UsageError("The routine needs a value for {name}.", "Give it with --var {name}=VALUE.", name=name)
    fields = {"instruction": routine.task or task.routine.name, "variables": variables, "secrets": secrets}
    return task.model_copy(update=fields)


def check_secrets(task: Task, routine: Routine) -> None:
    """Name the routine's own secret that is missing, since the user may not know that it has one."""
    for name in routine.secrets:
        if name in task.secrets and not os.environ.get(name):
            raise UsageError(
                "The routine types the secret {name}, whose environment variable is not set.",
                "Set it, or give --var {name}=VALUE.",
                name=name,
            )


class RoutineRun:
    def __init__(self, task: Task, settings: Settings, repairer: Planner | None) -> None:
        assert task.routine
        self._file = expanded(task.routine).absolute()
        self._routine = routine = load_yaml(self._file, Routine, encoding=settings.encoding)
        self.task = filled_in(task.model_copy(update={"routine": self._file}), routine)
        check_secrets(self.task, routine)
        self.planner = RoutinePlanner(
            routine, self._file, settings.encoding, (lambda: repairer) if repairer else _model(settings)
        )
        self.settings = settings.with_room_for(len(routine.steps))

    def save_repaired(self, result: Result, tell: Callable[[str], None]) -> None:
        if result.status == "SUCCESS" and result.artifacts:
            try:
                result.mended = self._save_mended(Run(Path(result.artifacts)))
            except UsageError as error:  # the task is done all the same
                tell(str(error))

    def _save_mended(self, run: Run) -> str | None:
        """Beside the old one, with a diff; None if no step was mended."""
        if not any(step.decided and step.decided.improvised for step in run.steps):
            return None
        old = self._file
        names = (f"{old.stem}.mended{number if number > 1 else ''}" for number in itertools.count(1))
        new = next(path for name in names if not (path := old.with_name(name + old.suffix)).exists())
        save_routine(repaired(self._routine, run), new)
        texts = (read_text(path, encoding=self.settings.encoding) for path in (old, new))
        before, after = (text.replace("\r\n", "\n").splitlines(True) for text in texts)
        write_file(new.with_suffix(".diff"), "".join(difflib.unified_diff(before, after, old.name, new.name)).encode())
        return str(new)


def _model(settings: Settings) -> Callable[[], Planner] | None:
    if provider_name(settings) == STEPS:
        return None
    endpoint_of(settings)  # a missing key is told now, not when a step breaks
    return functools.partial(planner_for, settings)
