"""What a planner asks for, and what comes back."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from mio_cua.desktop.common.routes import Route

Effect = Literal["confirmed", "changed", "no_change", "refused", "failed"]


class Call(BaseModel):
    """A tool's name and its arguments."""

    tool: str
    args: dict[str, Any] = Field(default_factory=dict)


class Receipt(BaseModel):
    action: str  # the call in words, with its target as it was resolved
    effect: Effect
    detail: str = ""
    diff: list[str] = Field(default_factory=list)
    doubts: list[str] = Field(default_factory=list)  # what it could not verify; `detail` says it too
    output: str | None = None
    route: Route | None = None
    node_id: int | None = None
    timings_ms: dict[str, float] = Field(default_factory=dict)

    @property
    def delivered(self) -> bool:
        return self.effect not in ("refused", "failed")

    @property
    def outcome(self) -> str:
        said = "; ".join(filter(None, (self.detail, *self.diff)))
        return f"{self.effect}: {said}" if said else self.effect


class PlannedAction(BaseModel):
    """One line of a dry run's plan."""

    call: Call
    action: str
    target: str | None = None
    risk: str | None = None
    problem: str | None = None
