"""Typing and key chords."""

import unicodedata
from dataclasses import replace
from typing import Annotated

from pydantic import Field, field_validator

from mio_cua.core.errors import ActionError
from mio_cua.core.folders import own_folder
from mio_cua.core.keys import parse_chord
from mio_cua.core.messages import tr
from mio_cua.core.variables import variable_names
from mio_cua.engine.calls import Call
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.spec import EVERYONE, Arg, Intent, StepFields, StepForm, input_spec
from mio_cua.engine.text.commit import check_commit, prepare_commit
from mio_cua.engine.text.read_back import ONE_LINE, NothingArrived, has_keys
from mio_cua.engine.text.text_input import TO_END, TextInput, focus_of
from mio_cua.engine.tool import DONE, UNDONE, UNKNOWN, Keys, NodeTool, Reconciliation, Tool, ToolContext, ToolResult
from mio_cua.guard.commands import takes_commands
from mio_cua.scene.graph import Node, Scene

MAX_TYPED_CHARS = 20_000
_INTENT_OF_KEYS: dict[Intent, set[str]] = {
    "save": {"ctrl+s", "ctrl+shift+s"},
    "cancel": {"esc", "ctrl+w", "ctrl+q", "alt+f4", "ctrl+f4"},
    "edit": {"backspace", "delete", "ctrl+backspace", *(f"ctrl+{letter}" for letter in "vxzybiu")},
    "navigate": {"ctrl+a", "ctrl+c", "ctrl+f", "ctrl+l", "ctrl+n", "ctrl+t", "f5"},
}
_NAVIGATION_KEYS = frozenset({"up", "down", "left", "right", "home", "end", "pageup", "pagedown", "tab"})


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
    def _typable(cls, text: str) -> str:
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
        if not ctx.scene.surfaces:
            raise ActionError("No window is the target.", "Open an application, or focus a window.")
        target, first = ctx.target, TextInput(ctx, self.text)
        replaces = self.replaces(ctx.node)
        try:
            return first.into(target, replaces)
        except NothingArrived:
            if ctx.settings.input != "auto" or ctx.input.route == "real" or first.sent_chars:
                raise
        why = tr("the application dropped keys sent in the background")
        ctx.router.disable(ctx.require_window(), "background", why)
        ctx.input.remark(why)
        again = target and ResolvedTarget(ctx.scene.by_id.get(target.node.id, target.node))
        return TextInput(ctx, self.text).into(again, replaces)


def _with_chord(fields: StepFields) -> StepFields:
    return {"keys": str(parse_chord(fields["keys"]))}


class Key(Tool):
    """Press a key or a chord, such as enter or ctrl+s."""

    spec = input_spec(
        name="key",
        audiences=EVERYONE,
        verb="press",
        steps=(
            StepForm("(?:press|按下?) <keys>", convert=_with_chord),
            StepForm(r"(?:press\s|按下?) <keys:CHORD>", "press {keys}", convert=_with_chord),
        ),
    )

    keys: Keys

    def risk(self, ctx: ToolContext) -> str | None:
        return ctx.risk_of_key(parse_chord(self.keys))

    def intent(self, node: Node | None, in_dialog: bool) -> Intent:
        chord = parse_chord(self.keys)
        name = str(chord).replace("cmd", "ctrl")
        if intent := next((intent for intent, names in _INTENT_OF_KEYS.items() if name in names), None):
            return intent
        if chord.key in _NAVIGATION_KEYS:
            return "navigate"
        return "edit" if len(chord.key) == 1 and set(chord.modifiers) <= {"shift"} else "commit"

    def run(self, ctx: ToolContext) -> ToolResult:
        chord = parse_chord(self.keys)
        commits = chord.key in ("enter", "tab") and set(chord.modifiers) <= {"shift"}
        if commits:
            prepare_commit(ctx)
        ctx.input.press(chord)
        if not commits:
            return ToolResult()
        return replace(check_commit(ctx, "tab" if chord.key == "tab" else "enter"), confirmed=False)
