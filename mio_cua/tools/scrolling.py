"""Scrolling, by an amount or until something shows."""

from pydantic import Field

from mio_cua.desktop.gestures import Direction
from mio_cua.scene.graph import Scene
from mio_cua.scene.targets import showing
from mio_cua.scene.text import quote
from mio_cua.settings.errors import BrokeOff
from mio_cua.tools.aim import Aim
from mio_cua.tools.definition import Modifiers, Outcome, Pointed
from mio_cua.tools.hands import Hands
from mio_cua.tools.scroll_areas import TAKES_WHEEL, Area, main_area
from mio_cua.tools.seeking import seek
from mio_cua.tools.wheel import OPPOSITE, Wheel
from mio_cua.tools.workspace import Workspace

__all__ = ["Scroll", "main_area", "seek"]


class Scroll(Pointed):
    """Scroll a node, or the main area, by wheel notches or until a text shows."""

    tool, kind, offered, said = "scroll", "input", "hover", ("direction", "amount", "until", "modifiers")
    needs_aim = False

    direction: Direction = "down"
    amount: int = Field(3, ge=-100, le=100)
    until: str | None = Field(None, min_length=1)
    modifiers: Modifiers | None = None

    def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        area, text = aim or main_area(work.scene), self.until
        direction = self.direction if self.amount >= 0 else OPPOSITE[self.direction]
        hands.hold_meanwhile(self.modifiers)
        if not text:
            if (not aim or "scroll" in aim.node.actions) and _holds_controls(area, work.scene):
                Wheel(work, hands, Area(area.node), direction in ("left", "right")).turn(direction, abs(self.amount))
            else:
                hands.scroll(area, direction, abs(self.amount))
            return Outcome()
        within = area.node.box if aim and "scroll" in area.node.actions and area.node.ref else None

        def shows(scene: Scene) -> bool:
            return any(not within or node.box.touches(within) for node in showing(scene, text))

        if not seek(work, hands, area, shows, direction):
            raise BrokeOff("Scrolling didn't bring {text} into view.", text=quote(text))
        return Outcome(confirmed=True)


def _holds_controls(area: Aim, scene: Scene) -> bool:
    """Return whether the wheel could change a value on its way, if it were turned in the middle of the area."""
    lane = area.node.box.grown(-area.node.box.width // 4, 0)
    controls = (node for node in scene.nodes if node.role in TAKES_WHEEL and node.surface == area.node.surface)
    return not area.point and any(node.box.touches(lane) for node in controls)
