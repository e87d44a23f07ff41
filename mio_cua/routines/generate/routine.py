"""A whole routine from a run, a mended one, and their files."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mio_cua.core.errors import UsageError
from mio_cua.core.messages import tr
from mio_cua.core.variables import variable_names
from mio_cua.core.writing import write_file, write_numbered
from mio_cua.records.reader import Run
from mio_cua.records.yaml_text import OneLine, dump_yaml
from mio_cua.routines.format import Fingerprint, Routine
from mio_cua.routines.generate.steps import StepGenerator
from mio_cua.tools.catalog import spec_of
from mio_cua.vision.images import Image, to_png


@dataclass
class GeneratedRoutine:
    routine: Routine
    pictures: list[tuple[Fingerprint, Image]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def routine_of(run: Run, named: Mapping[str, str]) -> GeneratedRoutine:
    """`named` are values of the run that the user wants as variables."""
    if run.status != "SUCCESS":
        raise UsageError(
            "Run {id} ended as {status}, and a routine needs a successful one.",
            id=run.header.task_id,
            status=run.status,
        )
    maker = StepGenerator(run, named)
    steps = maker.steps(run.steps, name_typed=True)
    if not any(spec_of(step.do).kind != "read" for step in steps):
        raise UsageError("Run {id} did nothing that could be repeated.", id=run.header.task_id)
    steps += maker.checks(steps[-1])
    values, written = maker.values, str([step.model_dump() for step in steps])
    used = set(variable_names(written))
    for name in named.keys() - used:
        raise UsageError("The value of {name} is in none of the run's steps.", name=name)
    secrets = [*run.header.task.get("secrets", ()), *["password"] * ("password" not in values.defaults)]
    routine = Routine(
        task=values.templated(run.task),
        variables={name: value for name, value in values.defaults.items() if name in used},
        secrets=tuple(name for name in dict.fromkeys(secrets) if name in used),
        steps=steps,
    )
    for name in filter(routine.withheld, routine.variables):
        values.notes.append(
            tr(
                "The value of {name} was a password, so it was not recorded. Give it with --secret or --var.",
                name=name,
            )
        )
    tools = {step.call.tool for step in run.steps}
    if tools & {"list_dir", "search_files"} and tools & {"move_file", "move_files"}:
        values.notes.append(tr("The files that it moves are those that were chosen in this run."))
    return GeneratedRoutine(routine, maker.pictures, values.notes)


def repaired(old: Routine, run: Run) -> GeneratedRoutine:
    """The routine with what a model did in place of each step that broke."""
    maker, steps = StepGenerator(run, {}), []
    for place, step in enumerate(old.steps):
        own = [done for done in run.steps if done.decided and done.decided.place == place]
        by_model = [done for done in own if done.decided and done.decided.improvised]
        worked_after_all = own and own[-1].delivered and own[-1] not in by_model  # once the run was resumed
        if not by_model or worked_after_all:
            steps.append(step)
            continue
        was_sent = [step.model_copy(update={"effect": None})] * bool(own[0].sent)
        steps += [*was_sent, *maker.steps(by_model, name_typed=False)]
    asked = {name: None for name, value in maker.values.defaults.items() if value is None}
    return GeneratedRoutine(
        old.model_copy(update={"steps": steps, "variables": old.variables | asked}), maker.pictures, maker.values.notes
    )


def save_routine(made: GeneratedRoutine, path: Path) -> None:
    folder = path.with_suffix(".pictures")
    for number, (mark, picture) in enumerate(made.pictures, 1):
        mark.picture = write_numbered(folder, number, to_png(picture))

    def compact(step: dict[str, Any]) -> object:
        parts = {name: OneLine(part) if isinstance(part, dict) else part for name, part in step.items()}
        return parts["do"] if list(parts) == ["do"] and isinstance(parts["do"], str) else parts

    data: dict[str, Any] = {"version": made.routine.version} | made.routine.model_dump(
        exclude_defaults=True, by_alias=True
    )
    write_file(path, dump_yaml(data | {"steps": [compact(step) for step in data["steps"]]}).encode())
