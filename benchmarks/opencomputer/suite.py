"""Reads the suite's tasks from a checkout, and draws among them."""

import json
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

MIN_APPS = 7
_TASKS = "task_generator/tasks"


class InputFile(BaseModel):
    source: Path
    target: Path


class Check(BaseModel):
    """A verifier's command, with either the value that a key of its answer must have or an expression about it."""

    command: str = ""
    description: str = ""
    key: str | None = None
    expected: Any = None
    eval: str | None = None
    judge: str | None = None


class SuiteTask(BaseModel):
    id: str
    app: str
    instruction: str
    files: list[InputFile]
    checks: list[Check]
    verifier: Path

    @property
    def obstacle(self) -> str | None:
        """Return why no agent could pass the checks here, if that is known beforehand."""
        commands = " ".join(check.command for check in self.checks)
        if any(check.judge for check in self.checks):
            return "a check needs a model as its judge"
        if not all(file.source.is_file() for file in self.files):
            return "an input file is missing"
        if self.app == "audacity" and ".aup" in commands:
            return "the checks read an Audacity 2 project, which Audacity 3 can't write"
        return None


def load_tasks(checkout: Path, task_list: Path) -> dict[str, SuiteTask]:
    """Load the tasks of a list whose lines end in a task's id."""
    lines = [line.split() for line in task_list.read_text(encoding="utf-8").splitlines()]
    return {words[-1]: _load(checkout, words[-1]) for words in lines if words and not words[0].startswith("#")}


def _load(checkout: Path, task_id: str) -> SuiteTask:
    folder = checkout / _TASKS / task_id
    given = json.loads((folder / "task.json").read_bytes())
    files = given.get("env", {}).get("files", [])
    return SuiteTask(
        id=task_id,
        app=given["app"],
        instruction=given["task"],
        files=[InputFile(source=folder / "env" / file["filename"], target=file["sandbox_path"]) for file in files],
        checks=given["verification"],
        verifier=checkout / "verifiers" / given["app"] / f"{given['app']}.py",
    )


def draw(tasks: Sequence[SuiteTask], count: int, seed: int) -> list[SuiteTask]:
    """Sample uniformly, again and again until enough applications are in. LibreOffice's programs count as one."""

    def spread(some: Sequence[SuiteTask]) -> int:
        return len({task.app.partition("_")[0] for task in some})

    needed, generator = min(MIN_APPS, count), random.Random(seed)
    if count > len(tasks) or spread(tasks) < needed:
        raise ValueError(f"{len(tasks)} tasks in {spread(tasks)} applications are too few for this draw")
    ordered = sorted(tasks, key=lambda task: task.id)
    while spread(sample := generator.sample(ordered, count)) < needed:
        pass
    return sample
