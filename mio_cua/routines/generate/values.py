"""A routine's variables: the values that were given, typed or read."""

import itertools
import re
from collections.abc import Container, Mapping, Sequence
from typing import Any

from mio_cua.core.redaction import map_strings
from mio_cua.core.variables import HERE, variable_names
from mio_cua.records.calls import name_of
from mio_cua.routines.generate import sources
from mio_cua.routines.generate.drafts import Draft

_REFERENCE = re.compile(r"(\$+\{\w+\})")
_FILLERS = ("the", "a", "an", "your", "please", "enter", "type", "is", "of")
_MIN_CHARS = 3  # characters of a value that is recognized inside another text


class RoutineVariables:
    def __init__(self, given: Mapping[str, str], taken: Sequence[str], named: Container[str]) -> None:
        self.defaults: dict[str, str | None] = {name: value for name, value in given.items() if name != HERE}
        self.known = dict(given)  # so far, as the steps are gone through
        self.read: dict[str, str] = {}
        self.notes: list[str] = []
        self._named = named
        self._taken = {HERE, *given, *taken}

    def new_name(self, words: str) -> str:
        distinctive = [word for word in re.findall(r"[^\W\d_]+", words.lower()) if word not in _FILLERS]
        stem = "_".join(distinctive[-3:])[:30] or "value"
        name = next(name for n in itertools.count(1) if (name := f"{stem}_{n}" if n > 1 else stem) not in self._taken)
        self._taken.add(name)
        return name

    def templated(self, text: str, only_whole: bool = False, but: Container[str] = ()) -> str:
        """Return the text with a variable for each known value in it."""
        for name, value in sorted(self.known.items(), key=lambda pair: -len(pair[1])):
            distinctive = len(value) >= _MIN_CHARS or name in self._named
            if distinctive and name not in but and (not only_whole or (value == text and not value.isdecimal())):
                text = replaced(text, value, [name], bounded=name != HERE)
        return text

    def name_typed(self, draft: Draft) -> None:
        """Turn what is typed into a named field into a variable of that name."""
        field, text = draft.node or draft.before.focused, draft.call.args.get("text", "")
        value = text.rstrip("\n")
        plain = value.strip() and not variable_names(value) and not re.search(r"[\t\n]", value)
        if draft.typed and plain and field and "type" in field.actions and name_of(field):
            name = self.new_name(name_of(field))
            self.defaults[name] = self.known[name] = value
            draft.call.args["text"] = f"${{{name}}}{text.removeprefix(value)}"


def own_text(text: str) -> str:
    """Return the text without its variables."""
    return "\n".join(_REFERENCE.split(text)[::2])


def replaced(text: str, value: str, names: Sequence[str], bounded: bool = True) -> str:
    """Replace each occurrence of the value with the next of the variables."""
    next_names, pattern = itertools.cycle(names), sources.whole(value) if bounded else re.escape(value)
    parts = _REFERENCE.split(text)
    if value:
        parts[::2] = [re.sub(pattern, lambda _: f"${{{next(next_names)}}}", part) for part in parts[::2]]
    return "".join(parts)


def with_values(args: dict[str, Any], values: RoutineVariables, but: Container[str] = ()) -> dict[str, Any]:
    """Put variables in place of known values. Targets are left to their fingerprints."""
    free = ("text", "content", "command", "title", "path", "src", "dest", "files", "option", "until")
    given = {name: args[name] for name in free if name in args}
    if isinstance(entries := args.get("values"), list):  # their labels stay as they are
        args = args | {"values": [[label, values.templated(str(value), but=but)] for label, value in entries]}
    return {**args, **map_strings(given, lambda text: values.templated(text, but=but))}
