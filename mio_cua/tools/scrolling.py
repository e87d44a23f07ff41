"""Scrolling, by an amount or until something shows."""

from collections.abc import Callable

from pydantic import Field

from mio_cua.desktop.gestures import Direction
from mio_cua.perception.rest import differences
from mio_cua.scene.diff import diff
from mio_cua.scene.graph import Scene
from mio_cua.scene.surfaces import keyboard_surface
from mio_cua.scene.targets import showing
from mio_cua.scene.text import quote
from mio_cua.settings.errors import BrokeOff
from mio_cua.tools.aim import Aim
from mio_cua.tools.definition import Modifiers, Outcome, Pointed
from mio_cua.tools.hands import Hands
from mio_cua.tools.workspace import Workspace

_OPPOSITE: dict[Direction, Direction] = {"down": "up", "up": "down", "left": "right", "right": "left"}
_PIXELS_A_NOTCH = 150  # more than any toolkit scrolls, so that no row is passed unseen
_MOST_PAGES = 200
_MOST_BLANK_PAGES = 10
_STILL_PAGES = 2  # one may only have been painted late


def main_area(scene: Scene) -> Aim:
    """The largest scrolling node of the topmost surface, or else that surface."""
    popups = [surface for surface in scene.surfaces if surface.kind == "popup"]
    surface = popups[-1] if popups else keyboard_surface(scene.surfaces)
    areas = [node for node in scene.nodes if "scroll" in node.actions and node.surface == surface.id]
    if areas:
        return Aim(max(areas, key=lambda node: node.box.area))
    # At a menu's ends are arrows, which scroll it while the pointer is on them.
    return Aim(surface.as_node("pane"), surface.box.center if popups else None)


def seek(work: Workspace, hands: Hands, area: Aim, found: Callable[[Scene], object], first: Direction = "down") -> bool:
    """Scrolls a page at a time to one end, then to the other, until `found` holds."""
    notches = max(1, area.node.box.height // _PIXELS_A_NOTCH)
    blank = still = 0
    for direction in (first, _OPPOSITE[first]):
        # The way back is over the same empty stretch, and a GTK menu scrolls on beyond its last item.
        most_blank, most_still = _MOST_BLANK_PAGES + blank, _STILL_PAGES + still
        blank = still = 0
        for _ in range(_MOST_PAGES):
            if found(work.scene):
                work.await_tree()  # or the buttons beside what was found would be those of other rows
                return True
            before = work.look
            hands.scroll(area, direction, notches)
            hands.settle()
            moved = differences(before.glance, work.look.glance, but=work.rest.restless)
            blank = 0 if diff(before.scene, work.scene) else blank + 1
            still = still + 1 if blank and not moved else 0
            # Over an empty stretch only the scroll bar moves; but so may an animation at the very end.
            if blank > most_blank or still >= most_still:
                break
    return bool(found(work.scene))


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
        direction = self.direction if self.amount >= 0 else _OPPOSITE[self.direction]
        hands.hold_meanwhile(self.modifiers)
        if not text:
            hands.scroll(area, direction, abs(self.amount))
            return Outcome()
        within = area.node.box if aim and "scroll" in area.node.actions else None

        def shows(scene: Scene) -> bool:
            return any(not within or node.box.touches(within) for node in showing(scene, text))

        if not seek(work, hands, area, shows, direction):
            raise BrokeOff("Scrolling didn't bring {text} into view.", text=quote(text))
        return Outcome(confirmed=True)
