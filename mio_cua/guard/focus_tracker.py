"""Infers the focus from our own input, for windows that don't report it."""

from dataclasses import dataclass

from mio_cua.core.keys import Chord
from mio_cua.guard.commands import is_browser
from mio_cua.scene.graph import Node, Scene, Window
from mio_cua.scene.surfaces import keyboard_surface

_ARROWS = ("up", "down", "left", "right")
_TO_ADDRESS_BAR = ("ctrl+l", "cmd+l", "ctrl+t", "cmd+t")
_TOOLBAR_BOTTOM = 130  # pixels from the top of a browser's window, at scale 1


@dataclass
class _FocusState:
    clicked: int | None = None
    moved_by_keys: bool = False  # keys have moved the focus since the last click
    line: str = ""  # typed since the last Enter
    pending: bool = False  # a field may hold text that it commits when it loses the focus, or a selection is unseen
    in_address_bar: bool = False  # by a shortcut


class FocusTracker:
    def __init__(self) -> None:
        self._states: dict[str, _FocusState] = {}
        self._last_click: tuple[frozenset[str], str] | None = None

    def surface(self, scene: Scene) -> Window:
        """Return the window or dialog that keys are meant for: in the background, the one that was clicked last."""
        clicked = [s for s in scene.surfaces if (scene.layout, s.id) == self._last_click and s.kind != "popup"]
        return keyboard_surface(clicked or scene.surfaces)

    def of(self, scene: Scene) -> _FocusState:
        return self._states.setdefault(self.surface(scene).id, _FocusState())

    def focus(self, scene: Scene) -> Node | None:
        surfaces = {self.surface(scene).id, *(s.id for s in scene.surfaces if s.kind == "popup")}
        return scene.focused_in(surfaces) or scene.by_id.get(self.of(scene).clicked or 0)

    def is_in_address_bar(self, scene: Scene, focus: Node | None) -> bool:
        """Return whether keys go to a browser's own field, from which they reach nothing in the page."""
        window = self.surface(scene)
        if window.kind != "window" or not is_browser(window):
            return False
        if focus and focus.ref:
            in_page = any(n.role == "document" and n.box.contains(focus.box.center) for n in scene.nodes)
            return focus.role in ("field", "combo") and focus.region != "document" and not in_page
        if focus and focus.role == "field" and focus.box.bottom < window.box.top + _TOOLBAR_BOTTOM * window.scale:
            return focus.box.width > window.box.width / 3
        return self.of(scene).in_address_bar and (not focus or focus is self.focus(scene))

    def note_click(self, scene: Scene, node: Node, extends_selection: bool = False) -> None:
        self._last_click = scene.layout, node.surface
        state = self.of(scene)
        state.clicked = node.id
        state.pending = extends_selection
        state.moved_by_keys = state.in_address_bar = False

    def note_text(self, scene: Scene, text: str) -> None:
        if "\t" in text:
            self.note_key(scene, Chord((), "tab"))
        state = self.of(scene)
        state.line = (state.line + text).rpartition("\n")[2]
        state.pending = True
        state.in_address_bar &= "\n" not in text

    def note_key(self, scene: Scene, chord: Chord) -> None:
        state, focus = self.of(scene), self.focus(scene)
        in_text = focus and "type" in focus.actions
        state.in_address_bar &= chord.key not in ("tab", "f6", "f10", "esc", "enter")
        if str(chord) in _TO_ADDRESS_BAR and is_browser(self.surface(scene)):
            state.clicked, state.line, state.in_address_bar = None, "", True
        elif chord.key in ("tab", "f6", "f10", "alt") or (chord.key in _ARROWS and not in_text):
            state.clicked, state.moved_by_keys = None, True
        elif not chord.modifiers and (len(chord.key) == 1 or chord.key in ("enter", "space")):
            self.note_text(scene, {"enter": "\n", "space": " "}.get(chord.key, chord.key))
        state.pending = True
