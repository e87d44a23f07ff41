"""Finds where the values that a model wrote came from, so that they are read again and not frozen."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any

from mio_cua.core.messages import tr
from mio_cua.core.patterns import ANY
from mio_cua.core.textmatch import contains_text
from mio_cua.core.variables import variable_names
from mio_cua.engine.calls import Call
from mio_cua.routines.generate import sources
from mio_cua.routines.generate.drafts import Draft
from mio_cua.routines.generate.values import RoutineVariables, own_text, replaced
from mio_cua.scene.text import quote

_WRITES = {"type": "text", "write_file": "content", "clipboard_set": "text"}
_GIVE_TEXT = ("read_file", "clipboard_get")
_TOKEN = re.compile(r"[\w.+-]+@[\w.-]+\w|[A-Za-z]+[-_]?\d[\w-]*|\d{4}-\d\d-\d\d|\d+(?:[.,:/]\d+)*", re.ASCII)


class Provenance:
    def __init__(self, values: RoutineVariables, task: str) -> None:
        self._values, self._task = values, task
        self._drafts: list[Draft] = []

    def with_reads(self, drafts: Sequence[Draft]) -> list[Draft]:
        used = set(variable_names(str([draft.call.args for draft in drafts])))
        for draft in self._with_digits_typed(drafts):
            self._drafts.append(draft)
            if name := draft.call.args.get("save_as"):
                self._keep_read(draft, name, name in used)
            elif key := _WRITES.get(draft.call.tool):
                draft.call.args[key] = self._unfrozen(str(draft.call.args[key]))
        return self._drafts

    def _with_digits_typed(self, drafts: Sequence[Draft]) -> Iterator[Draft]:
        """A number that was read and then clicked digit by digit is typed instead, so that it can be another."""

        def is_digit(draft: Draft) -> bool:
            return draft.call.tool == "click" and bool(draft.node and re.fullmatch(r"[\d.]", _key(draft)))

        for digits, group in itertools.groupby(drafts, is_digit):
            run = list(group)
            number = "".join(map(_key, run)) if digits else ""
            if len(number) > 1 and not contains_text(self._task, number) and self._reads(number, self._drafts):
                run = [Draft(Call(tool="type", args={"text": number}), run[0].before, run[-1].after, run[0].step)]
            yield from run

    def _keep_read(self, draft: Draft, name: str, used: bool) -> None:
        value = draft.step.finished.saved.get(name, draft.output) if draft.step and draft.step.finished else ""
        if not used:
            del draft.call.args["save_as"]
            return
        self._values.read[name] = value
        if "element_id" in draft.call.args or not draft.call.args.keys() & {"target", "pattern", "path", "clipboard"}:
            if ways := sources.reads_on_screen(value.strip(), draft.before):
                draft.call = _read(ways[0], name)
            else:
                del draft.call.args["save_as"], self._values.read[name]
                self._ask_for(name, value)

    def _unfrozen(self, text: str) -> str:
        values = self._values
        text = values.templated(text)
        for name, value in sorted(values.read.items(), key=lambda pair: -len(pair[1])):
            text = replaced(text, value, [name])
        own = own_text(text)
        seen = {value for draft in self._drafts for said in _texts(draft) for value in sources.values_in(said)}
        tokens = set(_TOKEN.findall(own)) if self._task else set()
        if not self._task:  # a program's constants are its own, so only what it was given counts
            seen = {draft.output.strip() for draft in self._drafts}
        wholly = [own.strip()] * bool(self._task)
        for value in sorted({*wholly, *tokens, *(v for v in seen if v in own)}, key=lambda v: (-len(v), v)):
            count = len(re.findall(sources.whole(value), own_text(text))) if value else 0
            if not count or contains_text(self._task, value):
                continue
            place, ways = self._reads(value, self._drafts) or (0, [])
            if ways and len(ways) in (1, count):
                names = [values.new_name(_label(way)) for way in ways]
                scene = self._drafts[place].before
                self._drafts[place:place] = [
                    Draft(_read(way, n), scene, scene) for way, n in zip(ways, names, strict=True)
                ]
                values.read |= dict.fromkeys(names, value)
                text = replaced(text, value, names)
            elif ways or (value in tokens and (len(value) > 1 or value in seen)):
                self._ask_for(name := values.new_name("value"), value)
                text = replaced(text, value, [name])
        return text

    def _reads(self, value: str, drafts: Sequence[Draft]) -> tuple[int, list[dict[str, Any]]] | None:
        """Before which step the value could last be read, and the ways to do that."""
        for place, draft in reversed(list(enumerate(drafts))):
            args = draft.call.args
            if draft.call.tool in _GIVE_TEXT and (patterns := sources.patterns_for(value, draft.output)):
                source = {"path": args["path"]} if "path" in args else {"clipboard": True}
                whole_text = draft.step and draft.step.receipt and not (draft.step.receipt.detail or args.get("offset"))
                return place, [{"pattern": p} | source for p in patterns if whole_text or p != ANY]
            is_content = contains_text(sources.content_of(draft.before).replace(",", ""), value.replace(",", ""))
            if is_content and (ways := sources.reads_on_screen(value, draft.before)):
                return place, ways
        return None

    def _ask_for(self, name: str, value: str) -> None:
        self._values.defaults[name], self._values.read[name] = None, value
        self._values.notes.append(
            tr(
                "{value} is not in the task, and has no one place to be read from. Give it with --var {name}=VALUE.",
                value=quote(value, 60),
                name=name,
            )
        )


def _key(draft: Draft) -> str:
    return min(draft.node.names, key=len, default="") if draft.node else ""


def _texts(draft: Draft) -> tuple[str, str]:
    return sources.content_of(draft.before), draft.output if draft.call.tool != "read_text" else ""


def _label(way: dict[str, Any]) -> str:
    return re.split(r"\{#?\}", way.get("pattern", ""))[0] or str(way.get("target") or way.get("path") or "")


def _read(way: dict[str, Any], name: str) -> Call:
    args = {key: value for key, value in way.items() if value != ANY} | {"save_as": name}
    return Call(tool="read_text" if "target" in way else "read_value", args=args)
