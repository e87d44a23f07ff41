"""All the tools, and what can be said of a call without a screen."""

import contextlib
from collections.abc import Callable, Iterable, Mapping

from pydantic import ValidationError

from mio_cua.formats.actions import Call
from mio_cua.formats.variables import names_in
from mio_cua.scene.geometry import Viewport
from mio_cua.settings.errors import UsageError, nearest
from mio_cua.settings.messages import tr
from mio_cua.settings.userfiles import first_fault
from mio_cua.tools import (
    awaiting,
    choices,
    clipboard,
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
from mio_cua.tools.definition import Aimed, Tool
from mio_cua.tools.from_function import from_function

Catalogue = Mapping[str, type[Tool]]
BUILT_IN: tuple[type[Tool], ...] = (
    *(pointer.Click, keyboard.Type, keyboard.Key, scrolling.Scroll, pointer.Drag, pointer.Hover),
    *(choices.Select, choices.Check, reading.ReadText, reading.ReadValue),
    *(awaiting.WaitFor, awaiting.Expect, finding.Find),
    *(windows.LaunchApp, windows.FocusWindow, windows.CloseWindow, clipboard.ClipboardGet, clipboard.ClipboardSet),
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


def catalogue(functions: Iterable[Callable[..., object]] = ()) -> Catalogue:
    tools = {tool.tool: tool for tool in BUILT_IN}
    for function in functions:
        if function.__name__ in (*tools, *_RESERVED):
            raise UsageError("There is a tool called {name} already.", name=function.__name__)
        tools[function.__name__] = from_function(function)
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
