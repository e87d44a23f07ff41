"""Typing and key chords."""

import re
import sys
import unicodedata

from pydantic import Field, field_validator

from mio_cua.desktop.interface import NotInBackground
from mio_cua.formats.keys import Chord, parse_chord
from mio_cua.guard.risk import chord_risk
from mio_cua.scene.graph import MAX_VALUE_CHARS, Node
from mio_cua.scene.text import describe, quote
from mio_cua.settings.errors import BrokeOff
from mio_cua.settings.messages import tr
from mio_cua.tools.definition import Aimed, Outcome, Tool
from mio_cua.tools.hands import Aim, Hands
from mio_cua.tools.workspace import Workspace

MAX_TYPED_CHARS = 20_000
_ONE_LINE = ("field", "password")
_ARRIVAL_S = 1.0
# Outside a text field, keys may press buttons, which ignore a second press while they still show the first.
_REPEAT_GAP_S = 0.15
_LONGEST_KEYED = 200


class Type(Aimed):
    """Type text at the caret, or into a node: that replaces a field's text and adds to a textarea's. \\n is Enter."""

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

    def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        field = aim.node if aim else hands.typing_node()
        replace = bool(aim and aim.node.role in _ONE_LINE) if self.replace is None else self.replace
        if hands.background:
            self._insert(work, hands, field, replace)
        else:
            if aim and "focused" not in aim.node.states:
                field = _focus(work, hands, aim.node, to_end=not replace)
            if replace:
                hands.press(Chord(("cmd",), "a"))
            if self.text:
                self._send(hands, field)
            elif replace:
                hands.press(Chord((), "backspace"))
        hands.settle()
        return self._read_back(work, field, replace) if field else Outcome()

    def _send(self, hands: Hands, field: Node | None) -> None:
        keyed = not field and len(self.text) <= _LONGEST_KEYED
        # A form checks its text a moment after it is typed, and drops an Enter that comes sooner.
        submits = keyed or (field and field.role in _ONE_LINE)
        for piece in filter(None, re.split(r"(?=\n)", self.text)) if submits else [self.text]:
            if piece[0] == "\n":
                hands.settle()
            hands.type_text(piece, _REPEAT_GAP_S if keyed else 0)

    def _insert(self, work: Workspace, hands: Hands, field: Node | None, replace: bool) -> None:
        if not field or not (ref := field.ref) or (field.role in _ONE_LINE and self._has_keys):
            raise NotInBackground
        hands.send("accessibility", lambda: work.desktop.tree.insert_text(ref, self.text, replace))

    @property
    def _has_keys(self) -> bool:
        return "\n" in self.text or "\t" in self.text

    def _read_back(self, work: Workspace, field: Node, replace: bool) -> Outcome:
        text, old = work.mask(self.text), field.value
        if not field.ref:
            return self._see_back(work, field, text, replace)
        if old is None or field.role == "terminal" or len(old) + len(text) >= MAX_VALUE_CHARS:
            return Outcome()

        def arrived() -> bool:
            now = _value_of(work, field)
            return now is not None and (now == text if replace else text in now and (now != old or now == text))

        if arrived():
            return Outcome(confirmed=True)
        # Enter or Tab may have submitted the text, or moved on to another field.
        if _value_of(work, field) is None or (self._has_keys and field.role in _ONE_LINE):
            return Outcome()
        if work.waiter.until(lambda: work.refresh() and arrived(), _ARRIVAL_S, 0.1):
            return Outcome(confirmed=True)
        now = _value_of(work, field) or ""
        if self._has_keys or (now != old and _letters(text) in _letters(now)):
            return Outcome(detail=tr("the application changed the text as it took it"))
        raise BrokeOff("{node} holds {value}, not what was typed.", node=describe(field), value=quote(now[-200:], 200))

    def _see_back(self, work: Workspace, field: Node, text: str, replace: bool) -> Outcome:
        """Pixels can be misread, and show only a part of a long text; so only a field left as it was is a failure."""

        if _value_of(work, field) == text and (replace or not field.value):
            return Outcome(confirmed=True)
        could_show = text.strip() and not self._has_keys and field.value == ""
        if could_show and not work.waiter.until(
            lambda: work.refresh() and _value_of(work, field) != "", _ARRIVAL_S, 0.1
        ):
            if work.scene.by_id[field.id].text != field.text:
                return Outcome()  # in pale letters, which were taken for a hint
            raise BrokeOff("{node} holds {value}, not what was typed.", node=describe(field), value=quote(""))
        return Outcome(confirmed=_value_of(work, field) == text)


def _value_of(work: Workspace, field: Node) -> str | None:
    """In the latest look; None if the field has gone."""
    node = work.scene.by_id.get(field.id)
    return node.value if node else None


def _letters(text: str) -> str:
    return "".join(char for char in text.casefold() if char.isalnum())


def _focus(work: Workspace, hands: Hands, field: Node, to_end: bool) -> Node:
    """Clicks the field and makes sure that keys will go to it, and not over another field's text."""
    hands.click(Aim(field))
    scene = hands.settle()
    holder = scene.focused
    if holder and holder.id != field.id and not ("type" in holder.actions and holder.box.clip(field.box).area):
        raise BrokeOff("{node} didn't take the focus, so nothing was typed.", node=describe(field))
    if to_end and (field.value or not field.ref) and field.role != "terminal":
        hands.press(Chord(("cmd",), "down" if sys.platform == "darwin" else "end"))
    return holder or field


class Key(Tool):
    """Press a key or a chord, such as enter or ctrl+s."""

    tool, kind = "key", "input"

    keys: str

    @field_validator("keys")
    @classmethod
    def _is_a_chord(cls, keys: str) -> str:
        return str(parse_chord(keys))

    def risk(self, work: Workspace, aim: Aim | None) -> str | None:
        return chord_risk(parse_chord(self.keys))

    def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        hands.press(parse_chord(self.keys))
        return Outcome()
