"""Spreadsheets and text areas, in which keys stay, so that the window need not be read after each of them."""

from typing import NamedTuple

from mio_cua.core.keys import Chord
from mio_cua.desktop.common.tree_access import TreeAccess
from mio_cua.scene.graph import Scene

NAVIGATION_KEYS = frozenset({"up", "down", "left", "right", "home", "end", "pageup", "pagedown", "tab"})
_FORMATTING = ("a", "b", "c", "i", "u")  # with Ctrl: select all, bold, copy, italic, underline


class Editor(NamedTuple):
    ref: str
    is_sheet: bool

    def has_focus(self, tree: TreeAccess) -> bool:
        if self.is_sheet:
            return tree.is_focused_sheet(self.ref)
        return bool((state := tree.field_state(self.ref)) and state.focused)

    def keeps(self, chord: Chord) -> bool:
        """Return whether the key only moves, selects or formats in it. In a text area, Enter may send a message."""
        if set(chord.modifiers) - {"ctrl", "cmd", "shift"}:
            return False
        if chord.key in ("enter", "tab"):
            return self.is_sheet and set(chord.modifiers) <= {"shift"}
        return chord.key in NAVIGATION_KEYS or (chord.modifiers in (("ctrl",), ("cmd",)) and chord.key in _FORMATTING)


def focused_editor(scene: Scene, tree: TreeAccess) -> Editor | None:
    """Return the editor that has the focus, if no menu or dialog is open."""
    if any(surface.kind in ("popup", "dialog") for surface in scene.surfaces) or not (focus := scene.focused):
        return None
    for node in scene.nodes:
        if node.ref and node.role == "table" and "focused" in node.states and node.box.contains(focus.box.center):
            return Editor(node.ref, is_sheet=True) if tree.is_focused_sheet(node.ref) else None
    return Editor(focus.ref, is_sheet=False) if focus.ref and focus.role == "textarea" else None
