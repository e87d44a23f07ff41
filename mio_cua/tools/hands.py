"""Sends one action's input, past the guard and by a route that is open, and keeps track of what was sent."""

import contextlib
import math
import time
from collections.abc import Callable, Sequence
from itertools import pairwise

from mio_cua.desktop.gestures import STEP_S, Button, Direction, Keyboard, Pointer
from mio_cua.desktop.routes import Gesture
from mio_cua.desktop.tree_access import NotInBackground
from mio_cua.formats.actions import Route
from mio_cua.formats.keys import Chord, parse_chord
from mio_cua.perception.eyes import timed
from mio_cua.perception.sight import Look
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import CONTAINERS, HIDDEN, Node, Scene
from mio_cua.scene.surfaces import keyboard_surface
from mio_cua.scene.text import describe
from mio_cua.settings.errors import ActionError, BrokeOff
from mio_cua.settings.messages import tr
from mio_cua.tools.aim import Aim, surface_of
from mio_cua.tools.approach import Approach
from mio_cua.tools.entry import Entry
from mio_cua.tools.held import Press
from mio_cua.tools.posture import Posture
from mio_cua.tools.workspace import Workspace

_DRAG_POINTS = 16
_PAST_THE_MIDDLE = 3  # pixels


class Hands:
    def __init__(self, work: Workspace, words: Callable[[], str]) -> None:
        """`words` describes the action, for a question to the person."""
        self._work = work
        self.remarks: list[str] = []
        self.approach = Approach(work, words, self.remarks)
        self._unsettled = self._hovering = False
        self._touched: list[Box] = []  # the controls that a click lights up or lets fade
        self._posture: Posture | None = None
        self._marker = contextlib.ExitStack()
        self._modifiers: tuple[str, ...] = ()
        self.sent = False
        self.before: Look | None = None  # just before the first input
        self.route: Route | None = None
        self.entry: Entry | None = None  # the text last typed, until its field has committed it
        self.pointer_spots: list[Point] = []

    @property
    def background(self) -> bool:
        return self._work.settings.input == "background"

    def hold_meanwhile(self, modifiers: str | None) -> None:
        """These keys are down during each input that follows."""
        if modifiers:
            self._modifiers, self.approach.needs_real = parse_chord(modifiers).keys, True

    def send(
        self, route: Route | None, deliver: Callable[[], object], *, behind: bool = False, launching: bool = False
    ) -> None:
        """With no route, `behind` keeps the target's new windows behind the person's; with `launching`, any new one."""
        work = self._work
        work.waiter.check()
        work.held.check_not_lost()
        if not work.answering:
            raise ActionError("The application is not answering.")
        if behind or route in ("accessibility", "background"):
            # The target until now may be the person's window.
            own = () if launching else work.desktop.on_screen(work.scene.surfaces)
            work.desktop.background.shield(own, launching)
            self._posture = self._posture or Posture(work, own)
        work.pointer_left = None
        before = self.sent, self._unsettled, self.route, self.before
        self.sent, self._unsettled, self.route, self.before = True, True, route, self.before or work.look
        try:
            with timed(work.timings, "input"), contextlib.ExitStack() as around:
                if route == "real":
                    around.enter_context(work.guard.turn.acting())
                if self._modifiers:
                    around.enter_context(work.held.also(keyboard_surface(work.scene.surfaces), self._modifiers))
                deliver()
        except ActionError as error:
            if not isinstance(error, BrokeOff):
                self.sent, self._unsettled, self.route, self.before = before
            raise

    def note_edit(self) -> None:
        """A selection or a correction has been made through the tree, on the way to other input."""
        self.sent, self._unsettled, self.before = True, True, self.before or self._work.look

    def settle(self) -> Scene:
        work = self._work
        if self._unsettled:
            touched, self._touched, self._unsettled = self._touched, [], False
            layout, posture, self._posture = work.scene.layout, self._posture, None
            work.settle(touched)
            if posture:
                work.desktop.background.shield(work.desktop.on_screen(work.scene.surfaces))
                self.remarks += (disturbed := posture.restore(self.route))
                if work.answering and (disturbed or layout != work.scene.layout):
                    work.lend_focus(anew=True)
                    work.refresh()
                self._check_no_menu(layout)
        return work.scene

    def _check_no_menu(self, layout: frozenset[str]) -> None:
        """In the background, a menu that opened unforeseen must not keep the person's pointer and keys."""
        work, background = self._work, self._work.background
        menus = [s for s in work.scene.surfaces if s.kind == "popup" and s.id not in layout]
        if self.background and menus and background.holds_input(menus[-1]):
            background.dismiss(menus[-1])
            work.settle()
            if menus[-1].id in work.scene.layout:
                raise BrokeOff("It opened a menu, which has taken the person's pointer and keyboard.")
            raise BrokeOff("It opened a menu, which would keep the person's pointer and keyboard, so that was closed.")

    def finish(self) -> None:
        work = self._work
        try:
            if not work.waiter.ended:
                self.settle()
        finally:
            self._marker.close()
            if self._posture or work.waiter.ended:  # nothing was sent after all, or nothing more will be
                work.desktop.background.shield(())
            work.guard.note_action((*(self.before or work.look).scene.surfaces, *work.scene.surfaces), self.sent)
            stays = self._hovering or work.held.press or any(s.kind == "popup" for s in work.scene.surfaces)
            if self.sent and not stays:
                work.put_pointer_back()

    def click(self, aim: Aim, button: Button = "left", count: int = 1, hold_s: float = 0) -> None:
        work, node = self._work, aim.node
        self._check_button_free()
        above = work.scene.by_id.get(node.parent or 0)
        opens = node.role in ("menu", "combo") or (above and above.role == "menubar")
        gesture: Gesture = "long-press" if hold_s else "double-click" if count > 1 else "click"
        gesture = "menu" if button == "right" or (opens and "type" not in node.actions) else gesture
        if HIDDEN in node.states and node.role in ("button", "link") and not (aim.point or self.background):
            aim = self._shown_by_hover(aim)
        came_up_at, new = work.came_up
        if node.id in new and (wary_s := work.routing.wary_s(node, work.scene, surface_of(node, work.scene))):
            work.waiter.sleep(came_up_at + wary_s - time.monotonic())
        route, aim, point = self.approach.to_node(
            gesture, aim, lambda aim, at: work.risks.of_click(aim.node, at, button, count), by_tree=button == "left"
        )
        scene, surface, ref = work.scene, surface_of(aim.node, work.scene), aim.node.ref
        self._show(aim, point, route)
        if route == "accessibility":
            self.send(route, lambda: work.desktop.tree.invoke(ref or ""))
            return
        lit = () if aim.point else (aim.node, scene.focused, scene.node_at(self.pointer_spots[-2]))
        self._touched = [node.box for node in lit if node and node.role not in CONTAINERS]
        pointer = self._pointer(route)
        work.guard.trail.note_click(scene, aim.node)
        if hold_s:
            self.send(route, lambda: pointer.long_press(surface, point, button, hold_s))
        else:
            self.send(route, lambda: pointer.click(surface, point, button, count))

    def _shown_by_hover(self, aim: Aim) -> Aim:
        """A control that stays undrawn under the pointer lies under something that the tree doesn't have."""
        self.hover(aim)
        self._hovering = False
        node = self.settle().by_id.get(aim.node.id)
        if not node or HIDDEN in node.states:
            raise ActionError("{node} is not drawn, so something may cover it.", node=describe(aim.node))
        return Aim(node)

    def hover(self, aim: Aim) -> None:
        work = self._work
        route, aim, point = self.approach.to_node("hover", aim)
        path = self._drag_path([work.pointed_at or point, point]) if work.held.press else []

        def move() -> None:
            for at in path[1:]:
                self._pointer(route).move(at)
                work.waiter.sleep(STEP_S)
            self._pointer(route).hover(surface_of(aim.node, work.scene), point)

        self._show(aim, point, route)
        self.send(route, move)
        self._hovering = True

    def button_down(self, aim: Aim, button: Button) -> None:
        work = self._work
        self._check_button_free()
        route, aim, point = self.approach.to_node(
            "drag", aim, lambda aim, at: work.risks.of_click(aim.node, at, button)
        )
        surface, press = surface_of(aim.node, work.scene), Press(button, point, aim.node.id)
        self._show(aim, point, route)
        work.guard.trail.note_click(work.scene, aim.node)
        self.send(route, lambda: work.held.button_down(surface, press))

    def _check_button_free(self) -> None:
        if self._work.held.press:
            raise ActionError("Let go of {names} first.", names=self._work.held.names[-1])

    def scroll(self, aim: Aim, direction: Direction, notches: int) -> None:
        work = self._work
        route, aim, point = self.approach.to_node("scroll", aim)
        self._show(aim, point, route)
        if route == "accessibility":
            self.send(route, lambda: work.desktop.tree.scroll(aim.node.ref or "", direction, notches))
        else:
            surface = surface_of(aim.node, work.scene)
            self.send(route, lambda: self._pointer(route).scroll(surface, point, direction, notches))

    def drag(self, start: Aim, via: Sequence[Point] = ()) -> None:
        work = self._work
        self._check_button_free()

        def risk(aim: Aim, at: Point | None) -> str | None:
            assert aim.end
            return work.risks.of_drop(aim.end.node, aim.end.point) or work.risks.of_click(aim.node, at)

        route, start, point = self.approach.to_node("drag", start, risk)
        assert start.end
        middle = start.end.node.box.center
        # What is dragged is not in its own way.
        is_under = not start.end.point and start.node.box.contains(middle)
        end = self.approach.point_for(Aim(start.end.node, middle) if is_under else start.end, route, "drag")
        end = start.end.point or _past(end, via[-1] if via else point, work.scene)
        self.approach.require(work.risks.of_drop(start.end.node, end))
        path = self._drag_path([point, *via, end])
        self._show(start, point, route)
        work.guard.trail.note_click(work.scene, start.node)
        self.send(route, lambda: self._pointer(route).drag(surface_of(start.node, work.scene), path))

    def _drag_path(self, corners: Sequence[Point]) -> list[Point]:
        self._work.check_regions([Box(*at, 1, 1) for at in _along(corners, 1)])
        return _along(corners, max(1, sum(math.dist(*leg) for leg in pairwise(corners)) / _DRAG_POINTS))

    def type_text(self, text: str, repeat_gap_s: float, before_key: Callable[[str], None] | None = None) -> None:
        work = self._work
        route, surface = self.approach.to_keys("type", lambda: work.risks.of_text(text))
        work.guard.trail.note_text(work.scene, text)
        self.send(route, lambda: self._keyboard(route).type_text(surface, text, repeat_gap_s, before_key))

    def insert_text(self, field: Node, text: str, replace: bool) -> None:
        work = self._work
        work.check_regions([field.box])
        self.approach.require(work.risks.of_text(text, field))
        self._show(Aim(field), field.box.center, "accessibility")
        work.guard.trail.note_click(work.scene, field)
        work.guard.trail.note_text(work.scene, text)
        self.send("accessibility", lambda: work.desktop.tree.insert_text(field.ref or "", text, replace))

    def press(self, chord: Chord) -> None:
        work = self._work
        for_system = self._is_for_system(chord)
        route, surface = self.approach.to_keys("chord" if chord.modifiers else "key", lambda: work.risk_of_key(chord))

        def press() -> None:
            if not work.held.keys:
                self._keyboard(route).press(surface, chord)
                return
            with work.held.also(surface, chord.keys):  # a whole chord would lift the keys that are held
                pass

        work.guard.trail.note_key(work.scene, work.held.with_keys(chord)[-1])
        self.send(route, press)
        if for_system:
            work.follow_focus()

    def _is_for_system(self, chord: Chord) -> bool:
        work = self._work
        for_system = work.routing.is_for_system(work.held.with_keys(chord)[-1], work.in_tab)
        self.approach.needs_real |= for_system
        return for_system

    def keys_down(self, chord: Chord, risk: Callable[[], str | None]) -> None:
        work = self._work
        self._is_for_system(chord)
        route, surface = self.approach.to_keys("key", risk)
        work.guard.trail.note_key(work.scene, work.held.with_keys(chord)[-1])
        self.send(route, lambda: work.held.key_down(surface, chord.keys))

    def _pointer(self, route: Route) -> Pointer:
        if not (pointer := self._work.desktop.pointer if route == "real" else self._work.background.pointer):
            raise NotInBackground(tr("this toolkit is not known to accept it"))
        return pointer

    def _keyboard(self, route: Route) -> Keyboard:
        if not (keys := self._work.desktop.keyboard if route == "real" else self._work.background.keyboard):
            raise NotInBackground(tr("this toolkit is not known to accept it"))
        return keys

    def _show(self, aim: Aim, point: Point, route: Route) -> None:
        work = self._work
        if not aim.point:
            last = work.desktop.pointer.position() if route == "real" else work.pointed_at or point
            self.pointer_spots += [last, point]
        work.pointed_at = point
        self._marker.close()
        if work.settings.marker and not work.in_tab:
            self._marker.enter_context(work.desktop.marker(point))


def _past(end: Point, start: Point, scene: Scene) -> Point:
    """A list that is sorted by dragging gives way only once the pointer has passed a row's middle."""
    share = _PAST_THE_MIDDLE / max(1, math.dist(start, end))
    further = round(end[0] + (end[0] - start[0]) * share), round(end[1] + (end[1] - start[1]) * share)
    return further if scene.node_at(further) == scene.node_at(end) else end


def _along(corners: Sequence[Point], spacing: float) -> list[Point]:
    """Points on the straight lines from corner to corner, the corners among them."""
    path = [corners[0]]
    for (x1, y1), (x2, y2) in pairwise(corners):
        steps = max(1, round(math.hypot(x2 - x1, y2 - y1) / spacing))
        path += [(round(x1 + (x2 - x1) * n / steps), round(y1 + (y2 - y1) * n / steps)) for n in range(1, steps + 1)]
    return path
