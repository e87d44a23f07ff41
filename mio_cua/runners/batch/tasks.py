"""Reads a batch's tasks, and checks them all before any is run."""

import functools
import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mio_cua.agent.routines import filled_in
from mio_cua.agent.running import check_task
from mio_cua.agent.task import Task
from mio_cua.formats.batch import MAX_TASKS, Line, read_lines, read_rows
from mio_cua.formats.routine import Routine
from mio_cua.formats.steps import parse_steps
from mio_cua.planners.model.profiles import STEPS, provider_name
from mio_cua.planners.routine import check_steps
from mio_cua.settings.config import Settings
from mio_cua.settings.errors import UsageError
from mio_cua.settings.folders import expanded
from mio_cua.settings.messages import tr
from mio_cua.settings.userfiles import fault_on, load_yaml
from mio_cua.tools.catalogue import catalogue


@dataclass(frozen=True)
class BatchTask:
    id: str  # its own, or else its line's number
    key: str  # what it is known by in the results: its own id, or else what it says, so that lines may move
    digest: str
    task: Task


class Reader:
    def __init__(self, settings: Settings, variables: Mapping[str, str], secrets: Sequence[str]) -> None:
        """The `variables` and `secrets` are for every task."""
        self._by_steps, self._variables, self._secrets = (
            provider_name(settings) == STEPS,
            dict(variables),
            list(secrets),
        )
        self._routine = functools.cache(_checked_routine)

    def of_lines(self, file: Path) -> list[BatchTask]:
        return self._checked(file, read_lines(file))

    def of_rows(self, routine: Path, table: Path, tell: Callable[[str], None]) -> list[BatchTask]:
        return self._checked(table, self._lines_of(expanded(routine).absolute(), table, tell))

    def _lines_of(self, file: Path, table: Path, tell: Callable[[str], None]) -> Iterator[tuple[int, Line]]:
        routine = self._routine(file)
        known = {*routine.variables, *routine.secrets}
        spelled = {name.lower(): name for name in ("id", *sorted(known))}
        for count, (number, cells) in enumerate(read_rows(table, spelled.keys())):
            row = {name if name in known else spelled.get(name.lower(), name): cell for name, cell in cells.items()}
            id_ = None if "id" in known else row.pop("id", "").strip()[:200]
            if not count and (unused := ", ".join(name for name in row if name not in known)):
                # A mistyped heading would leave its variable with the value from the recording.
                if unfilled := ", ".join(name for name in routine.variables if name not in row | self._variables):
                    raise UsageError(
                        "{path}: the routine has no variable for the column {unused}, and no column for {unfilled}.",
                        "Rename the column, or give the variable with --var.",
                        path=table,
                        unused=unused,
                        unfilled=unfilled,
                    )
                tell(tr("The routine has no variable for the column {unused}.", unused=unused))
            yield number, Line(id=id_, routine=file, variables={name: row[name] for name in row if name in known})

    def _checked(self, file: Path, lines: Iterable[tuple[int, Line]]) -> list[BatchTask]:
        tasks, seen = list[BatchTask](), Counter[str]()
        for number, line in lines:
            if len(tasks) == MAX_TASKS:
                raise UsageError("{path} holds more than {limit} tasks.", path=file, limit=MAX_TASKS)
            try:
                task = self._task(line, file.absolute().parent)
            except UsageError as error:
                raise fault_on(file, number, error) from None
            digest = _digest(task)
            seen[key := f"id {line.id}" if line.id else digest] += 1
            if line.id and seen[key] > 1:
                raise fault_on(file, number, tr('"{key}" is given twice', key=line.id))
            tasks.append(BatchTask(line.id or str(number), key if line.id else f"{key} {seen[key]}", digest, task))
        if not tasks:
            raise UsageError("There is no task in {path}.", path=file)
        return tasks

    def _task(self, line: Line, folder: Path) -> Task:
        file = line.routine and folder / expanded(line.routine)
        variables = self._variables | line.variables
        task = Task(
            instruction=line.instruction or "",
            routine=file,
            variables=variables,
            secrets=self._secrets,
            expect=line.expect,
        )
        check_task(filled_in(task, self._routine(file)) if file else task)
        if self._by_steps and not file:
            parse_steps(task.instruction, [*variables, *self._secrets])
        return task

    def secrets_of(self, tasks: Iterable[BatchTask]) -> set[str]:
        whole = (filled_in(t.task, self._routine(t.task.routine)) if t.task.routine else t.task for t in tasks)
        return {name for task in whole for name in task.secrets}


def _checked_routine(file: Path) -> Routine:
    check_steps(routine := load_yaml(file, Routine), file, catalogue(()))
    return routine


def _digest(task: Task) -> str:
    """A routine counts by its name, so that repairing it, or taking its mended copy, repeats nothing."""
    what = re.sub(r"(\.mended\d*)+$", "", task.routine.stem) if task.routine else task.instruction.strip()
    return hashlib.sha256(json.dumps([what, task.variables], sort_keys=True).encode()).hexdigest()[:16]
