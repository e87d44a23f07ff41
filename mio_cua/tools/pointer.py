"""Clicking, hovering and dragging."""

from typing import Self

from pydantic import Field, model_validator

from mio_cua.desktop.real_input import Button
from mio_cua.guard.risk import click_risk
from mio_cua.scene.graph import TEXT_INPUTS, Scene
from mio_cua.scene.targets import Query
from mio_cua.scene.text import describe
from mio_cua.tools.definition import Aimed, Outcome, Pointed, Spot, spot
from mio_cua.tools.hands import Aim, Hands
from mio_cua.tools.workspace import Workspace


class Click(Pointed):
    """Click a node. count 2 double-clicks."""

    tool, kind, offered, said = "click", "input", "click", ("button", "count")

    button: Button = "left"
    count: int = Field(1, ge=1, le=3)

    def risk(self, work: Workspace, aim: Aim | None) -> str | None:
        if not aim or self.button != "left":
            return None
        in_dialog = any(s.id == aim.node.surface and s.kind == "dialog" for s in work.scene.surfaces)
        # Only the tree's word for a field spares the question.
        has_fields = any(n.surface == aim.node.surface and n.ref and n.role in TEXT_INPUTS for n in work.scene.nodes)
        return click_risk(aim.node, in_dialog and not has_fields)

    def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        assert aim
        hands.click(aim, self.button, self.count)
        return Outcome()


class Hover(Pointed):
    """Hover over a node."""

    tool, kind, offered, said = "move_mouse", "input", "hover", ()

    def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        assert aim
        hands.hover(aim)
        return Outcome()


class Drag(Aimed):
    """Drag from a node or x1,y1 to another or x2,y2."""

    tool, kind, offered, said = "drag", "input", "drag", ()

    x1: int | None = None
    y1: int | None = None
    to_element_id: int | None = None
    to_target: str | None = None
    x2: int | None = None
    y2: int | None = None

    @property
    def point(self) -> tuple[int | None, int | None]:
        return self.x1, self.y1

    @property
    def end(self) -> Spot:
        return spot(self.to_element_id, self.to_target and Query(self.to_target), (self.x2, self.y2))

    @model_validator(mode="after")
    def _has_an_end(self) -> Self:
        if not self.end.ways:
            raise ValueError("give to_element_id, to_target, or x2 and y2")
        return self

    def aim(self, scene: Scene, shown: Scene) -> Aim | None:
        start = super().aim(scene, shown)
        return start and Aim(start.node, start.point, self.end.resolve(scene, shown, "hover"))

    def words(self, aim: Aim | None = None) -> str:
        return (
            f"{super().words(aim)} to {describe(aim.end.node) if aim and aim.end and not aim.end.point else self.end}"
        )

    def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        assert aim and aim.end
        hands.drag(aim, aim.end)
        return Outcome()
