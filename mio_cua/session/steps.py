"""Classifies a step by what a person means by it."""

from dataclasses import dataclass
from typing import Literal

from mio_cua.core.keys import parse_chord
from mio_cua.engine.calls import Receipt
from mio_cua.engine.tool import Tool
from mio_cua.scene.graph import ROW_PARTS, Node, Scene
from mio_cua.scene.wording import is_caption
from mio_cua.tools.keyboard import Key, Type
from mio_cua.tools.pointer import Click, Hover
from mio_cua.tools.read_all import ReadAll
from mio_cua.tools.scroll import Scroll
from mio_cua.tools.windows import CloseWindow

Intent = Literal["read", "open", "navigate", "edit", "commit", "save", "cancel", "acknowledge", "write"]
_KEYS: dict[Intent, frozenset[str]] = {
    "save": frozenset({"ctrl+s", "ctrl+shift+s"}),
    "cancel": frozenset({"esc", "ctrl+w", "ctrl+q", "alt+f4", "ctrl+f4"}),
    "edit": frozenset(
        {"backspace", "delete", "ctrl+v", "ctrl+x", "ctrl+z", "ctrl+y", "ctrl+b", "ctrl+i", "ctrl+u", "ctrl+backspace"}
    ),
    "navigate": frozenset({"ctrl+a", "ctrl+c", "ctrl+f", "ctrl+l", "ctrl+n", "ctrl+t", "f5"}),
}
_NAVIGATION_KEYS = frozenset({"up", "down", "left", "right", "home", "end", "pageup", "pagedown", "tab"})
_NAVIGATION_ROLES = ROW_PARTS | {"link", "tab", "menu", "header", "field", "textarea", "password", "combo"}


@dataclass(frozen=True)
class PerformedStep:
    """A step that was not refused, with the scenes around it."""

    number: int
    tool: Tool  # with its variables filled in
    receipt: Receipt
    before: Scene
    after: Scene

    @property
    def node(self) -> Node | None:
        """The node that it was aimed at. A written step may have waited for it, so either scene may have it."""
        id_ = self.receipt.node_id or 0
        return self.before.by_id.get(id_) or self.after.by_id.get(id_)

    @property
    def in_dialog(self) -> bool:
        """Whether its input went to a dialog."""
        dialogs = [surface for surface in self.before.surfaces if surface.kind == "dialog"]
        if self.node and self.node.surface in {
            surface.id for surface in self.before.surfaces if surface.kind != "popup"
        }:
            return self.node.surface in {dialog.id for dialog in dialogs}
        return any(dialog.modal or dialog.active for dialog in dialogs)

    @property
    def intent(self) -> Intent:
        tool = self.tool
        if tool.kind == "read" or isinstance(tool, Scroll | Hover | ReadAll):
            return "read"
        if isinstance(tool, CloseWindow):
            return "cancel"
        if tool.kind != "input":
            return "write" if tool.kind == "write" else "open"
        if isinstance(tool, Key):
            return _of_key(tool.keys)
        if isinstance(tool, Click):
            return self._of_click(tool)
        return "edit"

    @property
    def commits(self) -> bool:
        """Whether it may have set work going."""
        typed_enter = isinstance(self.tool, Type) and "\n" in self.tool.text
        return typed_enter or self.intent in ("commit", "save", "acknowledge")

    @property
    def changes(self) -> bool:
        """Whether it may have changed data, and not only the view."""
        return self.intent in ("edit", "commit", "save", "acknowledge", "write")

    def _of_click(self, click: Click) -> Intent:
        node = self.node
        if click.button != "left":
            return "navigate"
        if node and node.ref and node.role in _NAVIGATION_ROLES - {"link"}:
            return "navigate"
        names = node.names if node else (click.target or "",)
        captions: tuple[Intent, ...] = ("save", "cancel", "acknowledge")
        if intent := next((kind for kind in captions if any(is_caption(kind, name) for name in names)), None):
            return "commit" if intent == "save" and self.in_dialog else intent
        submits = any(is_caption("submit", name) for name in names)
        return "navigate" if node and node.role in _NAVIGATION_ROLES and not submits else "commit"


def _of_key(keys: str) -> Intent:
    chord = parse_chord(keys)
    name = str(chord).replace("cmd", "ctrl")
    if intent := next((intent for intent, names in _KEYS.items() if name in names), None):
        return intent
    if chord.key in _NAVIGATION_KEYS:
        return "navigate"
    return "edit" if len(chord.key) == 1 and set(chord.modifiers) <= {"shift"} else "commit"
