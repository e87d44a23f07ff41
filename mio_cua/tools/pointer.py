"""Clicking, hovering and dragging."""

from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field, model_validator

from mio_cua.desktop.gestures import Button
from mio_cua.scene.graph import Scene
from mio_cua.scene.targets import Query
from mio_cua.scene.text import describe
from mio_cua.settings.errors import ActionError
from mio_cua.settings.messages import tr
from mio_cua.tools.aim import Aim, Spot
from mio_cua.tools.committing import check_commit_by_click
from mio_cua.tools.definition import Aimed, Modifiers, Outcome, Pointed, spot
from mio_cua.tools.hands import Hands
from mio_cua.tools.workspace import Workspace


class Click(Pointed):
    """Click a node. count 2 double-clicks; hold_s long-presses."""

    tool, kind, offered, said = "click", "input", "click", ("button", "count", "hold_s", "modifiers")

    button: Button = "left"
    count: int = Field(1, ge=1, le=3)
    # A model is asked for whole seconds, since local servers hold only whole numbers to their bounds.
    hold_s: float = Field(0, ge=0, le=10, json_schema_extra={"type": "integer"})
    modifiers: Modifiers | None = None

    def risk(self, work: Workspace, aim: Aim | None) -> str | None:
        return work.risks.of_click(aim.node, aim.point, self.button, self.count) if aim else None

    def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        assert aim
        hands.hold_meanwhile(self.modifiers)
        hands.click(aim, self.button, self.count, self.hold_s)
        return replace(check_commit_by_click(work, hands, aim.node), confirmed=False)


class Hover(Pointed):
    """Hover over a node."""

    tool, kind, offered, said = "move_mouse", "input", "hover", ()

    def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        assert aim
        hands.hover(aim)
        return Outcome()


class Drag(Aimed):
    """Drag from a node or x1,y1 to another or x2,y2, through the [x,y] points in via."""

    tool, kind, offered, said = "drag", "input", "drag", ("modifiers",)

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
    def end(self) -> Spot:
        return spot(self.to_element_id, self.to_target and Query(self.to_target), (self.x2, self.y2))

    @model_validator(mode="after")
    def _has_an_end(self) -> Self:
        if not self.end.ways:
            raise ValueError(tr("give one of these: {ways}", ways="to_element_id; to_target; x2, y2"))
        return self

    def aim(self, scene: Scene, shown: Scene) -> Aim | None:
        start = super().aim(scene, shown)
        if not all(scene.surface_at((x, y)) for x, y in self.via):
            raise ActionError("The point is outside the part of the window that takes input.")
        return start and Aim(start.node, start.point, self.end.resolve(scene, shown, "hover"))

    def risk(self, work: Workspace, aim: Aim | None) -> str | None:
        return work.risks.of_drop(aim.end.node, aim.end.point) if aim and aim.end else None

    def words(self, aim: Aim | None = None) -> str:
        return (
            f"{super().words(aim)} to {describe(aim.end.node) if aim and aim.end and not aim.end.point else self.end}"
        )

    def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        assert aim and aim.end
        hands.hold_meanwhile(self.modifiers)
        hands.drag(aim, [(x, y) for x, y in self.via])
        return Outcome()
