"""Clicking, hovering and dragging."""

from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field, model_validator

from mio_cua.core.errors import ActionError
from mio_cua.core.messages import tr
from mio_cua.desktop.common.gestures import Button
from mio_cua.engine.driver import InputDriver
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.selectors import ResolvedTarget, Selector
from mio_cua.engine.text.commit import check_commit_by_click
from mio_cua.engine.tool import Modifiers, NodeTool, PointTool, ToolResult, selector_for
from mio_cua.scene.graph import Scene
from mio_cua.scene.targets import Query
from mio_cua.scene.text import describe


class Click(PointTool):
    """Click a node. count 2 double-clicks; hold_s long-presses."""

    tool, kind, required_action, said = "click", "input", "click", ("button", "count", "hold_s", "modifiers")

    button: Button = "left"
    count: int = Field(1, ge=1, le=3)
    # A model is asked for whole seconds, since local servers hold only whole numbers to their bounds.
    hold_s: float = Field(0, ge=0, le=10, json_schema_extra={"type": "integer"})
    modifiers: Modifiers | None = None

    def risk(self, work: Runtime, target: ResolvedTarget | None) -> str | None:
        return work.risks.of_click(target.node, target.point, self.button, self.count) if target else None

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        assert target
        hands.hold_modifiers(self.modifiers)
        hands.click(target, self.button, self.count, self.hold_s)
        return replace(check_commit_by_click(work, hands, target.node), confirmed=False)


class Hover(PointTool):
    """Hover over a node."""

    tool, kind, required_action, said = "move_mouse", "input", "hover", ()

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        assert target
        hands.hover(target)
        return ToolResult()


class Drag(NodeTool):
    """Drag from a node or x1,y1 to another or x2,y2, through the [x,y] points in via."""

    tool, kind, required_action, said = "drag", "input", "drag", ("modifiers",)

    x1: int | None = None
    y1: int | None = None
    to_element_id: int | None = None
    to_target: str | None = None
    x2: int | None = None
    y2: int | None = None
    via: list[Annotated[list[int], Field(min_length=2, max_length=2)]] = Field(default_factory=list, max_length=200)
    modifiers: Modifiers | None = None

    @property
    def point(self) -> tuple[int | None, int | None]:
        return self.x1, self.y1

    @property
    def end(self) -> Selector:
        return selector_for(self.to_element_id, self.to_target and Query(self.to_target), (self.x2, self.y2))

    @model_validator(mode="after")
    def _has_an_end(self) -> Self:
        if not self.end.ways:
            raise ValueError(tr("give one of these: {ways}", ways="to_element_id; to_target; x2, y2"))
        return self

    def resolve(self, scene: Scene, shown: Scene) -> ResolvedTarget | None:
        start = super().resolve(scene, shown)
        if not all(scene.surface_at((x, y)) for x, y in self.via):
            raise ActionError("The point is outside the part of the window that takes input.")
        return start and ResolvedTarget(start.node, start.point, self.end.resolve(scene, shown, "hover"))

    def risk(self, work: Runtime, target: ResolvedTarget | None) -> str | None:
        return work.risks.of_drop(target.end.node, target.end.point) if target and target.end else None

    def words(self, target: ResolvedTarget | None = None) -> str:
        return f"{super().words(target)} to {describe(target.end.node) if target and target.end and not target.end.point else self.end}"

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        assert target and target.end
        hands.hold_modifiers(self.modifiers)
        hands.drag(target, [(x, y) for x, y in self.via])
        return ToolResult()
