"""Setting several labelled controls in one call."""

import contextlib
import re
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import Field, field_validator

from mio_cua.config.timeouts import TIMEOUTS
from mio_cua.core.errors import ActionError, Interrupted, PartialInputError
from mio_cua.core.messages import tr
from mio_cua.core.textmatch import normalize
from mio_cua.engine.form_controls import LISTS, as_switch, field_of, find_control
from mio_cua.engine.locator import Locator
from mio_cua.engine.selectors import ResolvedTarget, Selector
from mio_cua.engine.spec import Arg, StepForm, input_spec
from mio_cua.engine.text.read_back import compare_field, shows_instead, wrong_value
from mio_cua.engine.tool import Tool, ToolContext, ToolResult
from mio_cua.scene.graph import Node, Scene
from mio_cua.scene.targets import NotFound
from mio_cua.scene.text import describe, quote
from mio_cua.scene.values import Similarity, compare, is_number
from mio_cua.tools.forms import Check, Select
from mio_cua.tools.keyboard import MAX_TYPED_CHARS, Type
from mio_cua.tools.pointer import Click

_ID = re.compile(r"\[(\d+)\]")
_Entry = Annotated[list[Annotated[str, Field(max_length=MAX_TYPED_CHARS)]], Field(min_length=2, max_length=2)]


class Fill(Tool):
    """Set fields, drop-downs, sliders and check boxes (on, off) in order, from [label, value] pairs. \
A label may be "[id]" or "Group > Label"."""

    spec = input_spec(
        name="fill",
        audiences=("model", "mcp", "act"),
        idempotent=True,
        reads_back=True,
        steps=(StepForm("(?:fill(?: in)?|填写) <values:PAIRS>", "fill <values>"),),
    )

    values: Annotated[list[_Entry], Arg.ENTRIES] = Field(min_length=1, max_length=50)

    @field_validator("values", mode="before")
    @classmethod
    def _as_pairs(cls, values: Any) -> Any:
        """Accept a mapping, and True and False."""
        pairs = list(values.items()) if isinstance(values, dict) else values
        with contextlib.suppress(TypeError, ValueError):
            if not any(isinstance(pair, str | dict) for pair in pairs):
                return [[label, str(value).lower() if isinstance(value, bool) else value] for label, value in pairs]
        return values

    @field_validator("values")
    @classmethod
    def _are_typable(cls, values: list[list[str]]) -> list[list[str]]:
        if not all(label.strip() for label, _ in values):
            raise ValueError(tr("the quotes are empty"))
        return [[label.strip(), Type.typable(value)] for label, value in values]

    @classmethod
    def needs_server(cls, args: Any) -> str | None:
        return next((found[0] for found in _ID.finditer(str(args.get("values")))), None)

    def describe_arguments(self, target: ResolvedTarget | None) -> list[str]:
        return [", ".join(_written(label) for label, _ in self.values)]

    def resolve(self, scene: Scene, shown: Scene) -> ResolvedTarget | None:
        for label, _ in self.values:
            if found := _ID.fullmatch(label):
                Selector(int(found[1])).resolve(scene, shown, None)
        return None

    def is_satisfied(self, ctx: ToolContext) -> bool:
        def holds(label: str, value: str) -> bool:
            target = _Control.of(label, value).resolve(ctx.scene, ctx.scene)
            return bool(target and _holds(ctx, _editable(target.node, ctx.scene), value))

        try:
            return all(holds(label, value) for label, value in self.values)
        except ActionError:
            return False

    def run(self, ctx: ToolContext) -> ToolResult:
        done: list[_Set] = []
        for label, value in self.values:
            try:
                node, result = _set(ctx, label, value, is_last=len(done) == len(self.values) - 1)
            except ActionError as error:
                if isinstance(error, Interrupted) or len(self.values) == 1:
                    raise
                kind = PartialInputError if isinstance(error, PartialInputError) else ActionError
                were_set = ", ".join(_written(entry.label) for entry in done) or tr("none")
                fields = {"done": were_set, "label": _written(label), "why": error}
                raise kind("{why}", why=tr("Set: {done}. Stopped at {label}: {why}", **fields)) from None
            done.append(_Set(label, value, ctx.scene.by_id.get(node.id, node), result))
        return _checked_again(ctx, done)


def _written(label: str) -> str:
    return label if _ID.fullmatch(label) else quote(label, 40)


@dataclass
class _Set:
    label: str
    value: str
    node: Node  # as it was read back
    result: ToolResult


