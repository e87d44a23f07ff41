"""Typing and key chords."""

import unicodedata
from dataclasses import replace

from pydantic import Field, field_validator

from mio_cua.core.errors import ActionError
from mio_cua.core.folders import own_folder
from mio_cua.core.keys import parse_chord
from mio_cua.core.messages import tr
from mio_cua.core.variables import variable_names
from mio_cua.engine.driver import InputDriver
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.text.commit import check_commit, prepare_commit
from mio_cua.engine.text.read_back import NothingArrived
from mio_cua.engine.text.text_input import TextInput, focus_of
from mio_cua.engine.tool import Keys, NodeTool, Tool, ToolResult
from mio_cua.guard.commands import takes_commands

MAX_TYPED_CHARS = 20_000


class Type(NodeTool):
    """Type text at the caret, or into a node: that replaces a field's text, and adds to a textarea's end \
unless replace. \\n is Enter, \\t Tab."""

    tool, kind, required_action, said = "type", "input", "type", ("text", "replace")
    needs_target = False

    text: str = Field(max_length=MAX_TYPED_CHARS)
    replace: bool | None = None

    @field_validator("text")
    @classmethod
    def _typable(cls, text: str) -> str:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if any(unicodedata.category(char) == "Cc" and char not in "\n\t" for char in text):
            raise ValueError(tr("it holds a control character; use the key tool for keys"))
        return text

    def risk(self, work: Runtime, target: ResolvedTarget | None) -> str | None:
        """What a Tab leads to is judged when it gets there."""
        if own_folder().name in self.text.lower():
            raise ActionError("mio-cua's own settings and records are out of the file tools' reach.")
        if work.held.names:
            raise ActionError("Let go of {names} first.", names=", ".join(work.held.names))
        if not work.scene.surfaces:
            return None
        into = target.node if target else None
        in_terminal = "\n" in self.text and takes_commands(
            work.guard.focus_tracker.surface(work.scene), into or focus_of(work)
        )
        return work.risks.of_text(self.text if in_terminal else self.text.partition("\t")[0], into)

    def words(self, target: ResolvedTarget | None = None) -> str:
        hidden = target and target.node.role == "password" and not variable_names(self.text)
        return NodeTool.words(self.model_copy(update={"text": "${password}"}) if hidden else self, target)

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        if not work.scene.surfaces:
            raise ActionError("No window is the target.", "Open an application, or focus a window.")
        first = TextInput(work, hands, self.text)
        try:
            return first.into(target, self.replace)
        except NothingArrived:
            if work.settings.input != "auto" or hands.route == "real" or first.sent_chars:
                raise
        why = tr("the application dropped keys sent in the background")
        work.router.give_up(work.require_window(), "background", why)
        hands.remarks.append(why)
        again = target and ResolvedTarget(work.scene.by_id.get(target.node.id, target.node))
        return TextInput(work, hands, self.text).into(again, self.replace)


class Key(Tool):
    """Press a key or a chord, such as enter or ctrl+s."""

    tool, kind = "key", "input"

    keys: Keys

    def risk(self, work: Runtime, target: ResolvedTarget | None) -> str | None:
        return work.risk_of_key(parse_chord(self.keys))

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        chord = parse_chord(self.keys)
        commits = chord.key in ("enter", "tab") and set(chord.modifiers) <= {"shift"}
        if commits:
            prepare_commit(work, hands)
        hands.press(chord)
        if not commits:
            return ToolResult()
        return replace(check_commit(work, hands, "tab" if chord.key == "tab" else "enter"), confirmed=False)
