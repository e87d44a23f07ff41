"""Keeps the recorded steps of version 1 working, which could name a target, an option or a word by a part of it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from mio_cua.core.errors import PartialInputError
from mio_cua.core.messages import tr
from mio_cua.core.textmatch import contains_text, has_wildcard, literal, matches, normalize
from mio_cua.core.variables import expand, variable_names
from mio_cua.engine.evidence import Evidence
from mio_cua.engine.evidence_check import check_evidence
from mio_cua.engine.tool import Tool, ToolContext, ToolResult
from mio_cua.routines.format import Routine, RoutineStep
from mio_cua.routines.partial_names import rest_of, whole_name, whole_words
from mio_cua.scene.graph import ROW_PARTS, Node, Scene
from mio_cua.scene.targets import NotFound, sightings
from mio_cua.scene.text import quote
from mio_cua.tools.forms import Select
from mio_cua.tools.scroll import Scroll
from mio_cua.tools.wait import Expect, WaitFor

NAMING = ("target", "near", "to_target")
_FULL_NAME = re.compile(r"[A-Z][^\W\d]+(?: [A-Z][^\W\d]+)+")


def completed(tool: str, args: Mapping[str, Any], scene: Scene) -> dict[str, str]:
    """Return the arguments that give only a part of a text in the scene in which they were recorded, in whole."""
    whole = {key: _whole_name(str(args[key]), scene.nodes) for key in NAMING if args.get(key)}
    key = "text" if tool in (Expect.spec.name, WaitFor.spec.name) else "until"
    if args.get(key) and not (args.get("path") or args.get("absent")):
        texts = [said for node in scene.nodes for said in (*node.names, node.value or "")]
        whole[key] = whole_words(str(args[key]), [*texts, *(surface.title for surface in scene.surfaces)])
    return {key: literal(text) for key, text in whole.items() if text}


def _whole_name(part: str, nodes: Sequence[Node]) -> str | None:
    names = [name for node in nodes for name in node.names]
    return None if has_wildcard(part) or any(matches(name, part) for name in names) else whole_name(part, names)


class PartialStep:
    """One step of a routine that version 1 recorded. The file's own evidence comes first, and a guess is a doubt."""

    def __init__(self, routine: Routine, step: RoutineStep) -> None:
        self._routine, self._step, self._args = routine, step, step.do.args

    def with_whole_names(self, tool: Tool, nodes: Sequence[Node]) -> Tool:
        """Version 1 took no fingerprint of a target that a variable named by a part, nor of one that is only read."""
        action = tool.spec.required_action
        whole = {}
        for key in NAMING:
            pool = [node for node in nodes if key != "target" or not action or action in node.actions]
            part = getattr(tool, key, None)
            name = _whole_name(part, pool) if part else None
            if part and name and self._is_as_recorded(key, part, name, pool):
                whole[key] = literal(name)
        return tool.model_copy(update=whole)

    def _is_as_recorded(self, key: str, part: str, name: str, nodes: Sequence[Node]) -> bool:
        written = str(self._args[key])
        if not variable_names(written):
            return True
        recorded, rest = expand(written, self._routine.recorded_values), rest_of(name, part) or ("", "")
        names_a_row = key == "near" or any(name in node.names and node.role in ROW_PARTS for node in nodes)
        if names_a_row and _FULL_NAME.fullmatch(part) and re.fullmatch(r"[^\W\d]*(?: [^\W\d]+)*\.?", rest[1]):
            return (
                not rest[1] and sum(normalize(node.text).startswith(rest[0]) for node in nodes) > 2
            )  # not "Dan Wu Jr"
        if normalize(recorded) == normalize(part):
            return True
        same_rest = any(rest_of(other, recorded) == rest for node in nodes for other in node.names)
        is_key = " " not in recorded + part and (names_a_row or bool(re.search(r"\d", part)))
        return contains_text(name, part) and (same_rest or is_key)

    def run(self, tool: Tool, ctx: ToolContext, run: Callable[[Tool], ToolResult]) -> ToolResult:
        key = {Select: "option", Scroll: "until", Expect: "text", WaitFor: "text"}.get(type(tool))
        part = str(self._args.get(key) or "") if key else ""
        if not (key and part) or variable_names(part):
            return run(tool)

        def with_text(text: str) -> Tool:
            return tool.model_copy(update={key: text})

        if "*" in part:  # it was no wildcard then, unless a person has written it since
            return run(with_text(literal(part)) if part in self._routine.task and self._args.get("absent") else tool)
        if self._args.get("absent"):
            return run(with_text(f"*{part}*") if part[0].isalpha() and part[-1].isalpha() else tool)
        recorded = list(_recorded_texts(self._routine))
        if isinstance(tool, Select):
            return _first_that_fits(tool, part, [with_text(pattern) for pattern in _option_patterns(part)], run)
        if not self._args.get("path") and (words := whole_words(part, recorded)):
            return run(tool if sightings(ctx.observer.refresh(), part) else with_text(words))
        try:
            return run(tool)
        except PartialInputError:
            longer = Evidence(text=f"{part}*", path=getattr(tool, "path", None))
            was_whole = any(contains_text(text, part) for text in recorded)
            if was_whole or isinstance(tool, Scroll) or not part[-1].isalpha() or check_evidence(longer, ctx):
                raise
            return ToolResult(True, doubts=(_doubt(part),))


def _first_that_fits(tool: Tool, part: str, others: Sequence[Tool], run: Callable[[Tool], ToolResult]) -> ToolResult:
    try:
        return run(tool)
    except NotFound:
        for other in others:
            try:
                outcome = run(other)
            except NotFound:
                continue
            return replace(outcome, doubts=(*outcome.doubts, _doubt(part)))
        raise


def _option_patterns(part: str) -> list[str]:
    """The part must start a word, so "Oman" never chooses Romania."""
    end = " *" if part[-1].isdigit() else "*"
    starts = ("", "* ", "*(") if rest_of(f"x{part}", part) is None else ("*",)
    return [start + part + end for start in starts] + [f"* {part}"] * part[-1].isdigit()


def _doubt(part: str) -> str:
    return tr("{text} matched only as a part of a longer text; write that whole in the routine", text=quote(part))


def _recorded_texts(routine: Routine) -> Iterator[str]:
    for step in routine.steps:
        yield from step.effect.shows if step.effect else ()
        yield from (step.place.window, step.place.says) if step.place else ()
        yield from (step.target.name, *step.target.row, *step.target.neighbours) if step.target else ()
