"""Whether a click or a key does something that is hard to undo. Each answer is the reason to ask, or None."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from mio_cua.core.keys import MODIFIERS, Chord
from mio_cua.core.messages import tr
from mio_cua.desktop.common.gestures import Button, chord_for
from mio_cua.guard import captions, commands
from mio_cua.guard.focus_tracker import FocusTracker
from mio_cua.guard.key_targets import KeyTargets
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import ROW_PARTS, STATIC, Node, Scene, Window
from mio_cua.scene.text import describe_window, quote

_DANGEROUS = frozenset(
    {"shift+delete", "ctrl+shift+delete", "ctrl+alt+delete", "ctrl+alt+backspace", "ctrl+shift+backspace"}
    | {"ctrl+alt+t", "alt+f2", "win+r", "win+x", "win+l", "ctrl+shift+esc", "ctrl+alt+esc", "alt+printscreen"}
    | {"ctrl+shift+q", *(f"ctrl+alt+f{number}" for number in range(1, 13))}
)
_CLOSING = frozenset({"alt+f4", "ctrl+f4", "ctrl+q", "ctrl+w", "ctrl+shift+w"})
_DELETING_FILES = frozenset({"delete", "ctrl+d", "ctrl+delete", "ctrl+backspace"})
_ICON_SIZE = 96  # pixels at scale 1
_MAX_CHARS = 2000  # of a command in a question


@dataclass
class Risks:
    _scene: Scene
    _focus_tracker: FocusTracker
    _own_words: Sequence[str]
    _is_ours: Callable[[Window], bool]

    def of_click(self, node: Node, point: Point | None, button: Button = "left", count: int = 1) -> str | None:
        """Return the risk of a click, which also reaches every node that contains the point."""
        scene, at = self._scene, point or node.box.center
        around = [n for n in scene.nodes if n.surface == node.surface and n.box.contains(at) and n is not node]
        hit = [node, *(n for n in around if point or n.box.area >= node.box.area)]
        surface = scene.surface_of(node)
        in_menu = surface and surface.kind == "popup"
        pastes = button != "left" or (in_menu and captions.pastes(node))
        receiver = self._focus_tracker.focus(scene) if in_menu else node
        if pastes and scene.window and commands.takes_commands(scene.window, receiver):
            return tr("it may paste a command into a terminal")
        if button != "left" and not in_menu:
            return None
        return self._of_activating(hit) or (self._of_opening(self._with_labels(hit, at)) if count > 1 else None)

    def _with_labels(self, hit: list[Node], at: Point) -> list[Node]:
        """Add the texts that may name an icon at the point, unless the point is on a name or a row."""
        if any(node.role in STATIC | ROW_PARTS for node in hit):
            return hit
        reach = round(_ICON_SIZE * (self._scene.window.scale if self._scene.window else 1))
        below = Box(at[0] - reach // 4, at[1], reach // 2, reach)
        return hit + [node for node in self._scene.nodes if node.role in STATIC and node.box.touches(below)]

    def of_drop(self, node: Node, point: Point | None) -> str | None:
        at = point or node.box.center
        under = [node, *(n for n in self._scene.nodes if n.surface == node.surface and n.box.contains(at))]
        if bin_ := next(filter(captions.is_bin, under), None):
            return _may_harm(bin_)
        # Letting go over a menu's item chooses it, and a file dropped on a script is given to it.
        return self.of_click(node, point) or self._of_opening(self._with_labels(under, at))

    def of_text(self, text: str, into: Node | None = None) -> str | None:
        """Return the risk of typing the text while the focus stays where it is, or on `into`."""
        focus = into or self._focus_tracker.focus(self._scene)
        if "\n" in text and commands.takes_commands(self._focus_tracker.surface(self._scene), focus):
            return self._submits(text)
        if self._focus_tracker.is_in_address_bar(self._scene, focus):
            return self._of_navigating(text, focus) if "\n" in text else None
        chords = [chord_for("space" if char == " " else char) for char in sorted(set(text.lower()))]
        return self._of_key_targets(KeyTargets(self._scene, self._focus_tracker, focus), chords, text)

    def of_key(self, chord: Chord) -> str | None:
        held = {"ctrl" if name == "cmd" else name for name in chord.modifiers}
        chord = Chord(tuple(name for name in MODIFIERS if name in held), chord.key)
        scene, name = self._scene, str(chord)
        if name in _DANGEROUS:
            return tr("it may delete for good, open a command line or end the session")
        if not scene.surfaces:
            return None
        surface, focus = self._focus_tracker.surface(scene), self._focus_tracker.focus(scene)
        if name in _CLOSING and (risk := self.of_closing(surface if name == "alt+f4" else scene.window or surface)):
            return risk
        if commands.may_submit(chord) and commands.takes_commands(surface, focus):
            return self._submits("")
        if "alt" not in chord.modifiers and self._focus_tracker.is_in_address_bar(scene, focus):
            return self._of_navigating("", focus) if chord.key == "enter" else None
        if name in _DELETING_FILES and not (focus and "type" in focus.actions) and self._deletes(name, surface, focus):
            return tr("it may delete what is selected")
        return self._of_key_targets(KeyTargets(scene, self._focus_tracker, focus), [chord])

    def of_closing(self, window: Window) -> str | None:
        """Return the risk of closing the window. Closing a dialog answers it as Escape does."""
        if window.kind == "dialog":
            answers = [node for node in self._scene.nodes if node.surface == window.id]
            if risk := self._of_activating(captions.escape_answers(answers)):
                return risk
        if self._is_ours(window):
            return None
        return tr("{window} was not opened by this run", window=describe_window(window))

    def _of_navigating(self, text: str, bar: Node | None) -> str | None:
        addresses = (self._focus_tracker.of(self._scene).line + text, (bar and bar.value) or "")
        return self._submits(text) if any("javascript:" in address.lower() for address in addresses) else None

    def _submits(self, text: str) -> str:
        line = (self._focus_tracker.of(self._scene).line + text).strip()
        return tr("it may run a command: {line}", line=quote(line, _MAX_CHARS)) if line else tr("it may run a command")

    def _deletes(self, name: str, surface: Window, focus: Node | None) -> bool:
        if commands.is_file_manager(surface):
            return True
        nodes = [node for node in self._scene.nodes if node.surface == surface.id]
        rows = [node for node in nodes if node.role in ROW_PARTS and (node is focus or "selected" in node.states)]
        has_no_tree = not any(node.ref for node in nodes) and not commands.takes_commands(surface, focus)
        return name == "delete" and bool(rows or has_no_tree)

    def _of_key_targets(self, targets: KeyTargets, chords: Sequence[Chord], text: str = "") -> str | None:
        opens = any(chord.key == "enter" for chord in chords)
        reached = dict.fromkeys(node for chord in chords for node in targets.of(chord))
        return self._of_activating(reached) or (self._of_opening(targets.opened(text)) if opens else None)

    def _of_activating(self, nodes: Iterable[Node]) -> str | None:
        scene = self._scene
        for node in nodes:
            if captions.is_risky(node, scene, self._own_words):
                return _may_harm(node)
            if scene.window and captions.closes_window(node, scene) and (risk := self.of_closing(scene.window)):
                return risk
        return None

    def _of_opening(self, nodes: Iterable[Node]) -> str | None:
        in_files = self._scene.window and commands.is_file_manager(self._scene.window)
        script = next(filter(commands.is_script, nodes), None) if in_files else None
        return tr("it may run {node}", node=quote(script.name)) if script else None


def _may_harm(node: Node) -> str:
    return tr("{node} may delete, overwrite, discard, send or pay", node=quote(node.name, 60))
