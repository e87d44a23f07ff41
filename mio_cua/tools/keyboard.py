"""Typing and key chords."""

import unicodedata
from typing import Annotated, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from mio_cua.core.errors import ActionError
from mio_cua.core.folders import own_folder
from mio_cua.core.keys import Chord
from mio_cua.core.messages import tr
from mio_cua.core.variables import variable_names
from mio_cua.engine.calls import Call
from mio_cua.engine.editors import NAVIGATION_KEYS, Editor
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.spec import EVERYONE, Arg, Intent, StepFields, StepForm, input_spec
from mio_cua.engine.text.key_sequence import parse_keys, press_keys
from mio_cua.engine.text.read_back import ONE_LINE, NothingArrived, has_keys
from mio_cua.engine.text.text_input import TO_END, CommitPolicy, TextInput, focus_of
from mio_cua.engine.tool import DONE, UNDONE, UNKNOWN, NodeTool, Reconciliation, Tool, ToolContext, ToolResult
from mio_cua.engine.widget_quirks import replaces_file_name
from mio_cua.guard.commands import takes_commands
from mio_cua.scene.graph import Node, Scene

MAX_TYPED_CHARS = 20_000
_INTENT_OF_KEYS: dict[Intent, set[str]] = {
    "save": {"ctrl+s", "ctrl+shift+s"},
    "cancel": {"esc", "ctrl+w", "ctrl+q", "alt+f4", "ctrl+f4"},
    "edit": {"backspace", "delete", "ctrl+backspace", *(f"ctrl+{letter}" for letter in "vxzybiu")},
    "navigate": {"ctrl+a", "ctrl+c", "ctrl+f", "ctrl+l", "ctrl+n", "ctrl+t", "f5"},
}
_MAX_KEYS = 500
_KEY_WORD = r"(?:[a-z_]+[+＋])*(?:(?:(?!然后|接着)\w)+|(?<=[+＋])\S)"
_KEY_WORDS = rf"(?:press\s|按下?) (?P<keys>{_KEY_WORD}(?:[ ]+{_KEY_WORD})*?)"


class Type(NodeTool):
    """Type text at the caret, or into a node: that replaces a field's text, and adds to a textarea's end \
unless replace. \\n is Enter, \\t Tab."""

    spec = input_spec(
        name="type",
        audiences=EVERYONE,
        required_action="type",
        needs_target=False,
        summary_args=("text", "replace"),
        reads_back=True,
        steps=(
            StepForm("(?:type|输入) <text>(?: IN_TARGET)?", "type <text>[ into {TARGET}]"),
            StepForm("在 TARGET INSIDE 输入 <text>"),
        ),
    )

    text: Annotated[str, Arg.TYPED] = Field(max_length=MAX_TYPED_CHARS)
    replace: bool | None = None

    @field_validator("text")
    @classmethod
    def typable(cls, text: str) -> str:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if any(unicodedata.category(char) == "Cc" and char not in "\n\t" for char in text):
            raise ValueError(tr("it holds a control character; use the key tool for keys"))
        return text

    def risk(self, ctx: ToolContext) -> str | None:
        """Return the risk up to the first Tab. The rest is checked once the focus has moved."""
        if own_folder().name in self.text.lower():
            raise ActionError("mio-cua's own settings and records are out of the file tools' reach.")
        if ctx.held.names:
            raise ActionError("Let go of {names} first.", names=", ".join(ctx.held.names))
        if not ctx.scene.surfaces:
            return None
        surface = ctx.guard.focus_tracker.surface(ctx.scene)
        in_terminal = "\n" in self.text and takes_commands(surface, ctx.node or focus_of(ctx))
        return ctx.risks.of_text(self.text if in_terminal else self.text.partition("\t")[0], ctx.node)

    @property
    def is_keys_at_focus(self) -> bool:
        return not self.selector.is_given

    def stays_in(self, editor: Editor, following: Tool | None) -> bool:
        """Return whether it fills whole cells, of which the next call may end the last."""
        is_ended = isinstance(following, Key) and following.keys in ("enter", "tab") and following.repeat == 1
        return editor.is_sheet and not self.replace and bool(self.text) and (is_ended or self.text[-1] in "\n\t")

    def replaces(self, field: Node | None) -> bool:
        """Return whether the text replaces what the node named by the call holds."""
        return bool(field and field.role in ONE_LINE) if self.replace is None else self.replace

    def describe_arguments(self, target: ResolvedTarget | None) -> list[str]:
        is_password = target and target.node.role == "password" and not variable_names(self.text)
        shown = self.model_copy(update={"text": "${password}"}) if is_password else self
        return NodeTool.describe_arguments(shown, target)

    def reconcile(self, runtime: Runtime, before: Scene | None, node: Node | None) -> Reconciliation:
        field, text = node or (before and before.focused), self.text
        if not (before and field and field.ref) or field.value is None or field.role == "terminal":
            return UNKNOWN
        same = [now for now in runtime.scene.nodes if now.ref and (now.role, now.name) == (field.role, field.name)]
        if len(same) != 1 or (value := same[0].value) is None:
            return UNKNOWN
        if "\t" in text or (has_keys(text) and field.role in ONE_LINE):  # it may have been submitted, and cleared
            return UNKNOWN
        if self.replaces(node) or value == field.value:
            return UNDONE
        if value.count(text) == field.value.count(text) + 1:
            return DONE
        arrived = value.removeprefix(field.value)
        if not (value.startswith(field.value) and text.startswith(arrived)) or variable_names(text):
            return UNKNOWN
        rest = Call(tool="type", args={"element_id": same[0].id, "text": text.removeprefix(arrived), "replace": False})
        to_end = Call(tool="key", args={"keys": str(TO_END)})
        return Reconciliation("done", rest=[to_end, rest] if "focused" in same[0].states else [rest])

    def run(self, ctx: ToolContext) -> ToolResult:
        return self.enter(ctx, "numbers")

    def enter(self, ctx: ToolContext, commit: CommitPolicy) -> ToolResult:
        if not ctx.scene.surfaces:
            raise ActionError("No window is the target.", "Open an application, or focus a window.")
        target, first = ctx.target, TextInput(ctx, self.text, commit)
        replaces = self.replaces(ctx.node)
        if self.replace is None and not target:
            replaces = replaces_file_name(self.text, focus_of(ctx), ctx.scene)
        try:
            return first.into(target, replaces)
        except NothingArrived:
            if ctx.settings.input != "auto" or ctx.input.route == "real" or first.sent_chars:
                raise
        why = tr("the application dropped keys sent in the background")
        ctx.router.disable(ctx.require_window(), "background", why)
        ctx.input.remark(why)
        again = target and ResolvedTarget(ctx.scene.by_id.get(target.node.id, target.node))
        return TextInput(ctx, self.text, commit).into(again, replaces)


