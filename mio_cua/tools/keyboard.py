"""Typing and key chords."""

import re
import sys
import unicodedata

from pydantic import Field, field_validator

from mio_cua.desktop.tree_access import NotInBackground
from mio_cua.formats.keys import Chord, parse_chord
from mio_cua.formats.variables import names_in
from mio_cua.guard.commands import takes_commands
from mio_cua.scene.graph import Node
from mio_cua.scene.text import describe
from mio_cua.settings.errors import ActionError, BrokeOff
from mio_cua.settings.folders import own_folder
from mio_cua.settings.messages import tr
from mio_cua.tools.aim import Aim, surface_of
from mio_cua.tools.definition import Aimed, Keys, Outcome, Tool
from mio_cua.tools.hands import Hands
from mio_cua.tools.read_back import ONE_LINE, NothingArrived, has_keys, read_back
from mio_cua.tools.workspace import Workspace

MAX_TYPED_CHARS = 20_000
TO_END = Chord(("cmd",), "down" if sys.platform == "darwin" else "end")
# Outside a text field, keys may press buttons, which ignore a second press while they still show the first.
_REPEAT_GAP_S = 0.15
_LONGEST_KEYED = 200
_DATE_OR_TIME = re.compile(r"([\dmdy年月日]{1,4}[/.-]){2}[\dmdy年月日]|[\d-]{1,2}:[\d-]{1,2}")


