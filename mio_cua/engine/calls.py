"""A tool call, and the receipt that comes back."""

import json
from typing import Any, Literal

from pydantic import BaseModel, Field

from mio_cua.core.trace import TraceEvent
from mio_cua.desktop.common.routes import Route

Effect = Literal["confirmed", "changed", "no_change", "refused", "failed"]


class Call(BaseModel):
    """A tool's name and its arguments."""

    tool: str
    args: dict[str, Any] = Field(default_factory=dict)


def call_as_json(call: Call) -> str:
    return f"{call.tool} {json.dumps(call.args, ensure_ascii=False)}"


class ReceiptData(BaseModel):
    """The facts that code needs. `detail` and `diff` are for people and models, and are never parsed."""

    paths: list[str] = Field(default_factory=list)  # the files and folders written, or moved to
    settings_written: list[str] = Field(default_factory=list)  # the application's own configuration files
    messages: list[str] = Field(default_factory=list)  # what the application said in answer, errors first
    has_error: bool = False  # whether one of the messages is worded as a failure
    saved: bool | None = None  # whether the document is saved; None unless that changed, or the action was a save
    pixels_only: bool = False  # the window looks different, but no node changed
    next_offset: int | None = None  # where the rest of a paginated output starts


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
    data: ReceiptData = Field(default_factory=ReceiptData)
    trace: list[TraceEvent] = Field(default_factory=list, repr=False)

    @property
    def delivered(self) -> bool:
        return self.effect not in ("refused", "failed")

    @property
    def explanation(self) -> str:
        return "; ".join(filter(None, (self.detail, *self.diff)))

    @property
    def outcome(self) -> str:
        return f"{self.effect}: {self.explanation}" if self.explanation else self.effect


class PlannedAction(BaseModel):
    """One line of a dry run's plan."""

    call: Call
    action: str
    target: str | None = None
    risk: str | None = None
    problem: str | None = None
