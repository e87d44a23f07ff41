"""A call as a person reads and edits it in a file: a plain step where there is one, else its tool and arguments."""

import contextlib
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainSerializer

from mio_cua.core.errors import UsageError
from mio_cua.core.messages import tr, truncate
from mio_cua.core.user_files import StrictModel
from mio_cua.core.variables import variable_names
from mio_cua.engine.calls import Call, call_as_json
from mio_cua.scene.text import printable, quote
from mio_cua.steps.grammar import fill_template
from mio_cua.steps.parser import EXAMPLE, parse_steps
from mio_cua.tools.catalog import spec_of

_MAX_CHARS = 160


class _ExplicitCall(StrictModel):
    tool: str
    args: dict[str, Any] = {}  # noqa: RUF012


def as_step(call: Call) -> str | None:
    """Return the plain step that gives exactly this call, if there is one."""
    for form in spec_of(call).steps:
        with contextlib.suppress(KeyError, StopIteration, ValueError):
            if form.template and _as_text(_parsed(step := fill_template(form.template, call.args))) == _as_text(call):
                return step
    return None


def _as_text(call: Call) -> object:
    return call.tool, {name: str(value) for name, value in call.args.items()}


def describe_call(call: Call) -> str:
    """Return the call on one short line, for a message."""
    return truncate(printable(as_step(call) or call_as_json(call)).replace("\n", "\\n"), _MAX_CHARS)


def _parsed(step: str) -> Call:
    try:
        call, *more = parse_steps(step, variable_names(step.replace("$${", "${")))
    except UsageError:
        text, example = quote(step, 80), EXAMPLE.split("; ")[1]
        raise ValueError(tr("{text} is not a plain step, such as {example}", text=text, example=example)) from None
    if more:
        raise ValueError(tr("give one step here, not {count}", count=len(more) + 1))
    return call


def _read(given: Any) -> Any:
    if isinstance(given, dict):
        return Call(**dict(_ExplicitCall.model_validate(given)))
    return _parsed(given) if isinstance(given, str) else given


WrittenCall = Annotated[Call, BeforeValidator(_read), PlainSerializer(lambda call: as_step(call) or call.model_dump())]
