"""The tools that a server adds. They are about calls and tasks, so the desk does them and not the executor."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from mio_cua.core.messages import tr
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.tool import MAX_WAIT_S, Tool
from mio_cua.tools.wait import PATIENCE_S, Expect, WaitFor

MAX_STEPS = 50


class Act(Tool):
    """Do steps in order, with nothing between them, until one is refused or fails. \
A step is {"tool": NAME, ...its arguments}. A step with a target waits up to 10 s for it. \
After a step that opens a dialog or menu, name a target or put a wait_for before more keys."""

    tool, kind = "act", "input"

    steps: list[dict[str, Any]] = Field(min_length=1, max_length=MAX_STEPS)


class Record(Tool):
    """start keeps the last seconds of the target window in memory; save writes them as a video; stop drops them."""

    tool, kind = "record", "write"

    action: Literal["start", "save", "stop"]
    seconds: int = Field(60, ge=1, le=MAX_WAIT_S)
    path: str | None = Field(None, pattern=r"(?i)\.(gif|mp4)$", description="A new .gif or .mp4; stop may have one too")

    @model_validator(mode="after")
    def _has_a_path(self) -> Self:
        if self.action == "save" and not self.path:
            raise ValueError(tr("give path"))
        return self


class Status(Tool):
    """Whether mio-cua is ready, busy or stopped; its desktop, target window and record. Answers at once."""

    tool, kind = "status", "read"


class Pause(Tool):
    """Hand over to the person, as for a login. All calls end, and are refused until the person lets you go on."""

    tool, kind = "pause", "write"

    reason: str = Field("", max_length=200, description="Shown to the person")


class RunTask(Tool):
    """Hand a whole task to mio-cua's own agent, or have it do a routine file. With no model set, \
the task must be plain steps: open calculator; type "6*7"; press enter; expect "42"."""

    tool, kind = "run_task", "input"

    task: str | None = None
    routine: str | None = None
    variables: list[str] = Field(default_factory=list, description="Each NAME=VALUE")
    expect: list[str] = Field(default_factory=list, description="Texts that must show at the end")
    window: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _as_callers_write_it(cls, values: Any) -> Any:
        if isinstance(values, dict) and isinstance(given := values.get("variables"), dict):
            values = values | {"variables": [f"{name}={value}" for name, value in given.items()]}
        if isinstance(values, dict) and isinstance(values.get("expect"), str):
            values = values | {"expect": [values["expect"]]}
        return values

    @model_validator(mode="after")
    def _one_thing(self) -> Self:
        if bool(self.task) == bool(self.routine):
            raise ValueError(tr("give task or routine"))
        if not all("=" in pair for pair in self.variables):
            raise ValueError(tr("variables: give each as NAME=VALUE"))
        return self


class GuardedExpect(Expect):
    """Wait up to 10 s until a text shows, a node is in a state, or a file exists or holds a text; else fail."""

    def risk(self, work: Runtime, target: ResolvedTarget | None) -> str | None:
        """Here it is not the user who writes the step."""
        return work.paths.risk(self.path) if self.path else None


class BoundedWaitFor(WaitFor):
    """Wait until a text shows, or with absent until it has gone."""

    timeout_s: float = Field(PATIENCE_S, ge=0, le=MAX_WAIT_S)
