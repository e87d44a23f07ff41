"""The controls that a key may activate: the focused one, a default button, or one with that access key."""

from mio_cua.core.keys import Chord
from mio_cua.guard import captions
from mio_cua.guard.focus_tracker import FocusTracker
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import CONTAINERS, ICON, ROW_PARTS, STATIC, Node, Scene

_SEND_BUTTON_WITHIN = 120  # pixels of the field that it belongs to
_DISCARDING = ("ctrl+d", "ctrl+backspace", "ctrl+delete")  # macOS gives these, with Command, to a dialog's Don't Save


class KeyTargets:
    def __init__(self, scene: Scene, focus_tracker: FocusTracker, focus: Node | None) -> None:
        self._focus = focus
        typing = bool(focus and "type" in focus.actions)
        # A list of suggestions leaves the keys to its field.
        with_items = {node.surface for node in scene.nodes if node.role == "menuitem"}
        menus = [s for s in scene.surfaces if s.kind == "popup" and (not typing or s.id in with_items)]
        surface = menus[-1] if menus else focus_tracker.surface(scene)
        self._send_distance = _SEND_BUTTON_WITHIN * surface.scale
        self._in_menu = bool(menus)
        self._typing = typing and not menus
        self._focus_is_reported = bool(focus and "focused" in focus.states and focus.role not in CONTAINERS | STATIC)
        self._state = focus_tracker.of(scene)
        self._in_dialog = surface.kind == "dialog"
        self._nodes = [node for node in scene.nodes if node.surface == surface.id and node.actions]
        self._controls = [node for node in self._nodes if node.role in captions.PRESSED or not node.ref]
        panels = [surface.box] if surface.kind != "window" else [n.box for n in self._nodes if n.role == "dialog"]
        self._answers = [node for node in self._controls if any(box.contains(node.box.center) for box in panels)]

    def of(self, chord: Chord) -> list[Node]:
        if str(chord) in _DISCARDING and not self._in_menu:
            return captions.discarding_answers(self._answers)
        if chord.key == "esc":
            return [] if self._in_menu else captions.escape_answers(self._answers)
        if len(chord.key) == 1:
            return captions.with_access_key([n for n in self._by_letter(chord) if ICON not in n.states], chord.key)
        if chord.key != "enter" and (chord.key != "space" or self._typing):
            return []
        if self._in_menu:
            return [node for node in self._nodes if node.states & {"focused", "selected"}] or self._controls
        focus, senders = self._focus, [node for node in self._controls if chord.key == "enter" and captions.sends(node)]
        if focus and self._typing:
            return self._answers + (senders if chord.modifiers else self._submit_buttons(focus, senders))
        takes_enter = focus and focus.role in captions.PRESSED | {"link"} and not chord.modifiers
        if focus and self._focus_is_reported and (chord.key == "space" or takes_enter):
            return [focus]
        return self._chosen() + self._answers + senders

    def _by_letter(self, chord: Chord) -> list[Node]:
        """Return the controls among which the letter may be an access key."""
        if "alt" not in chord.modifiers:
            return [] if self._typing or set(chord.modifiers) - {"shift"} else self._answers
        menus = [node for node in self._nodes if node.role == "menu" or node.region == "menubar"]
        if any(captions.opens_with(menu, chord.key) for menu in menus):
            return [n for n in self._controls if captions.named_keys(n) or n.region == "document"] + self._answers
        return self._controls

    def opened(self, text: str) -> list[Node]:
        """Return what Enter after this text may open: a typed path, or whatever keys may have selected unseen."""
        typed = (self._state.line + text).strip()
        if self._in_dialog:
            return []
        if self._typing:
            return [Node("text", typed, Box(0, 0, 0, 0))]
        shows_selection = any("selected" in node.states for node in self._nodes if node.role == "cell")
        if (typed or self._state.pending) and not shows_selection:
            return self._nodes
        if self._focus and self._focus.role == "canvas":  # a view of icons, which says nothing of its selection
            clicked = [node for node in self._nodes if node.id == self._state.clicked and node.role in STATIC]
            return clicked or self._nodes
        return self._chosen()

    def _chosen(self) -> list[Node]:
        """Return what is focused or selected; or every control, if keys have moved the focus unseen."""
        rows = [node for node in self._nodes if node.role in ROW_PARTS and "selected" in node.states]
        focus, unseen = self._focus, self._controls if self._state.moved_by_keys and not self._focus_is_reported else []
        if focus and "focused" in focus.states and focus.role in ("table", "list"):  # Tab has not left it
            unseen = [node for node in unseen if focus.box.contains(node.box.center)]
        return rows + ([focus] if focus else []) + unseen

    def _submit_buttons(self, field: Node, senders: list[Node]) -> list[Node]:
        """Return what Enter in the field presses: in a form the next button, in a chat the Send beside it."""
        near = [node for node in senders if node.box.distance(field.box) <= self._send_distance]
        buttons = [n for n in self._controls if n.role == "button" and ICON not in n.states]
        buttons = [node for node in buttons if node.region == field.region]
        after = [node for node in buttons if node.box.bottom > field.box.top and node.box.right > field.box.left]
        return near + (after[:1] if field.role != "textarea" else [])
