"""Makes a tool of a user's function."""

import inspect
import typing
from collections.abc import Callable
from typing import Any

from pydantic import Field, create_model
from pydantic_core import to_json

from mio_cua.settings.errors import BrokeOff
from mio_cua.settings.messages import tr
from mio_cua.tools.aim import Aim
from mio_cua.tools.definition import Outcome, Tool
from mio_cua.tools.hands import Hands
from mio_cua.tools.workspace import Workspace

_LONGEST_OUTPUT = 20_000


def from_function(function: Callable[..., object]) -> type[Tool]:
    hints = typing.get_type_hints(function, include_extras=True)
    parameters = inspect.signature(function).parameters

    class UserTool(Tool):
        tool, kind = function.__name__, "write"

        def run(self, work: Workspace, hands: Hands, aim: Aim | None) -> Outcome:
            try:
                returned = function(**{name: getattr(self, f"argument_{name}") for name in parameters})
            except Exception as error:
                raise BrokeOff("{why}", why=f"{type(error).__name__}: {error}") from error
            text = work.mask(returned if isinstance(returned, str) else to_json(returned, fallback=str).decode())
            cut = tr("cut at {end} of {total} characters; ask for less", end=_LONGEST_OUTPUT, total=len(text))
            return Outcome(True, cut if len(text) > _LONGEST_OUTPUT else "", text[:_LONGEST_OUTPUT])

    # Behind aliases, so that a parameter may be called `kind`, `json` or anything else that a Tool has.
    fields: dict[str, Any] = {
        f"argument_{name}": (hints.get(name, str), Field(... if p.default is p.empty else p.default, alias=name))
        for name, p in parameters.items()
    }
    return create_model(
        function.__name__, __base__=UserTool, __doc__=inspect.getdoc(function) or function.__name__, **fields
    )