def _checked_again(ctx: ToolContext, done: list[_Set]) -> ToolResult:
    """Return the result. Raise PartialInputError if a later entry has changed an earlier one."""
    changed, doubts = [], [doubt for entry in done for doubt in entry.result.doubts]
    for entry in {entry.node.id: entry for entry in done}.values():
        was, now = entry.node, ctx.scene.by_id.get(entry.node.id, entry.node)
        if ("checked" in was.states) != ("checked" in now.states):
            state = "on" if "checked" in now.states else "off"
        elif now.value != was.value and compare_field(entry.value, now, ctx.scale) < Similarity.FORMATTED:
            state = now.value or ""
        else:
            continue
        if now.ref and not now.value_is_read:
            changed.append(tr("{label} to {value}", label=_written(entry.label), value=quote(state, 60)))
        else:
            doubts += shows_instead(now).doubts
    if changed:
        raise PartialInputError(
            "All were set, but a later one changed {changes}.", "They may be linked.", changes=", ".join(changed)
        )
    details = [f"{_written(entry.label)}: {entry.result.detail}" for entry in done if entry.result.detail]
    is_confirmed = all(entry.result.confirmed for entry in done) and not doubts
    return ToolResult(is_confirmed, "; ".join(details), doubts=tuple(doubts))


class _Control(Click):
    """Stands for one entry before the locator, which finds its control and scrolls to it as it would for a click."""

    value: str

    @classmethod
    def of(cls, label: str, value: str) -> "_Control":
        if found := _ID.fullmatch(label):
            return cls(element_id=int(found[1]), value=value)
        near, _, name = label.rpartition(" > ")
        return cls(target=name, near=near or None, value=value)

    def resolve(self, scene: Scene, shown: Scene) -> ResolvedTarget | None:
        query = self.selector.query
        return ResolvedTarget(find_control(scene, query, self.value)) if query else super().resolve(scene, shown)


def _locate(ctx: ToolContext, label: str, value: str) -> Node:
    control = _Control.of(label, value)
    locator, start = Locator(), ctx.scope.now()
    while True:
        try:
            target = locator.resolve(ctx, control, ctx.scene)
            assert target
            return target.node
        except NotFound:
            if not locator.recover(ctx, control, waited_s=0):  # only by scrolling
                if ctx.scope.now() - start > TIMEOUTS.state_change:
                    raise
                ctx.scope.sleep(TIMEOUTS.poll)
                ctx.observer.refresh()


def _set(ctx: ToolContext, label: str, value: str, is_last: bool) -> tuple[Node, ToolResult]:
    """Set one control with the tool for its kind, and return it with the result."""
    node = _editable(_locate(ctx, label, value), ctx.scene)
    ctx = replace(ctx, target=ResolvedTarget(node))
    if _holds(ctx, node, value):
        return node, ToolResult(confirmed=True)
    if node.role == "slider":
        return node, _slide(ctx, node, value)
    tool = _tool_for(node, value)
    ctx.input.checks.confirm(tool.risk(ctx))
    result = tool.enter(ctx, "return" if is_last else "leave") if isinstance(tool, Type) else tool.run(ctx)
    ctx.input.settle()
    return node, result


def _editable(control: Node, scene: Scene) -> Node:
    """Return a drop-down's field if it has one that takes text, or else the control."""
    field = field_of(control, scene)
    return field if field and "type" in field.actions else control


def _tool_for(node: Node, value: str) -> Tool:
    if "check" in node.actions:
        is_option = node.role == "radio" and any(normalize(name) == normalize(value) for name in node.names)
        if (checked := True if is_option else as_switch(value)) is None:
            raise ActionError("{node} takes on or off.", node=describe(node))
        if node.role == "radio" and not checked and "checked" in node.states:
            raise ActionError("{node} goes off only when another is chosen.", node=describe(node))
        return Check(element_id=node.id, checked=checked)
    if node.role in ("combo", *LISTS) and value:
        return Select(element_id=node.id, option=value)
    if "type" not in node.actions:
        raise ActionError("{node} takes no value.", node=describe(node))
    if "\t" in value or ("\n" in value and node.role != "textarea"):
        raise ActionError("The value holds a line break or a tab, which would leave {node}.", node=describe(node))
    return Type(element_id=node.id, text=value, replace=True)


def _holds(ctx: ToolContext, node: Node, value: str) -> bool:
    """Return whether the control has the value already. A field with the focus may not have committed it."""
    if node.role != "slider" and not isinstance(tool := _tool_for(node, value), Type):
        return tool.is_satisfied(replace(ctx, target=ResolvedTarget(node)))
    least = Similarity.FORMATTED if is_number(value) else Similarity.EXACT
    is_known = node.ref and node.value is not None and "focused" not in node.states
    return bool(is_known and compare(value, node.value or "") >= least)


def _slide(ctx: ToolContext, slider: Node, value: str) -> ToolResult:
    try:
        number = float(value.rstrip("% "))
    except ValueError:
        raise ActionError("{node} takes a number.", node=describe(slider)) from None
    if not slider.ref:
        raise ActionError("{node} has no value that can be read.", "Drag it.", node=describe(slider))
    ctx.check_regions([slider.box])
    ctx.input.checks.confirm(ctx.risks.of_click(slider, None))
    ctx.input.send("a value", "accessibility", lambda: ctx.desktop.tree.set_number(slider.ref or "", number))
    now = ctx.input.settle().by_id.get(slider.id, slider)
    if now.value != f"{number:g}":
        raise wrong_value(now, now.value or "")
    return ToolResult(confirmed=True)
