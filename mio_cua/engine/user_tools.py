"""Makes a tool of a user's function."""

import inspect
import typing
from collections.abc import Callable
from typing import Any

from pydantic import Field, create_model
from pydantic_core import to_json

from mio_cua.core.errors import PartialInputError
from mio_cua.core.messages import tr
from mio_cua.engine.spec import system_spec
from mio_cua.engine.tool import Tool, ToolContext, ToolResult

_MAX_OUTPUT_CHARS = 20_000


def from_function(function: Callable[..., object]) -> type[Tool]:
    hints = typing.get_type_hints(function, include_extras=True)
    parameters = inspect.signature(function).parameters

    class UserTool(Tool):
        spec = system_spec(name=function.__name__, kind="write", audiences=("model",))

        def run(self, ctx: ToolContext) -> ToolResult:
            try:
                returned = function(**{name: getattr(self, f"argument_{name}") for name in parameters})
            except Exception as error:
                raise PartialInputError("{why}", why=f"{type(error).__name__}: {error}") from error
            text = ctx.redactor(returned if isinstance(returned, str) else to_json(returned, fallback=str).decode())
            cut = tr("cut at {end} of {total} characters; ask for less", end=_MAX_OUTPUT_CHARS, total=len(text))
            return ToolResult(True, cut if len(text) > _MAX_OUTPUT_CHARS else "", text[:_MAX_OUTPUT_CHARS])

    # Behind aliases, so that a parameter may be called `kind`, `json` or anything else that a Tool has.
    fields: dict[str, Any] = {
        f"argument_{name}": (hints.get(name, str), Field(... if p.default is p.empty else p.default, alias=name))
        for name, p in parameters.items()
    }
    doc = inspect.getdoc(function) or function.__name__
    return create_model(function.__name__, __base__=UserTool, __doc__=doc, **fields)