def _with_keys(fields: StepFields) -> StepFields:
    return {"keys": _normalized(fields["keys"])} | ({"repeat": int(fields["repeat"])} if "repeat" in fields else {})


def _unless_a_sentence(fields: StepFields) -> StepFields | None:
    try:
        return _with_keys(fields)
    except ValueError:
        return None


def _normalized(keys: str) -> str:
    return " ".join(map(str, parse_keys(keys)))


def _intent_of(chord: Chord) -> Intent:
    name = str(chord).replace("cmd", "ctrl")
    if intent := next((intent for intent, names in _INTENT_OF_KEYS.items() if name in names), None):
        return intent
    if chord.key in NAVIGATION_KEYS:
        return "navigate"
    return "edit" if len(chord.key) == 1 and set(chord.modifiers) <= {"shift"} else "commit"


class Key(Tool):
    """Press a key or a chord, such as enter or ctrl+s, or several: "down down enter"."""

    spec = input_spec(
        name="key",
        audiences=EVERYONE,
        verb="press",
        steps=(
            StepForm(
                _KEY_WORDS + r"(?:[ ]+|(?=\d+ 次))(?P<repeat>\d+) (?:times?|次)",
                "press {keys} {repeat} times",
                convert=_with_keys,
            ),
            StepForm(r"(?:press|按下?) <keys>(?: (?P<repeat>\d+) (?:times?|次))?", convert=_with_keys),
            StepForm(r"(?:press\s|按下?) <keys:CHORD>", "press {keys}", convert=_with_keys),
            StepForm(_KEY_WORDS, convert=_unless_a_sentence),
        ),
    )

    keys: Annotated[str, AfterValidator(_normalized)]
    repeat: int = Field(1, ge=1, le=_MAX_KEYS)

    @model_validator(mode="after")
    def _is_bounded(self) -> Self:
        if len(self.chords) > _MAX_KEYS:
            raise ValueError(tr("at most {limit} keys", limit=_MAX_KEYS))
        return self

    @property
    def chords(self) -> list[Chord]:
        return parse_keys(self.keys) * self.repeat

    @property
    def is_keys_at_focus(self) -> bool:
        return True

    def stays_in(self, editor: Editor, following: Tool | None) -> bool:
        return all(map(editor.keeps, self.chords))

    def risk(self, ctx: ToolContext) -> str | None:
        """Return the first key's risk. Each of the others is judged by the window as it is by then."""
        return ctx.risk_of_key(self.chords[0])

    def intent(self, node: Node | None, in_dialog: bool) -> Intent:
        intents = list(map(_intent_of, self.chords))
        ranked: tuple[Intent, ...] = ("commit", "edit", "save", "cancel", "navigate")
        return "save" if intents[-1] == "save" else min(intents, key=ranked.index)

    def run(self, ctx: ToolContext) -> ToolResult:
        return press_keys(ctx, self.chords)
