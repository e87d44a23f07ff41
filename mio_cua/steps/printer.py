"""A call as a person reads and edits it in a file: a plain step where there is one, else its tool and arguments."""

import contextlib
import json
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainSerializer

from mio_cua.core.errors import UsageError
from mio_cua.core.messages import tr, truncate
from mio_cua.core.user_files import StrictModel
from mio_cua.core.variables import variable_names
from mio_cua.engine.calls import Call
from mio_cua.scene.text import printable, quote
from mio_cua.steps.parser import EXAMPLE, parse_steps

_LONGEST = 160
_CLICKS = {"": "click", "count": "double-click", "button": "right-click", "hold_s": "long-press"}


class _Spelled(StrictModel):
    tool: str
    args: dict[str, Any] = {}  # noqa: RUF012


def as_step(call: Call) -> str | None:
    """The plain step that gives exactly this call."""
    with contextlib.suppress(KeyError, StopIteration, ValueError):
        step = " ".join(filter(None, _words(call.tool, call.args)))
        return step if _as_text(_parsed(step)) == _as_text(call) else None
    return None


def _as_text(call: Call) -> object:
    return call.tool, {name: str(value) for name, value in call.args.items()}


def describe_call(call: Call) -> str:
    """For a message, so on one line and not too long."""
    words = printable(as_step(call) or call_as_json(call)).replace("\n", "\\n")
    return truncate(words, _LONGEST)


def call_as_json(call: Call) -> str:
    return f"{call.tool} {json.dumps(call.args, ensure_ascii=False)}"


def _words(tool: str, args: dict[str, Any]) -> list[str]:
    def part(name: str, form: str = "{}") -> str:
        return form.format(_quoted(str(args[name]))) if name in args else ""

    target = " ".join(filter(None, (args.get("role"), part("target"), part("near", "near {}"))))
    no = "no" * bool(args.get("absent"))
    source = "clipboard" if args.get("clipboard") else part("path", "file {}")
    amount = f"{args.get('direction')} {args.get('amount', '')}".strip()
    return {
        "launch": ["open", part("command")],
        "focus_window": ["focus", part("title")],
        "close_window": ["close", part("title")],
        "click": [_CLICKS[next((name for name in args if name in _CLICKS), "")], target],
        "move_mouse": ["hover", target],
        "type": ["type", part("text"), target and f"into {target}"],
        "key": ["press", args.get("keys", "")],
        "check": ["uncheck" if "checked" in args else "check", target],
        "select": ["select", part("option"), "in", target],
        "scroll": ["scroll", part("until", "to {}") or amount, target and f"in {target}"],
        "drag": ["drag", target, part("to_target", "to {}")],
        "read_text": ["read", target, f"as {args.get('save_as')}"],
        "read_value": ["read", part("pattern", "{} from" if source else "{}"), source, f"as {args.get('save_as')}"],
        "wait_for": ["wait for", no, part("text"), f"up to {args['timeout_s']} s" if "timeout_s" in args else ""],
        "expect": ["expect", no, source, part("text", "contains {}" if source else "{}")],
    }[tool]


def _quoted(text: str) -> str:
    return next(f"{start}{text}{end}" for start, end in ('""', "''", "「」", "“”") if end not in text)


def _parsed(step: str) -> Call:
    try:
        call, *more = parse_steps(step, variable_names(step.replace("$${", "${")))
    except UsageError:
        example = EXAMPLE.split("; ")[1]
        raise ValueError(
            tr("{text} is not a plain step, such as {example}", text=quote(step, 80), example=example)
        ) from None
    if more:
        raise ValueError(tr("give one step here, not {count}", count=len(more) + 1))
    return call


def _read(given: Any) -> Any:
    if isinstance(given, dict):
        return Call(**dict(_Spelled.model_validate(given)))
    return _parsed(given) if isinstance(given, str) else given


WrittenCall = Annotated[Call, BeforeValidator(_read), PlainSerializer(lambda call: as_step(call) or call.model_dump())]
