"""Sends one action's input, past the guard and by a route that is open, and keeps track of what was sent."""

import contextlib
import math
import time
from collections.abc import Callable, Sequence
from itertools import pairwise

from mio_cua.core.errors import ActionError, PartialInputError
from mio_cua.core.keys import Chord, parse_chord
from mio_cua.core.messages import tr
from mio_cua.desktop.common.gestures import STEP_S, Button, Direction, Keyboard, Pointer
from mio_cua.desktop.common.routes import Gesture, Route
from mio_cua.desktop.common.tree_access import NotInBackground
from mio_cua.engine.actionability import Actionability
from mio_cua.engine.focus_restorer import FocusRestorer
from mio_cua.engine.held_input import Press
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.selectors import ResolvedTarget, surface_of
from mio_cua.engine.text.entry import PendingEntry
from mio_cua.perception.scene_builder import Observation
from mio_cua.perception.window_reader import timed
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import CONTAINERS, HIDDEN, Node, Scene
from mio_cua.scene.surfaces import keyboard_surface
from mio_cua.scene.text import describe

_DRAG_POINTS = 16
_PAST_THE_MIDDLE = 3  # pixels


class InputDriver:
    def __init__(self, work: Runtime, words: Callable[[], str]) -> None:
        """`words` describes the action, for a question to the person."""
        self._work = work
        self.remarks: list[str] = []
        self.checks = Actionability(work, words, self.remarks)
        self._unsettled = self._hovering = False
        self._touched: list[Box] = []  # the controls that a click lights up or lets fade
        self._posture: FocusRestorer | None = None
        self._marker = contextlib.ExitStack()
        self._modifiers: tuple[str, ...] = ()
        self.sent = False
        self.before: Observation | None = None  # just before the first input
        self.route: Route | None = None
        self.entry: PendingEntry | None = None  # the text last typed, until its field has committed it
        self.pointer_spots: list[Point] = []

    @property
    def background(self) -> bool:
        return self._work.settings.input == "background"

    def hold_modifiers(self, modifiers: str | None) -> None:
        """These keys are down during each input that follows."""
        if modifiers:
            self._modifiers, self.checks.needs_real = parse_chord(modifiers).keys, True

    def send(
        self, route: Route | None, deliver: Callable[[], object], *, behind: bool = False, launching: bool = False
    ) -> None:
        """With no route, `behind` keeps the target's new windows behind the person's; with `launching`, any new one."""
        work = self._work
        work.scope.check()
        work.held.check_not_released()
        if not work.answering:
            raise ActionError("The application is not answering.")
        if behind or route in ("accessibility", "background"):
            # The target until now may be the person's window.
            own = () if launching else work.desktop.on_screen(work.scene.surfaces)
            work.desktop.background.shield(own, launching)
            self._posture = self._posture or FocusRestorer(work, own)
        work.pointer_left = None
        before = self.sent, self._unsettled, self.route, self.before
        self.sent, self._unsettled, self.route, self.before = True, True, route, self.before or work.look
        try:
            with timed(work.timings, "input"), contextlib.ExitStack() as around:
                if route == "real":
                    around.enter_context(work.guard.lease.acting())
                if self._modifiers:
                    around.enter_context(work.held.also(keyboard_surface(work.scene.surfaces), self._modifiers))
                deliver()
        except ActionError as error:
            if not isinstance(error, PartialInputError):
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
                raise PartialInputError("It opened a menu, which has taken the person's pointer and keyboard.")
            raise PartialInputError(
                "It opened a menu, which would keep the person's pointer and keyboard, so that was closed."
            )

    def finish(self) -> None:
        work = self._work
        try:
            if not work.scope.ended:
                self.settle()
        finally:
            self._marker.close()
            if self._posture or work.scope.ended:  # nothing was sent after all, or nothing more will be
                work.desktop.background.shield(())
            work.guard.note_action((*(self.before or work.look).scene.surfaces, *work.scene.surfaces), self.sent)
            stays = self._hovering or work.held.press or any(s.kind == "popup" for s in work.scene.surfaces)
            if self.sent and not stays:
                work.put_pointer_back()

    def click(self, target: ResolvedTarget, button: Button = "left", count: int = 1, hold_s: float = 0) -> None:
        work, node = self._work, target.node
        self._check_button_free()
        above = work.scene.by_id.get(node.parent or 0)
        opens = node.role in ("menu", "combo") or (above and above.role == "menubar")
        gesture: Gesture = "long-press" if hold_s else "double-click" if count > 1 else "click"
        gesture = "menu" if button == "right" or (opens and "type" not in node.actions) else gesture
        if HIDDEN in node.states and node.role in ("button", "link") and not (target.point or self.background):
            target = self._shown_by_hover(target)
        came_up_at, new = work.new_nodes
        if node.id in new and (wary_s := work.router.wary_s(node, work.scene, surface_of(node, work.scene))):
            work.scope.sleep(came_up_at + wary_s - time.monotonic())
        route, target, point = self.checks.to_node(
            gesture,
            target,
            lambda target, at: work.risks.of_click(target.node, at, button, count),
            by_tree=button == "left",
        )
        scene, surface, ref = work.scene, surface_of(target.node, work.scene), target.node.ref
        self._show(target, point, route)
        if route == "accessibility":
            self.send(route, lambda: work.desktop.tree.invoke(ref or ""))
            return
        lit = () if target.point else (target.node, scene.focused, scene.node_at(self.pointer_spots[-2]))
        self._touched = [node.box for node in lit if node and node.role not in CONTAINERS]
        pointer = self._pointer(route)
        work.guard.focus_tracker.note_click(scene, target.node)
        if hold_s:
            self.send(route, lambda: pointer.long_press(surface, point, button, hold_s))
        else:
            self.send(route, lambda: pointer.click(surface, point, button, count))

    def _shown_by_hover(self, target: ResolvedTarget) -> ResolvedTarget:
        """A control that stays undrawn under the pointer lies under something that the tree doesn't have."""
        self.hover(target)
        self._hovering = False
        node = self.settle().by_id.get(target.node.id)
        if not node or HIDDEN in node.states:
            raise ActionError("{node} is not drawn, so something may cover it.", node=describe(target.node))
        return ResolvedTarget(node)

    def hover(self, target: ResolvedTarget) -> None:
        work = self._work
        route, target, point = self.checks.to_node("hover", target)
        path = self._drag_path([work.pointed_at or point, point]) if work.held.press else []

        def move() -> None:
            for at in path[1:]:
                self._pointer(route).move(at)
                work.scope.sleep(STEP_S)
            self._pointer(route).hover(surface_of(target.node, work.scene), point)

        self._show(target, point, route)
        self.send(route, move)
        self._hovering = True

    def button_down(self, target: ResolvedTarget, button: Button) -> None:
        work = self._work
        self._check_button_free()
        route, target, point = self.checks.to_node(
            "drag", target, lambda target, at: work.risks.of_click(target.node, at, button)
        )
        surface, press = surface_of(target.node, work.scene), Press(button, point, target.node.id)
        self._show(target, point, route)
        work.guard.focus_tracker.note_click(work.scene, target.node)
        self.send(route, lambda: work.held.button_down(surface, press))

    def _check_button_free(self) -> None:
        if self._work.held.press:
            raise ActionError("Let go of {names} first.", names=self._work.held.names[-1])

    def scroll(self, target: ResolvedTarget, direction: Direction, notches: int) -> None:
        work = self._work
        route, target, point = self.checks.to_node("scroll", target)
        self._show(target, point, route)
        if route == "accessibility":
            self.send(route, lambda: work.desktop.tree.scroll(target.node.ref or "", direction, notches))
        else:
            surface = surface_of(target.node, work.scene)
            self.send(route, lambda: self._pointer(route).scroll(surface, point, direction, notches))

    def drag(self, start: ResolvedTarget, via: Sequence[Point] = ()) -> None:
        work = self._work
        self._check_button_free()

        def risk(target: ResolvedTarget, at: Point | None) -> str | None:
            assert target.end
            return work.risks.of_drop(target.end.node, target.end.point) or work.risks.of_click(target.node, at)

        route, start, point = self.checks.to_node("drag", start, risk)
        assert start.end
        middle = start.end.node.box.center
        # What is dragged is not in its own way.
        is_under = not start.end.point and start.node.box.contains(middle)
        end = self.checks.point_for(ResolvedTarget(start.end.node, middle) if is_under else start.end, route, "drag")
        end = start.end.point or _past(end, via[-1] if via else point, work.scene)
        self.checks.require(work.risks.of_drop(start.end.node, end))
        path = self._drag_path([point, *via, end])
        self._show(start, point, route)
        work.guard.focus_tracker.note_click(work.scene, start.node)
        self.send(route, lambda: self._pointer(route).drag(surface_of(start.node, work.scene), path))

    def _drag_path(self, corners: Sequence[Point]) -> list[Point]:
        self._work.check_regions([Box(*at, 1, 1) for at in _along(corners, 1)])
        return _along(corners, max(1, sum(math.dist(*leg) for leg in pairwise(corners)) / _DRAG_POINTS))

    def type_text(self, text: str, repeat_gap_s: float, before_key: Callable[[str], None] | None = None) -> None:
        work = self._work
        route, surface = self.checks.to_keys("type", lambda: work.risks.of_text(text))
        work.guard.focus_tracker.note_text(work.scene, text)
        self.send(route, lambda: self._keyboard(route).type_text(surface, text, repeat_gap_s, before_key))

    def insert_text(self, field: Node, text: str, replace: bool) -> None:
        work = self._work
        work.check_regions([field.box])
        self.checks.require(work.risks.of_text(text, field))
        self._show(ResolvedTarget(field), field.box.center, "accessibility")
        work.guard.focus_tracker.note_click(work.scene, field)
        work.guard.focus_tracker.note_text(work.scene, text)
        self.send("accessibility", lambda: work.desktop.tree.insert_text(field.ref or "", text, replace))

    def press(self, chord: Chord) -> None:
        work = self._work
        for_system = self._is_for_system(chord)
        route, surface = self.checks.to_keys("chord" if chord.modifiers else "key", lambda: work.risk_of_key(chord))

        def press() -> None:
            if not work.held.keys:
                self._keyboard(route).press(surface, chord)
                return
            with work.held.also(surface, chord.keys):  # a whole chord would lift the keys that are held
                pass

        work.guard.focus_tracker.note_key(work.scene, work.held.with_keys(chord)[-1])
        self.send(route, press)
        if for_system:
            work.follow_focus()

    def _is_for_system(self, chord: Chord) -> bool:
        work = self._work
        for_system = work.router.is_for_system(work.held.with_keys(chord)[-1], work.in_tab)
        self.checks.needs_real |= for_system
        return for_system

    def keys_down(self, chord: Chord, risk: Callable[[], str | None]) -> None:
        work = self._work
        self._is_for_system(chord)
        route, surface = self.checks.to_keys("key", risk)
        work.guard.focus_tracker.note_key(work.scene, work.held.with_keys(chord)[-1])
        self.send(route, lambda: work.held.key_down(surface, chord.keys))

    def _pointer(self, route: Route) -> Pointer:
        if not (pointer := self._work.desktop.pointer if route == "real" else self._work.background.pointer):
            raise NotInBackground(tr("this toolkit is not known to accept it"))
        return pointer

    def _keyboard(self, route: Route) -> Keyboard:
        if not (keys := self._work.desktop.keyboard if route == "real" else self._work.background.keyboard):
            raise NotInBackground(tr("this toolkit is not known to accept it"))
        return keys

    def _show(self, target: ResolvedTarget, point: Point, route: Route) -> None:
        work = self._work
        if not target.point:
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
