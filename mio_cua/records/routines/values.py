"""A routine's variables: the values that were given, those that were typed, and those that must be read again."""

import itertools
import re
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any

from mio_cua.formats.actions import Call
from mio_cua.formats.patterns import ANY
from mio_cua.formats.routine import HERE
from mio_cua.formats.variables import names_in
from mio_cua.records.calls import name_of
from mio_cua.records.routines import sources
from mio_cua.records.routines.drafts import Draft
from mio_cua.scene.masking import in_strings
from mio_cua.scene.targets import holds
from mio_cua.scene.text import quote
from mio_cua.settings.messages import tr

WRITES = {"type": "text", "write_file": "content", "clipboard_set": "text"}
_TOKEN = re.compile(r"[\w.+-]+@[\w.-]+\w|[A-Za-z]+[-_]?\d[\w-]*|\d{4}-\d\d-\d\d|\d+(?:[.,:/]\d+)*", re.ASCII)
_REFERENCE = re.compile(r"(\$+\{\w+\})")
_FILLERS = ("the", "a", "an", "your", "please", "enter", "type", "is", "of")
_SHORTEST = 3  # characters of a value that is known again inside another text


class Values:
    def __init__(self, given: Mapping[str, str], taken: Sequence[str], named: Container[str]) -> None:
        self.defaults: dict[str, str | None] = {name: value for name, value in given.items() if name != HERE}
        self.known = dict(given)  # so far, as the steps are gone through
        self.read: dict[str, str] = {}
        self.notes: list[str] = []
        self._named = named
        self._taken = {HERE, *given, *taken}

    def new_name(self, words: str) -> str:
        telling = [word for word in re.findall(r"[^\W\d_]+", words.lower()) if word not in _FILLERS]
        stem = "_".join(telling[-3:])[:30] or "value"
        name = next(name for n in itertools.count(1) if (name := f"{stem}_{n}" if n > 1 else stem) not in self._taken)
        self._taken.add(name)
        return name

    def templated(self, text: str, only_whole: bool = False) -> str:
        """The text with a variable for each known value in it."""
        for name, value in sorted(self.known.items(), key=lambda pair: -len(pair[1])):
            if (len(value) >= _SHORTEST or name in self._named) and not (
                only_whole and (value != text or value.isdecimal())
            ):
                text = _replaced(text, value, [name], bounded=name != HERE)
        return text

    def name_typed(self, draft: Draft) -> None:
        """What is typed into a named field becomes a variable of that name."""
        field, text = draft.node or draft.before.focused, draft.call.args.get("text", "")
        value = text.rstrip("\n")
        plain = value.strip() and not names_in(value) and not re.search(r"[\t\n]", value)
        if draft.call.tool == "type" and plain and field and "type" in field.actions and name_of(field):
            name = self.new_name(name_of(field))
            self.defaults[name] = self.known[name] = value
            draft.call.args["text"] = f"${{{name}}}{text.removeprefix(value)}"


class Provenance:
    """Goes through what a model wrote. What the task doesn't hold came from somewhere, and is not frozen."""

    def __init__(self, values: Values, task: str) -> None:
        self._values, self._task = values, task
        self._drafts: list[Draft] = []

    def with_reads(self, drafts: Sequence[Draft]) -> list[Draft]:
        used = set(names_in(str([draft.call.args for draft in drafts])))
        for draft in self._with_digits_typed(drafts):
            self._drafts.append(draft)
            if name := draft.call.args.get("save_as"):
                self._keep_read(draft, name, name in used)
            elif key := WRITES.get(draft.call.tool):
                draft.call.args[key] = self._unfrozen(str(draft.call.args[key]))
        return self._drafts

    def _with_digits_typed(self, drafts: Sequence[Draft]) -> Iterator[Draft]:
        """A number that was read and then clicked digit by digit is typed instead, so that it can be another."""

        def is_digit(draft: Draft) -> bool:
            return draft.call.tool == "click" and bool(draft.node and re.fullmatch(r"[\d.]", _key(draft)))

        for digits, group in itertools.groupby(drafts, is_digit):
            run = list(group)
            number = "".join(map(_key, run)) if digits else ""
            if len(number) > 1 and not holds(self._task, number) and self._reads(number, self._drafts):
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
        for name, value in sorted((values.known | values.read).items(), key=lambda pair: -len(pair[1])):
            if len(value) >= _SHORTEST or name in values.read:
                text = _replaced(text, value, [name], bounded=name != HERE)
        own = "\n".join(_REFERENCE.split(text)[::2])
        seen = {value for draft in self._drafts for said in _texts(draft) for value in sources.values_in(said)}
        tokens = set(_TOKEN.findall(own)) if self._task else set()
        if not self._task:  # a program's constants are its own, so only what it was given counts
            seen = {draft.output.strip() for draft in self._drafts}
        for value in sorted(
            {own.strip() * bool(self._task), *tokens, *(v for v in seen if v in own)}, key=lambda v: (-len(v), v)
        ):
            count = len(re.findall(sources.whole(value), "\n".join(_REFERENCE.split(text)[::2]))) if value else 0
            if not count or holds(self._task, value):
                continue
            place, ways = self._reads(value, self._drafts) or (0, [])
            if ways and len(ways) in (1, count):
                names = [values.new_name(_label(way)) for way in ways]
                scene = self._drafts[place].before
                self._drafts[place:place] = [
                    Draft(_read(way, n), scene, scene) for way, n in zip(ways, names, strict=True)
                ]
                values.read |= dict.fromkeys(names, value)
                text = _replaced(text, value, names)
            elif ways or (value in tokens and (len(value) > 1 or value in seen)):
                self._ask_for(name := values.new_name("value"), value)
                text = _replaced(text, value, [name])
        return text

    def _reads(self, value: str, drafts: Sequence[Draft]) -> tuple[int, list[dict[str, Any]]] | None:
        """Before which step the value could last be read, and the ways to do that."""
        for place, draft in reversed(list(enumerate(drafts))):
            args = draft.call.args
            texts: dict[str, dict[str, Any]] = {
                "read_file": {"path": args.get("path")},
                "clipboard_get": {"clipboard": True},
            }
            source = texts.get(draft.call.tool)
            if source and (patterns := sources.patterns_for(value, draft.output)):
                whole_text = draft.step and draft.step.receipt and not (draft.step.receipt.detail or args.get("offset"))
                return place, [{"pattern": p} | source for p in patterns if whole_text or p != ANY]
            if holds(sources.content_of(draft.before).replace(",", ""), value.replace(",", "")) and (
                ways := sources.reads_on_screen(value, draft.before)
            ):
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


def _replaced(text: str, value: str, names: Sequence[str], bounded: bool = True) -> str:
    """With the names in turn."""
    turns, pattern = itertools.cycle(names), sources.whole(value) if bounded else re.escape(value)
    parts = _REFERENCE.split(text)
    parts[::2] = (
        [re.sub(pattern, lambda _: f"${{{next(turns)}}}", part) for part in parts[::2]] if value else parts[::2]
    )
    return "".join(parts)


def with_values(args: dict[str, Any], values: Values) -> dict[str, Any]:
    """Targets are left to their fingerprints."""
    free = ("text", "content", "command", "title", "path", "src", "dest", "files", "option", "until")
    return args | {name: in_strings(args[name], values.templated) for name in free if name in args}
