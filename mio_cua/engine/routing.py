"""Chooses the route for a gesture: by the toolkit's table, and by what this application has done so far."""

from collections.abc import Callable
from dataclasses import dataclass, field

from mio_cua.core.errors import ActionError
from mio_cua.core.keys import Chord
from mio_cua.core.messages import tr
from mio_cua.desktop.common.routes import Gesture, Route, Toolkit, toolkits
from mio_cua.desktop.common.system_chords import LOCK_KEYS, is_system_chord
from mio_cua.desktop.common.tree_access import NotInBackground
from mio_cua.desktop.protocols import Desktop
from mio_cua.engine.selectors import surface_of
from mio_cua.guard.guard import Guard
from mio_cua.guard.limits import is_listed, names_of
from mio_cua.scene.graph import Node, Scene, Window

_NEED_NO_FOCUS = ("button", "checkbox", "radio", "toggle")  # a tree's action doesn't move the focus, as a click does


@dataclass
class Router:
    _desktop: Desktop
    _guard: Guard
    _is_ours: Callable[[Window], bool]
    _disabled: dict[tuple[int, Route], str] = field(default_factory=dict)  # the reason, by process and route

    def disable(self, window: Window, route: Route, why: str) -> None:
        self._disabled[window.pid, route] = why

    def choose(self, gesture: Gesture, scene: Scene, surface: Window, node: Node | None, only_sure: bool) -> Route:
        """Return a route that leaves the person alone. Raise NotInBackground if only real input will do."""
        toolkit = self._toolkit(surface)
        if self._needs_real_input(surface):
            raise NotInBackground(tr("this application is in real_input_apps"))
        why = toolkit.why_not(gesture)
        for route in toolkit.routes(gesture, only_sure):
            if objection := self._objection(route, scene, surface, only_sure):
                why = objection
            elif route == "background" or (node and node.ref and (not only_sure or self._tree_is_safe(node, scene))):
                return route
        raise NotInBackground(why)

    def is_for_system(self, chord: Chord, real_input: bool) -> bool:
        """Return whether the chord is the system's, which only real input reaches. Refuse it if that is ruled out."""
        listed = chord.key in LOCK_KEYS or is_system_chord(chord)
        if listed and not real_input:
            raise ActionError(
                "{keys} belongs to the system, which keys sent to a tab don't reach.",
                "Focus a window first.",
                keys=chord,
            )
        if not real_input or not (listed or self._desktop.is_global_shortcut(chord)):
            return False
        if self._guard.settings.input == "background":
            raise NotInBackground(tr("{keys} belongs to the system, which only real input reaches", keys=chord))
        return True

    def takes_focus_on_loan(self, scene: Scene, surface: Window) -> bool:
        mode = self._guard.settings.input
        if not surface.capabilities.real_input or mode == "real":
            return False
        takes_keys = "background" in self._toolkit(surface).routes("key") and not self._needs_real_input(surface)
        return takes_keys and not self._objection("background", scene, surface, only_sure=mode == "auto")

    def click_delay_s(self, node: Node, scene: Scene) -> float:
        """Return for how long the toolkit ignores clicks on this node after it appears."""
        is_native = not scene.in_document(node) and (node.ref or node.region == "dialog")
        return self._toolkit(surface_of(node, scene)).wary_s if is_native else 0

    def toolkit_name(self, surface: Window) -> str:
        return self._desktop.background_of(surface).toolkit(surface)

    def _toolkit(self, surface: Window) -> Toolkit:
        return toolkits()[self.toolkit_name(surface)]

    def _needs_real_input(self, surface: Window) -> bool:
        return is_listed(names_of(surface), self._guard.settings.real_input_apps)

    def _objection(self, route: Route, scene: Scene, surface: Window, only_sure: bool) -> str | None:
        if why := self._disabled.get((surface.pid, route)):
            return why
        popups = [other for other in scene.surfaces if other.kind == "popup"]
        if only_sure and popups and self._desktop.background.holds_input(popups[-1]):
            return tr("a menu is open")
        # An application has one focus, so a lent one would be taken from the person.
        for other in (*scene.others, *scene.surfaces) if route == "background" else ():
            rival = other.active and other.pid == surface.pid and other.id != surface.id and surface.kind != "popup"
            if rival and (only_sure or not (other in scene.surfaces or self._is_ours(other))):
                return tr("the person is in another window of the same application")
        return None

    def _tree_is_safe(self, node: Node, scene: Scene) -> bool:
        return node.role in _NEED_NO_FOCUS and not self._guard.focus_tracker.of(scene).pending
