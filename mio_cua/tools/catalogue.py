"""All the tools, and the way to make one from a user's function."""

import contextlib
import inspect
import typing
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from pydantic import Field, ValidationError, create_model
from pydantic_core import to_json

from mio_cua.formats.actions import Call
from mio_cua.formats.variables import names_in
from mio_cua.scene.geometry import Viewport
from mio_cua.settings.errors import BrokeOff, UsageError, nearest
from mio_cua.settings.messages import tr
from mio_cua.settings.userfiles import first_fault
from mio_cua.tools import (
    choices,
    files,
    finding,
    holding,
    keyboard,
    looking,
    pointer,
    read_all,
    reading,
    scrolling,
    surroundings,
    system,
    windows,
)
from mio_cua.tools.aim import Aim
from mio_cua.tools.definition import Aimed, Outcome, Tool
from mio_cua.tools.hands import Hands
from mio_cua.tools.workspace import Workspace

Catalogue = Mapping[str, type[Tool]]
BUILT_IN: tuple[type[Tool], ...] = (
    *(pointer.Click, keyboard.Type, keyboard.Key, scrolling.Scroll, pointer.Drag, pointer.Hover),
    *(
        choices.Select,
        choices.Check,
        reading.ReadText,
        reading.ReadValue,
        reading.WaitFor,
        reading.Expect,
        finding.Find,
    ),
    *(windows.LaunchApp, windows.FocusWindow, windows.CloseWindow, windows.ClipboardGet, windows.ClipboardSet),
    *(files.ListDir, files.MakeDir, files.MoveFile, files.MoveFiles, files.ReadFile, files.WriteFile),
    *(files.DeleteFile, files.SearchFiles),
)
# What an assistant needs besides. A user's function may take one of these names.
FOR_ASSISTANTS: tuple[type[Tool], ...] = (
    *(looking.ObserveScene, looking.Screenshot, looking.Zoom, looking.OcrText, looking.AnalyzePage, read_all.ReadAll),
    *(holding.Hold, choices.SelectElement, surroundings.ListWindows, surroundings.GetActiveWindow),
    *(surroundings.UseWindow, surroundings.GetCursor, surroundings.GetScreenInfo, surroundings.Vdesk),
    *(system.ListProcesses, system.KillProcess, system.Notify, system.Sleep),
)
_POINTING = {tool.tool for tool in (*BUILT_IN, *FOR_ASSISTANTS) if issubclass(tool, Aimed)}
_COORDINATES = (("x", "y"), ("x1", "y1"), ("x2", "y2"))
_RESERVED = ("done", "fail", "note")
_LONGEST_OUTPUT = 20_000


def catalogue(functions: Iterable[Callable[..., object]] = ()) -> Catalogue:
    tools = {tool.tool: tool for tool in BUILT_IN}
    for function in functions:
        if function.__name__ in (*tools, *_RESERVED):
            raise UsageError("There is a tool called {name} already.", name=function.__name__)
        tools[function.__name__] = _from_function(function)
    return {tool.tool: tool for tool in FOR_ASSISTANTS} | tools


def on_screen(call: Call, viewport: Viewport) -> Call:
    """The call with its coordinates moved from a picture to the screen."""
    args = dict(call.args)
    for x, y in _COORDINATES if call.tool in _POINTING else ():
        with contextlib.suppress(KeyError, TypeError, ValueError, OverflowError):  # validation reports a wrong one
            args[x], args[y] = viewport.to_screen(float(args[x]), float(args[y]))
    with contextlib.suppress(KeyError, TypeError, ValueError, OverflowError):
        if call.tool in _POINTING:
            args["via"] = [list(viewport.to_screen(float(x), float(y))) for x, y in args["via"]]
    return Call(tool=call.tool, args=args)


def fault_of(call: Call, tools: Catalogue) -> str | None:
    """What is wrong with a call that is written in a file. An argument that holds a variable is judged later."""
    if call.tool not in tools:
        near = tr('The nearest is "{near}".', near=nearest(call.tool, tools))
        return f"""{tr('There is no tool "{name}".', name=call.tool)} {near}"""
    try:
        tools[call.tool].model_validate(call.args)
    except ValidationError as error:
        place, why = first_fault(error)
        return None if place and names_in(str(call.args.get(str(place[0])))) else why
    return None


def _from_function(function: Callable[..., object]) -> type[Tool]:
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
