"""Sends one action's input by a route that is open, and keeps track of what was sent."""

from collections.abc import Callable
from dataclasses import dataclass

from mio_cua.desktop.interface import NotInBackground
from mio_cua.desktop.real_input import Button, Direction
from mio_cua.formats.actions import Route
from mio_cua.formats.keys import Chord
from mio_cua.perception.eyes import timed
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import CONTAINERS, STATIC, Node, Scene, Window
from mio_cua.scene.surfaces import covers, free_points, keyboard_surface
from mio_cua.scene.text import describe
from mio_cua.settings.errors import ActionError, BrokeOff
from mio_cua.settings.messages import tr
from mio_cua.tools.workspace import Workspace

_DRAG_POINTS = 16


@dataclass(frozen=True)
class Aim:
    node: Node
    point: Point | None = None  # only where the call gave coordinates
    end: "Aim | None" = None  # of a drag


class Hands:
    def __init__(self, work: Workspace) -> None:
        self._work = work
        self._unsettled = False
        self._touched: list[Box] = []  # the controls that a click lights up or lets fade
        self.sent = False
        self.route: Route | None = None
        self.remarks: list[str] = []
        self.pointer_spots: list[Point] = []

    @property
    def background(self) -> bool:
        return self._work.settings.input == "background"

    def settle(self) -> Scene:
        if self._unsettled:
            touched, self._touched, self._unsettled = self._touched, [], False
            self._work.settle(touched)
        return self._work.scene

    def send(self, route: Route | None, deliver: Callable[[], object]) -> None:
        self._work.waiter.check()
        before = self.sent, self._unsettled, self.route
        self.sent, self._unsettled, self.route = True, True, route
        try:
            with timed(self._work.timings, "input"):
                deliver()
        except ActionError as error:
            if not isinstance(error, BrokeOff):
                self.sent, self._unsettled, self.route = before
            raise

    def click(self, aim: Aim, button: Button = "left", count: int = 1) -> None:
        desktop, ref = self._work.desktop, aim.node.ref
        if ref and (button, count, aim.point) == ("left", 1, None) and self._by_tree(aim):
            self.send("accessibility", lambda: desktop.tree.invoke(ref))
        else:
            surface, point = self._reach(aim)
            scene = self._work.scene
            lit = () if aim.point else (aim.node, scene.focused, scene.node_at(self.pointer_spots[-2]))
            self._touched = [node.box for node in lit if node and node.role not in CONTAINERS]
            self.send("real", lambda: desktop.pointer.click(surface, point, button, count))

    def _by_tree(self, aim: Aim) -> bool:
        """Whether to go through the tree: the pointer may not be used, or can't get there."""
        if self.background:
            return True
        if self._work.settings.input == "real" or self.point_on(aim):
            return False
        self.remarks.append(tr("the pointer can't reach it, so it was activated through the tree"))
        return True

    def hover(self, aim: Aim) -> None:
        _, point = self._reach(aim)
        self.send("real", lambda: self._work.desktop.pointer.move(point))

    def scroll(self, aim: Aim, direction: Direction, notches: int) -> None:
        if self.background and (ref := aim.node.ref):
            self.send("accessibility", lambda: self._work.desktop.tree.scroll(ref, direction, notches))
            return
        surface, point = self._reach(aim)
        self.send("real", lambda: self._work.desktop.pointer.scroll(surface, point, direction, notches))

    def drag(self, start: Aim, end: Aim) -> None:
        (surface, (x1, y1)), (_, (x2, y2)) = self._reach(start), self._reach(end)
        shares = [step / _DRAG_POINTS for step in range(_DRAG_POINTS + 1)]
        path = [(round(x1 + (x2 - x1) * share), round(y1 + (y2 - y1) * share)) for share in shares]
        self.send("real", lambda: self._work.desktop.pointer.drag(surface, path))

    def type_text(self, text: str, repeat_gap_s: float) -> None:
        surface = self._keyboard()
        self.send("real", lambda: self._work.desktop.keyboard.type_text(surface, text, repeat_gap_s))

    def press(self, chord: Chord) -> None:
        if self.background and (holder := self.typing_node()) and (ref := holder.ref):
            self.send("background", lambda: self._work.desktop.tree.press(ref, chord))
            return
        surface = self._keyboard()
        self.send("real", lambda: self._work.desktop.keyboard.press(surface, chord))

    def typing_node(self) -> Node | None:
        """Where keys would go. A window in the background has no focus, so its only text control will do."""
        scene = self._work.scene
        if scene.focused or not self.background:
            return scene.focused if scene.focused and "type" in scene.focused.actions else None
        fields = [node for node in scene.nodes if "type" in node.actions]
        return fields[0] if len(fields) == 1 else None

    def _keyboard(self) -> Window:
        self._require_real()
        return keyboard_surface(self._work.scene.surfaces)

    def _require_real(self) -> None:
        if self.background:
            raise NotInBackground
        if not self._work.scene.surfaces:
            raise ActionError("No window is the target.", "Open an application, or focus a window.")

    def _reach(self, aim: Aim) -> tuple[Window, Point]:
        self._require_real()
        if not (point := self.point_on(aim)):
            raise ActionError("Another window covers {node}, or it is off the screen.", node=describe(aim.node))
        if not aim.point:
            self.pointer_spots += [self._work.desktop.pointer.position(), point]
        return self._surface(aim.node), point

    def _surface(self, node: Node) -> Window:
        if not (surface := next((s for s in self._work.scene.surfaces if s.id == node.surface), None)):
            raise ActionError("{node} is no longer on screen.", node=describe(node))
        return surface

    def point_on(self, aim: Aim) -> Point | None:
        """A point where the pointer hits this node, clear of the nodes inside it if that can be."""
        scene, node, surface = self._work.scene, aim.node, self._surface(aim.node)
        inner = [
            other.box
            for other in scene.nodes
            if other.surface == node.surface and other.box.area < node.box.area and other.box.clip(node.box).area
        ]
        above = covers(node.surface, scene.surfaces)
        # A heading's or a wrapped link's box is wider than the thing itself.
        box = node.ink if node.ink and node.ink.area and (node.role in STATIC or node.role == "link") else node.box
        points = [aim.point] if aim.point else free_points(box, above + inner) or free_points(box, above)
        return next((point for point in points if self._work.desktop.pointer.reaches(point, surface)), None)
