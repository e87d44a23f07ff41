"""Typing and key chords."""

import unicodedata
from dataclasses import replace

from pydantic import Field, field_validator

from mio_cua.formats.keys import parse_chord
from mio_cua.formats.variables import names_in
from mio_cua.guard.commands import takes_commands
from mio_cua.settings.errors import ActionError
from mio_cua.settings.folders import own_folder
from mio_cua.settings.messages import tr
from mio_cua.tools.aim import Aim
from mio_cua.tools.committing import check_commit, prepare_commit
from mio_cua.tools.definition import Aimed, Keys, Outcome, Tool
from mio_cua.tools.hands import Hands
from mio_cua.tools.read_back import NothingArrived
from mio_cua.tools.text_input import TextInput, focus_of
from mio_cua.tools.workspace import Workspace

MAX_TYPED_CHARS = 20_000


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
        in_terminal = "\n" in self.text and takes_commands(work.guard.trail.surface(work.scene), into or focus_of(work))
        return work.risks.of_text(self.text if in_terminal else self.text.partition("\t")[0], into)

    def words(self, aim: Aim | None = None) -> str:
        hidden = aim and aim.node.role == "password" and not names_in(self.text)
        return Aimed.words(self.model_copy(update={"text": "${password}"}) if hidden else self, aim)

    def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        if not work.scene.surfaces:
            raise ActionError("No window is the target.", "Open an application, or focus a window.")
        first = TextInput(work, hands, self.text)
        try:
            return first.into(aim, self.replace)
        except NothingArrived:
            if work.settings.input != "auto" or hands.route == "real" or first.sent_chars:
                raise
        why = tr("the application dropped keys sent in the background")
        work.routing.give_up(work.require_window(), "background", why)
        hands.remarks.append(why)
        again = aim and Aim(work.scene.by_id.get(aim.node.id, aim.node))
        return TextInput(work, hands, self.text).into(again, self.replace)


class Key(Tool):
    """Press a key or a chord, such as enter or ctrl+s."""

    tool, kind = "key", "input"

    keys: Keys

    def risk(self, work: Workspace, aim: Aim | None) -> str | None:
        return work.risk_of_key(parse_chord(self.keys))

    def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
        chord = parse_chord(self.keys)
        commits = chord.key in ("enter", "tab") and set(chord.modifiers) <= {"shift"}
        if commits:
            prepare_commit(work, hands)
        hands.press(chord)
        if not commits:
            return Outcome()
        return replace(check_commit(work, hands, "tab" if chord.key == "tab" else "enter"), confirmed=False)