class Type(Aimed):
    """Type text at the caret, or into a node: that replaces a field's text, and adds to a textarea's end \
unless replace. \\n is Enter, \\t Tab."""

    tool, kind, offered, said = "type", "input", "type", ("text", "replace")
    needs_aim = False

    text: str = Field(max_length=MAX_TYPED_CHARS)
    replace: bool | None = None

    @field_validator("text")
    @classmethod
    def _typable(cls, text: str) -> str:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if any(unicodedata.category(char) == "Cc" and char not in "\n\t" for char in text):
            raise ValueError(tr("it holds a control character; use the key tool for keys"))
        return text

    def risk(self, work: Workspace, aim: Aim | None) -> str | None:
        """What a Tab leads to is judged when it gets there."""
        if own_folder().name in self.text.lower():
            raise ActionError("mio-cua's own settings and records are out of the file tools' reach.")
        if work.held.names:
            raise ActionError("Let go of {names} first.", names=", ".join(work.held.names))
        if not work.scene.surfaces:
            return None
        into = aim.node if aim else None
        in_terminal = "\n" in self.text and takes_commands(work.guard.trail.surface(work.scene), into or _focus(work))
        return work.risks.of_text(self.text if in_terminal else self.text.partition("\t")[0], into)

    def words(self, aim: Aim | None = None) -> str:
        hidden = aim and aim.node.role == "password" and not names_in(self.text)
        return Aimed.words(self.model_copy(update={"text": "${password}"}) if hidden else self, aim)

    def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        if not work.scene.surfaces:
            raise ActionError("No window is the target.", "Open an application, or focus a window.")
        try:
            return self._enter(work, hands, aim)
        except NothingArrived:
            if work.settings.input != "auto" or hands.route == "real":
                raise
        why = tr("the application dropped keys sent in the background")
        work.routing.give_up(work.require_window(), "background", why)
        hands.remarks.append(why)
        return self._enter(work, hands, aim and Aim(work.scene.by_id.get(aim.node.id, aim.node)))

    def _enter(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        if not (aim or hands.background):
            hands.approach.to_keys("type", lambda: None)  # a window may tell its focus only once it is in front
        field = aim.node if aim else _typing_node(work, hands)
        replace = bool(aim and aim.node.role in ONE_LINE) if self.replace is None else self.replace
        surface = surface_of(field, work.scene) if field else work.guard.trail.surface(work.scene)
        if hands.approach.route("type", surface, field) == "accessibility" and field:
            if field.role in ONE_LINE and has_keys(self.text):
                raise NotInBackground(tr("Enter and Tab are keys, which this toolkit doesn't take there"))
            _note_password(work, field, self.text)
            hands.insert_text(field, self.text, replace)
        else:
            if aim and "focused" not in aim.node.states:
                field = _give_focus(work, hands, aim.node, to_end=not replace)
            elif aim:
                work.guard.trail.note_click(work.scene, aim.node)
                if not replace:
                    _to_end(hands, aim.node)
            if replace:
                hands.press(Chord(("cmd",), "a"))
            if self.text:
                self._send(work, hands, field)
            elif replace:
                hands.press(Chord((), "backspace"))
        hands.settle()
        if field and not field.ref:  # pixels tell a password field only by its dots
            _note_password(work, work.scene.by_id.get(field.id), self.text)
        return read_back(work, field, self.text, replace) if field and work.answering else Outcome()

    def _send(self, work: Workspace, hands: Hands, field: Node | None) -> None:
        """In pieces, with a look between them, wherever a key may move the focus or press something."""
        keyed = not field and len(self.text) <= _LONGEST_KEYED
        rest, plain = self.text, ""
        if has_keys(self.text) and takes_commands(work.guard.trail.surface(work.scene), _focus(work)):
            plain = "\n\t "  # the person was asked about all of it
        while rest:
            focus = _focus(work)
            on_a_control = (
                "type" not in focus.actions if focus and focus.ref else work.guard.trail.of(work.scene).wandered
            )
            keys = [key for key in "\n\t" + " " * on_a_control if key not in plain and key in rest]
            end = min((rest.index(key) for key in keys), default=len(rest)) or 1
            piece, rest = rest[:end], rest[end:]
            _note_password(work, focus, piece)
            hands.type_text(piece, _REPEAT_GAP_S if keyed else 0)
            if rest:
                # A form also checks its text a moment after it is typed, and drops an Enter that comes sooner.
                hands.settle()
                area = _focus(work)
                if focus and area and piece in keys and area.id == focus.id and _gained(area, focus, piece):
                    plain += piece


def _focus(work: Workspace) -> Node | None:
    return work.guard.trail.focus(work.scene) if work.scene.surfaces else None


def _typing_node(work: Workspace, hands: Hands) -> Node | None:
    """Where keys would go. A window in the background may show no focus, and then its only text control will do."""
    focus = _focus(work)
    if focus and (focus.ref and (hands.background or "focused" in focus.states)):
        return focus if "type" in focus.actions else None
    fields = [node for node in work.scene.nodes if "type" in node.actions and node.ref]
    return fields[0] if hands.background and len(fields) == 1 else None


def _gained(now: Node, before: Node, char: str) -> bool:
    return bool(now.ref) and (now.value or "").count(char) > (before.value or "").count(char)


def _note_password(work: Workspace, field: Node | None, text: str) -> None:
    if field and field.role == "password" and (password := text.strip("\n\t")) and work.mask(password) == password:
        work.passwords.add(password)


def _give_focus(work: Workspace, hands: Hands, field: Node, to_end: bool) -> Node:
    """Clicks the field and makes sure that keys will go to it, and not over another field's text."""
    # From pixels a date is one field, and a click in its middle would choose its day or its year.
    in_parts = not field.ref and _DATE_OR_TIME.match(field.value or field.text)
    hands.click(Aim(field, (field.box.left + field.box.height // 2, field.box.center[1]) if in_parts else None))
    scene = hands.settle()
    holder = scene.focused
    if holder and holder.id != field.id and not ("type" in holder.actions and holder.box.clip(field.box).area):
        raise BrokeOff("{node} didn't take the focus, so nothing was typed.", node=describe(field))
    if to_end:
        _to_end(hands, field)
    return holder or field


def _to_end(hands: Hands, field: Node) -> None:
    if (field.value or not field.ref) and field.role != "terminal":
        hands.press(TO_END)


class Key(Tool):
    """Press a key or a chord, such as enter or ctrl+s."""

    tool, kind = "key", "input"

    keys: Keys

    def risk(self, work: Workspace, aim: Aim | None) -> str | None:
        return work.risk_of_key(parse_chord(self.keys))

    def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        hands.press(parse_chord(self.keys))
        return Outcome()
