"""What a run comes to, and the file that holds one line for each."""

import fcntl
from pathlib import Path

from pydantic import BaseModel, Field

_FILE = "results.jsonl"


class AgentOutcome(BaseModel):
    status: str
    summary: str = ""
    actions: int = 0
    failed_steps: int = 0
    refused_steps: int = 0
    questions: int = 0  # confirmations that the guard asked for
    seconds: float = 0


class Traffic(BaseModel):
    model_calls: int = 0
    characters: int = 0
    images: int = 0
    model_s: float = 0


class Judged(BaseModel):
    outcome: AgentOutcome
    checks: list[bool]
    setup_s: float


class RunResult(BaseModel):
    task: str
    app: str
    agent: str
    model: str
    folder: str
    judged: Judged | None = None  # none if the harness broke down, which says nothing about the agent
    traffic: Traffic = Field(default_factory=Traffic)


def append_result(out: Path, result: RunResult) -> None:
    with (out / _FILE).open("a", encoding="utf-8") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.write(result.model_dump_json() + "\n")


def read_results(out: Path) -> list[RunResult]:
    return [RunResult.model_validate_json(line) for line in (out / _FILE).read_bytes().splitlines()]
