"""Scrolling, by an amount or until something shows."""

from pydantic import Field

from mio_cua.core.errors import PartialInputError
from mio_cua.desktop.common.gestures import Direction
from mio_cua.engine.driver import InputDriver
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.scrolling.areas import TAKES_WHEEL, Area, main_area
from mio_cua.engine.scrolling.search import scroll_until
from mio_cua.engine.scrolling.wheel import OPPOSITE, Wheel
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.tool import Modifiers, PointTool, ToolResult
from mio_cua.scene.graph import Scene
from mio_cua.scene.targets import showing
from mio_cua.scene.text import quote


class Scroll(PointTool):
    """Scroll a node, or the main area, by wheel notches or until a text shows."""

    tool, kind, required_action, said = "scroll", "input", "hover", ("direction", "amount", "until", "modifiers")
    needs_target = False

    direction: Direction = "down"
    amount: int = Field(3, ge=-100, le=100)
    until: str | None = Field(None, min_length=1)
    modifiers: Modifiers | None = None

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        area, text = target or main_area(work.scene), self.until
        direction = self.direction if self.amount >= 0 else OPPOSITE[self.direction]
        hands.hold_modifiers(self.modifiers)
        if not text:
            if (not target or "scroll" in target.node.actions) and _holds_controls(area, work.scene):
                Wheel(work, hands, Area(area.node), direction in ("left", "right")).turn(direction, abs(self.amount))
            else:
                hands.scroll(area, direction, abs(self.amount))
            return ToolResult()
        within = area.node.box if target and "scroll" in area.node.actions and area.node.ref else None

        def shows(scene: Scene) -> bool:
            return any(not within or node.box.touches(within) for node in showing(scene, text))

        if not scroll_until(work, hands, area, shows, direction):
            raise PartialInputError("Scrolling didn't bring {text} into view.", text=quote(text))
        return ToolResult(confirmed=True)


def _holds_controls(area: ResolvedTarget, scene: Scene) -> bool:
    """Return whether the wheel could change a value on its way, if it were turned in the middle of the area."""
    lane = area.node.box.grown(-area.node.box.width // 4, 0)
    controls = (node for node in scene.nodes if node.role in TAKES_WHEEL and node.surface == area.node.surface)
    return not area.point and any(node.box.touches(lane) for node in controls)
