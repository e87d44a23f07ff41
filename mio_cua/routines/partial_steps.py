"""Keeps the recorded steps of version 1 working, which could name a target, an option or a word by a part of it."""

import contextlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mio_cua.core.errors import PartialInputError
from mio_cua.core.messages import tr
from mio_cua.core.textmatch import bare, contains_text, has_wildcard, literal, matches, normalize
from mio_cua.core.variables import expand, variable_names
from mio_cua.engine.evidence import Evidence
from mio_cua.engine.evidence_check import check_evidence
from mio_cua.engine.spec import Arg, ToolSpec
from mio_cua.engine.tool import Tool, ToolContext, ToolResult
from mio_cua.routines.format import Routine
from mio_cua.scene.graph import ROW_PARTS, Node, Scene
from mio_cua.scene.targets import NotFound, sightings
from mio_cua.scene.text import quote
from mio_cua.tools.forms import Select
from mio_cua.tools.scroll import Scroll

_SELECTOR_ARGS = ("target", "near", "to_target")
_FULL_NAME = re.compile(r"[A-Z][^\W\d]+(?: [A-Z][^\W\d]+)+")
_WORD = r"[^\W\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"  # a character of a script with spaces
_NEGATING_PREFIX = re.compile(r"(?:un|dis|de|dé|des|i[nmlr]|non|mis|anti|не)-?")


def rest_of(name: str, part: str) -> tuple[str, str] | None:
    """Return what stands before and after the part. It must start a word, and may not end inside a number."""
    name, part = bare(name), normalize(part)
    for found in re.finditer(rf"(?<!{_WORD}){re.escape(part)}" if re.match(_WORD, part) else re.escape(part), name):
        before, after = name[: found.start()], name[found.end() :]
        word = part + "".join(re.findall(rf"^{_WORD}*", after)) if part[-1:].isalpha() else part
        if part and contains_text(name, literal(word)):
            return before, after
    return None


def _whole_words(part: str, texts: Sequence[str]) -> str | None:
    """Return the words of which `part` is a piece, as "autosaved" for "saved", but never its opposite."""
    if not part.strip() or any(contains_text(text, part) for text in texts):
        return None
    for text in texts:
        for found in re.finditer(rf"((?:{_WORD}+-?)?){re.escape(normalize(part))}({_WORD}*)", normalize(text)):
            cuts_number = re.search(r"\d", found[1] + found[2])
            if not (cuts_number or _NEGATING_PREFIX.fullmatch(found[1])) and contains_text(text, literal(found[0])):
                return found[0]
    return None


def completed(spec: ToolSpec, args: Mapping[str, Any], scene: Scene) -> dict[str, str]:
    """Return the full text for each argument that gives only a part of a text in the scene."""
    whole = {key: _whole_name(str(args[key]), scene.nodes) for key in _SELECTOR_ARGS if args.get(key)}
    key = "text" if spec.waits_for == "condition" else "until"
    if args.get(key) and not (args.get("path") or args.get("absent")):
        texts = [text for node in scene.nodes for text in (*node.names, node.value or "")]
        whole[key] = _whole_words(str(args[key]), [*texts, *(surface.title for surface in scene.surfaces)])
    return {key: literal(text) for key, text in whole.items() if text}


def _whole_name(part: str, nodes: Sequence[Node]) -> str | None:
    """Return the only name that contains the part, unless the part matches a name as it is."""
    names = [name for node in nodes for name in node.names]
    if has_wildcard(part) or any(matches(name, part) for name in names):
        return None
    found = {bare(name): name for name in names if rest_of(name, part)}
    return next(iter(found.values())) if len(found) == 1 else None


@dataclass
class PartialStep:
    """One step of a routine that version 1 recorded. Recorded texts are tried first, and a guess adds a doubt."""

    _routine: Routine
    _args: Mapping[str, Any]

    def with_whole_names(self, tool: Tool, nodes: Sequence[Node]) -> Tool:
        """Complete the names. Version 1 took no fingerprint of a target that is only read, or a variable's part."""
        action = tool.spec.required_action
        whole = {}
        for key in _SELECTOR_ARGS:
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
            shares_start = sum(normalize(node.text).startswith(rest[0]) for node in nodes) > 2
            return not rest[1] and shares_start  # not "Dan Wu Jr"
        if normalize(recorded) == normalize(part):
            return True
        same_rest = any(rest_of(other, recorded) == rest for node in nodes for other in node.names)
        is_key = " " not in recorded + part and (names_a_row or bool(re.search(r"\d", part)))
        return contains_text(name, part) and (same_rest or is_key)

    def run(self, tool: Tool, ctx: ToolContext, run: Callable[[Tool], ToolResult]) -> ToolResult:
        key = next((name for name in tool.arguments(Arg.PATTERN) if name not in _SELECTOR_ARGS), None)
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
        if not self._args.get("path") and (words := _whole_words(part, recorded)):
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
            with contextlib.suppress(NotFound):
                result = run(other)
                return replace(result, doubts=(*result.doubts, _doubt(part)))
        raise


def _option_patterns(part: str) -> list[str]:
    """Return patterns in which the part starts a word, so that "Oman" never chooses Romania."""
    end = " *" if part[-1].isdigit() else "*"
    starts = ("", "* ", "*(") if rest_of(f"x{part}", part) is None else ("*",)
    patterns = [start + part + end for start in starts]
    return [*patterns, f"* {part}"] if part[-1].isdigit() else patterns


def _doubt(part: str) -> str:
    return tr("{text} matched only as a part of a longer text; write that whole in the routine", text=quote(part))


def _recorded_texts(routine: Routine) -> Iterator[str]:
    for step in routine.steps:
        yield from step.effect.shows if step.effect else ()
        yield from (step.place.window, step.place.says) if step.place else ()
        yield from (step.target.name, *step.target.row, *step.target.neighbours) if step.target else ()
