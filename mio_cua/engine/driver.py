"""Sends one call's input, after the actionability checks, and keeps track of what was sent."""

import contextlib
import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from mio_cua.config.timeouts import TIMEOUTS
from mio_cua.core.errors import ActionError, PartialInputError
from mio_cua.core.keys import Chord, parse_chord
from mio_cua.core.messages import tr
from mio_cua.core.trace import note, timed
from mio_cua.desktop.common.background import Background
from mio_cua.desktop.common.gestures import STEP_S, Button, Direction, Keyboard, Pointer
from mio_cua.desktop.common.routes import Gesture, Route
from mio_cua.desktop.common.tree_access import NotInBackground
from mio_cua.engine.actionability import Actionability, RiskAt
from mio_cua.engine.editors import Editor
from mio_cua.engine.focus_restorer import FocusRestorer
from mio_cua.engine.held_input import Press
from mio_cua.engine.observer import Expected
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.selectors import ResolvedTarget, surface_of
from mio_cua.engine.widget_quirks import drop_point, has_own_effect
from mio_cua.perception.scene_builder import Observation
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import CONTAINERS, HIDDEN, Node, Scene
from mio_cua.scene.surfaces import keyboard_surface
from mio_cua.scene.text import describe

_DRAG_POINTS = 16


class InputDriver:
    def __init__(self, runtime: Runtime, describe_action: Callable[[], str]) -> None:
        """Serve one call, which `describe_action` describes in a question to the person."""
        self._runtime = runtime
        self._is_unsettled = False
        self._is_hovering = False
        self._expected = Expected()  # of the input since the last settle
        self._restorer: FocusRestorer | None = None
        self._marker = contextlib.ExitStack()
        self._modifiers: tuple[str, ...] = ()
        self.checks = Actionability(runtime, describe_action, self.remark)
        self.remarks: list[str] = []
        self.sent = False
        self.before: Observation | None = None  # just before the first input
        self.route: Route | None = None
        self.editor: Editor | None = None  # which all of the call's keys stay in
        self.skips_look = False  # more keys follow, so the window is not read if that editor keeps the focus
        self.pointer_path: list[Point] = []  # where the pointer came from and went to

    @property
    def background_only(self) -> bool:
        return self._runtime.settings.input == "background"

    @property
    def _background(self) -> Background:
        return self._runtime.desktop.background_of(self._runtime.scene.window)

    def remark(self, text: str) -> None:
        """Add a remark to the receipt's detail."""
        if text not in self.remarks:
            self.remarks.append(text)

    def hold_modifiers(self, modifiers: str | None) -> None:
        """Keep these keys down during each input that follows."""
        if modifiers:
            self._modifiers = parse_chord(modifiers).keys
            self.checks.needs_real = True

    def send(
        self, what: str, route: Route | None, deliver: Callable[[], object], behind: bool = False, launch: bool = False
    ) -> None:
        """Deliver input. With no route, `behind` keeps the target's new windows, or any on a `launch`, at the back."""
        runtime = self._runtime
        runtime.scope.check()
        runtime.held.check_not_released()
        if not runtime.observer.is_responding:
            raise ActionError("The application is not answering.")
        had_restorer = bool(self._restorer)
        if behind or route in ("accessibility", "background"):
            # Before a launch, the target may be the person's own window.
            own = () if launch else runtime.desktop.on_screen(runtime.scene.surfaces)
            runtime.desktop.background.shield(own, launch)
            self._restorer = self._restorer or FocusRestorer(runtime, own)
        runtime.input_state.pointer_left_at = None
        previous = self.sent, self._is_unsettled, self.route, self.before
        self.note_edit(" + ".join((*self._modifiers, what)))
        self.route, self._expected = route, Expected(self._expected.touched)
        try:
            with timed("input"), contextlib.ExitStack() as around:
                if route == "real":
                    around.enter_context(runtime.guard.lease.acting())
                if self._modifiers:
                    around.enter_context(runtime.held.plus(keyboard_surface(runtime.scene.surfaces), self._modifiers))
                deliver()
        except ActionError as error:
            if not isinstance(error, PartialInputError):
                note("send", f"nothing was sent: {error.cause}")
                self.sent, self._is_unsettled, self.route, self.before = previous
                if self._restorer and not had_restorer:  # or it would blame the application for our next real input
                    self._restorer = None
                    runtime.desktop.background.shield(())
            raise

    def note_edit(self, what: str) -> None:
        """Count the call as having sent input. Code that edits through the tree calls this itself."""
        note("send", what)
        self.sent = self._is_unsettled = True
        if not self.before:
            self.before = self._runtime.observation
            self._runtime.observer.since_input.clear()

    def settle(self, may_skip_look: bool = False) -> Scene:
        """Wait for the effect of the input so far, undo any disturbance of the person, and return the new scene."""
        runtime = self._runtime
        if not self._is_unsettled:
            return runtime.scene
        self._is_unsettled = False
        expected, self._expected = self._expected, Expected()
        restorer, self._restorer = self._restorer, None
        layout = runtime.scene.layout
        if not (may_skip_look and self.editor and runtime.observer.settle_unread(self.editor)):
            runtime.observer.settle(Expected(is_prompt=True) if self.editor else expected)
        if restorer:
            runtime.desktop.background.shield(runtime.desktop.on_screen(runtime.scene.surfaces))
            if disturbance := restorer.restore(self.route):
                self.remark(disturbance)
            if runtime.observer.is_responding and (disturbance or layout != runtime.scene.layout):
                runtime.focus.lend(again=True)
                runtime.observer.refresh()
            self._check_no_menu(layout)
        return runtime.scene

    def _check_no_menu(self, layout: frozenset[str]) -> None:
        """Close a menu that background input has opened, since it would grab the person's pointer and keyboard."""
        runtime, background = self._runtime, self._background
        menus = [s for s in runtime.scene.surfaces if s.kind == "popup" and s.id not in layout]
        if self.background_only and menus and background.holds_input(menus[-1]):
            background.dismiss(menus[-1])
            runtime.observer.settle()
            if menus[-1].id in runtime.scene.layout:
                raise PartialInputError("It opened a menu, which has taken the person's pointer and keyboard.")
            raise PartialInputError(
                "It opened a menu, which would keep the person's pointer and keyboard, so that was closed."
            )

    def finish(self) -> None:
        runtime = self._runtime
        try:
            if not runtime.scope.ended:
                self.settle(self.skips_look)
        finally:
            self._marker.close()
            if self._restorer or runtime.scope.ended:  # nothing was sent after all, or nothing more will be
                runtime.desktop.background.shield(())
            before = self.before or runtime.observation
            runtime.guard.note_action((*before.scene.surfaces, *runtime.scene.surfaces), self.sent)
            stays = self._is_hovering or runtime.held.press or any(s.kind == "popup" for s in runtime.scene.surfaces)
            if self.sent and not stays:
                runtime.restore_pointer()

    def click(self, target: ResolvedTarget, button: Button = "left", count: int = 1, hold_s: float = 0) -> None:
        runtime, node = self._runtime, target.node
        self._check_button_free()
        parent = runtime.scene.by_id.get(node.parent or 0)
        opens_menu = node.role in ("menu", "combo") or (parent and parent.role == "menubar")
        gesture: Gesture = "double-click" if count > 1 else "click"
        if button == "right" or (opens_menu and "type" not in node.actions):
            gesture = "menu"
        elif hold_s:
            gesture = "long-press"
        if HIDDEN in node.states and node.role in ("button", "link") and not (target.point or self.background_only):
            target = self._shown_by_hover(target)
        new = runtime.observer.new_nodes
        if node.id in new.ids and (delay_s := runtime.router.click_delay_s(node, runtime.scene)):
            runtime.scope.sleep(new.seen_at + delay_s - time.monotonic())
        risk = self._click_risk(button, count)
        route, target, point = self.checks.for_pointer(gesture, target, risk, by_tree=button == "left")
        scene, surface, ref = runtime.scene, surface_of(target.node, runtime.scene), target.node.ref
        self._show_marker(target, point, route)
        if route == "accessibility":
            self.send("the tree's default action", route, lambda: runtime.desktop.tree.invoke(ref or ""))
            return
        highlighted = () if target.point else (target.node, scene.focused, scene.node_at(self.pointer_path[-2]))
        touched = [node.box for node in highlighted if node and node.role not in CONTAINERS]
        pointer = self._pointer(route)
        runtime.guard.focus_tracker.note_click(scene, target.node, extends_selection=bool(self._modifiers))
        if hold_s:
            self.send(f"{button} press {hold_s:g} s", route, lambda: pointer.long_press(surface, point, button, hold_s))
        else:
            self.send(f"{button} click x{count}", route, lambda: pointer.click(surface, point, button, count))
        answers = surface.kind == "dialog" and target.node.role == "button"
        self._expected = Expected(
            touched, answers_dialog=answers, has_come=partial(has_own_effect, gesture, target.node, scene)
        )

    def _click_risk(self, button: Button, count: int = 1) -> RiskAt:
        return lambda target, at: self._runtime.risks.of_click(target.node, at, button, count)

    def _shown_by_hover(self, target: ResolvedTarget) -> ResolvedTarget:
        """Hover over a hidden control to reveal it. If it stays hidden, something that the tree lacks covers it."""
        self.hover(target)
        self._is_hovering = False
        node = self.settle().by_id.get(target.node.id)
        if not node or HIDDEN in node.states:
            raise ActionError("{node} is not drawn, so something may cover it.", node=describe(target.node))
        return ResolvedTarget(node)

    def hover(self, target: ResolvedTarget) -> None:
        runtime = self._runtime
        route, target, point = self.checks.for_pointer("hover", target)
        path = self._drag_path([runtime.input_state.pointer_at or point, point]) if runtime.held.press else []

        def move() -> None:
            for at in path[1:]:
                self._pointer(route).move(at)
                runtime.scope.sleep(STEP_S)
            self._pointer(route).hover(surface_of(target.node, runtime.scene), point)

        self._show_marker(target, point, route)
        self.send("pointer move", route, move)
        self._is_hovering = True

    def button_down(self, target: ResolvedTarget, button: Button) -> None:
        runtime = self._runtime
        self._check_button_free()
        route, target, point = self.checks.for_pointer("drag", target, self._click_risk(button))
        surface, press = surface_of(target.node, runtime.scene), Press(button, point, target.node.id)
        self._show_marker(target, point, route)
        runtime.guard.focus_tracker.note_click(runtime.scene, target.node)
        self.send(f"{button} button down", route, lambda: runtime.held.button_down(surface, press))

    def _check_button_free(self) -> None:
        if self._runtime.held.press:
            raise ActionError("Let go of {names} first.", names=self._runtime.held.names[-1])

    def scroll(self, target: ResolvedTarget, direction: Direction, notches: int) -> None:
        runtime = self._runtime
        route, target, point = self.checks.for_pointer("scroll", target)
        what = f"scroll {direction} x{notches}"
        self._show_marker(target, point, route)
        if route == "accessibility":
            self.send(what, route, lambda: runtime.desktop.tree.scroll(target.node.ref or "", direction, notches))
        else:
            surface = surface_of(target.node, runtime.scene)
            self.send(what, route, lambda: self._pointer(route).scroll(surface, point, direction, notches))

    def drag(self, start: ResolvedTarget, via: Sequence[Point] = ()) -> None:
        runtime = self._runtime
        self._check_button_free()

        def risk(target: ResolvedTarget, at: Point | None) -> str | None:
            assert target.end
            return runtime.risks.of_drop(target.end.node, target.end.point) or runtime.risks.of_click(target.node, at)

        route, start, point = self.checks.for_pointer("drag", start, risk)
        assert start.end
        middle = start.end.node.box.center
        # The dragged node doesn't count as covering the place where it is dropped.
        is_under = not start.end.point and start.node.box.contains(middle)
        end = self.checks.point_for(ResolvedTarget(start.end.node, middle) if is_under else start.end, route, "drag")
        end = start.end.point or drop_point(end, via[-1] if via else point, runtime.scene)
        self.checks.confirm(runtime.risks.of_drop(start.end.node, end))
        path = self._drag_path([point, *via, end])
        self._show_marker(start, point, route)
        runtime.guard.focus_tracker.note_click(runtime.scene, start.node)
        surface = surface_of(start.node, runtime.scene)
        self.send(f"drag to {list(end)}", route, lambda: self._pointer(route).drag(surface, path))

    def _drag_path(self, corners: Sequence[Point]) -> list[Point]:
        self._runtime.check_regions([Box(*at, 1, 1) for at in _along(corners, 1)])
        return _along(corners, max(1, sum(math.dist(*leg) for leg in pairwise(corners)) / _DRAG_POINTS))

    def type_text(self, text: str, repeat_gap_s: float, before_key: Callable[[str], None] | None = None) -> None:
        runtime = self._runtime
        route, surface = self.checks.for_keys("type", lambda: runtime.risks.of_text(text))
        runtime.guard.focus_tracker.note_text(runtime.scene, text)
        self.send("keystrokes", route, lambda: self._keyboard(route).type_text(surface, text, repeat_gap_s, before_key))
        self._expected = self._expected._replace(answers_dialog=surface.kind == "dialog" and text.endswith("\n"))

    def insert_text(self, field: Node, text: str, replace: bool) -> None:
        runtime = self._runtime
        runtime.check_regions([field.box])
        self.checks.confirm(runtime.risks.of_text(text, field))
        self._show_marker(ResolvedTarget(field), field.box.center, "accessibility")
        runtime.guard.focus_tracker.note_click(runtime.scene, field)
        runtime.guard.focus_tracker.note_text(runtime.scene, text)
        self.send("text", "accessibility", lambda: runtime.desktop.tree.insert_text(field.ref or "", text, replace))

    def insert_at_caret(self, field: Node, text: str) -> bool:
        """Insert text after keys have gone to the field. Return False, with nothing sent, if its tree can't do that."""
        runtime = self._runtime
        runtime.scope.check()
        self.checks.confirm(runtime.risks.of_text(text, field))
        if is_inserted := runtime.desktop.tree.insert_at_caret(field.ref or "", text):
            runtime.guard.focus_tracker.note_text(runtime.scene, text)
            self.note_edit(f"{len(text)} characters through the tree")
        return is_inserted

    def press(self, chord: Chord) -> None:
        runtime = self._runtime
        for_system = self._is_for_system(chord)
        route, surface = self.checks.for_keys("chord" if chord.modifiers else "key", lambda: runtime.risk_of_key(chord))

        def press() -> None:
            if not runtime.held.keys:
                self._keyboard(route).press(surface, chord)
                return
            with runtime.held.plus(surface, chord.keys):  # a whole chord would lift the keys that are held
                pass

        runtime.guard.focus_tracker.note_key(runtime.scene, runtime.held.with_keys(chord)[-1])
        self.send(str(chord), route, press)
        self._expected = self._expected._replace(answers_dialog=surface.kind == "dialog" and str(chord) == "enter")
        if for_system:
            self._follow_focus()

    def _follow_focus(self) -> None:
        """After a system chord, make the window that it brought up the target."""
        runtime, timeout_s = self._runtime, TIMEOUTS.focus_switch
        listing = runtime.observer.listing
        has_left = runtime.scope.until(lambda: not any(s.active for s in listing().surfaces), timeout_s, 0.05)
        if not (has_left and listing().window):
            return
        if active := runtime.scope.until(lambda: [w for w in runtime.windows.allowed() if w.active], timeout_s, 0.05):
            runtime.target_window.select(active[0])
        else:
            runtime.target_window.clear()

    def _is_for_system(self, chord: Chord) -> bool:
        runtime = self._runtime
        for_system = runtime.router.is_for_system(runtime.held.with_keys(chord)[-1], runtime.capabilities.real_input)
        self.checks.needs_real |= for_system
        return for_system

    def keys_down(self, chord: Chord, risk: Callable[[], str | None]) -> None:
        runtime = self._runtime
        self._is_for_system(chord)
        route, surface = self.checks.for_keys("key", risk)
        runtime.guard.focus_tracker.note_key(runtime.scene, runtime.held.with_keys(chord)[-1])
        self.send(f"{chord} down", route, lambda: runtime.held.key_down(surface, chord.keys))

    def _pointer(self, route: Route) -> Pointer:
        if not (pointer := self._runtime.desktop.pointer if route == "real" else self._background.pointer):
            raise NotInBackground(tr("this toolkit is not known to accept it"))
        return pointer

    def _keyboard(self, route: Route) -> Keyboard:
        if not (keys := self._runtime.desktop.keyboard if route == "real" else self._background.keyboard):
            raise NotInBackground(tr("this toolkit is not known to accept it"))
        return keys

    def _show_marker(self, target: ResolvedTarget, point: Point, route: Route) -> None:
        runtime = self._runtime
        if not target.point:
            last = runtime.desktop.pointer.position() if route == "real" else runtime.input_state.pointer_at or point
            self.pointer_path += [last, point]
        runtime.input_state.pointer_at = point
        self._marker.close()
        if runtime.settings.marker and runtime.capabilities.on_screen:
            self._marker.enter_context(runtime.desktop.marker(point))


def _along(corners: Sequence[Point], spacing: float) -> list[Point]:
    """Return points on the straight lines from corner to corner, the corners among them."""
    path = [corners[0]]
    for (x1, y1), (x2, y2) in pairwise(corners):
        steps = max(1, round(math.hypot(x2 - x1, y2 - y1) / spacing))
        path += [(round(x1 + (x2 - x1) * n / steps), round(y1 + (y2 - y1) * n / steps)) for n in range(1, steps + 1)]
    return path
