"""The plain-steps language. The parser does what is written and guesses nothing."""

import re
from collections.abc import Iterable

from mio_cua.core.errors import UsageError
from mio_cua.core.messages import tr
from mio_cua.core.redaction import map_strings
from mio_cua.core.variables import unescape_unknown, variable_names
from mio_cua.engine.calls import Call
from mio_cua.engine.spec import Arg
from mio_cua.scene.text import quote
from mio_cua.steps.grammar import SEPARATOR, compile_pattern, fields_of
from mio_cua.tools.catalog import BUILT_IN

EXAMPLE = 'open calculator; click "7"; expect "7"'
_BETWEEN = re.compile(rf"(?:\s|{SEPARATOR})*", re.IGNORECASE)
_FORMS = [(tool, tool.spec.steps) for tool in BUILT_IN.values() if tool.spec.steps]


def parse_steps(text: str, variables: Iterable[str] = ()) -> list[Call]:
    """Return the calls that the text spells out. `variables` are the names that `${name}` may use."""
    text = text.lstrip("\ufeff")
    calls: list[Call] = []
    known = set(variables)
    position = _skip(text, 0)
    while position < len(text) or not calls:
        if not (found := match_step(text, position, len(calls) + 1)):
            raise UsageError(
                "No model is set, and this is not a plain step: {text}",
                "Set a model for tasks in your own words (--provider NAME; `mio-cua providers` lists them), "
                "or write steps, such as: {example}",
                text=quote(text[position:], 80),
                example=EXAMPLE,
            )
        call, position = found
        if unknown := [name for name in variable_names(" ".join(map(str, call.args.values()))) if name not in known]:
            raise UsageError(
                "Step {number} uses the variable {name}, which has no value.",
                "Give it one with --var {name}=VALUE, or read it in an earlier step.",
                number=len(calls) + 1,
                name=unknown[0],
            )
        call.args = map_strings(call.args, lambda value: unescape_unknown(value, known))
        known.add(call.args.get("save_as", ""))
        calls.append(call)
        position = _skip(text, position)
    return calls


def _skip(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    return between.end() if between else position


def match_step(text: str, position: int, number: int) -> tuple[Call, int] | None:
    """Return the step that starts at the position, and where it ends. `number` is for an error message."""
    for tool, forms in _FORMS:
        for form in forms:
            if not (found := compile_pattern(form.pattern).match(text, position)):
                continue
            try:
                if (fields := form.convert(fields_of(found))) is None:
                    continue
                if not all(str(fields[name]).strip() for name in fields.keys() - tool.arguments(Arg.TYPED)):
                    raise ValueError(tr("the quotes are empty"))
            except ValueError as error:
                raise UsageError("Step {number}: {why}.", number=number, why=error) from None
            return Call(tool=tool.spec.name, args={**(form.fixed or {}), **fields}), found.end()
    return None
