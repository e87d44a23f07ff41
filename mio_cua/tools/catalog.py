"""All the tools, and what can be said of a call without a screen."""

import contextlib
from collections.abc import Callable, Iterable, Mapping

from pydantic import ValidationError

from mio_cua.core.errors import UsageError, nearest
from mio_cua.core.messages import tr
from mio_cua.core.user_files import first_error
from mio_cua.core.variables import variable_names
from mio_cua.engine.calls import Call
from mio_cua.engine.tool import NodeTool, Tool
from mio_cua.scene.geometry import Viewport
from mio_cua.tools import (
    clipboard,
    files,
    find,
    forms,
    hold,
    keyboard,
    observe,
    pointer,
    read,
    read_all,
    scroll,
    system,
    wait,
    window_info,
    windows,
)
from mio_cua.tools.from_function import from_function

Catalog = Mapping[str, type[Tool]]
BUILT_IN: tuple[type[Tool], ...] = (
    *(pointer.Click, keyboard.Type, keyboard.Key, scroll.Scroll, pointer.Drag, pointer.Hover),
    *(forms.Select, forms.Check, read.ReadText, read.ReadValue),
    *(wait.WaitFor, wait.Expect, find.Find),
    *(windows.LaunchApp, windows.FocusWindow, windows.CloseWindow, clipboard.ClipboardGet, clipboard.ClipboardSet),
    *(files.ListDir, files.MakeDir, files.MoveFile, files.MoveFiles, files.ReadFile, files.WriteFile),
    *(files.DeleteFile, files.SearchFiles),
)
# What an assistant needs besides. A user's function may take one of these names.
FOR_ASSISTANTS: tuple[type[Tool], ...] = (
    *(observe.ObserveScene, observe.Screenshot, observe.Zoom, observe.OcrText, observe.AnalyzePage, read_all.ReadAll),
    *(hold.Hold, forms.SelectElement, window_info.ListWindows, window_info.GetActiveWindow),
    *(window_info.UseWindow, window_info.GetCursor, window_info.GetScreenInfo, window_info.Vdesk),
    *(system.ListProcesses, system.KillProcess, system.Notify, system.Sleep),
)
_POINTING = {tool.tool for tool in (*BUILT_IN, *FOR_ASSISTANTS) if issubclass(tool, NodeTool)}
_COORDINATES = (("x", "y"), ("x1", "y1"), ("x2", "y2"))
_RESERVED = ("done", "fail", "note")


def catalog(functions: Iterable[Callable[..., object]] = ()) -> Catalog:
    tools = {tool.tool: tool for tool in BUILT_IN}
    for function in functions:
        if function.__name__ in (*tools, *_RESERVED):
            raise UsageError("There is a tool called {name} already.", name=function.__name__)
        tools[function.__name__] = from_function(function)
    return {tool.tool: tool for tool in FOR_ASSISTANTS} | tools


def to_screen_coordinates(call: Call, viewport: Viewport) -> Call:
    """The call with its coordinates moved from a picture to the screen."""
    args = dict(call.args)
    for x, y in _COORDINATES if call.tool in _POINTING else ():
        with contextlib.suppress(KeyError, TypeError, ValueError, OverflowError):  # validation reports a wrong one
            args[x], args[y] = viewport.to_screen(float(args[x]), float(args[y]))
    with contextlib.suppress(KeyError, TypeError, ValueError, OverflowError):
        if call.tool in _POINTING:
            args["via"] = [list(viewport.to_screen(float(x), float(y))) for x, y in args["via"]]
    return Call(tool=call.tool, args=args)


def validation_error(call: Call, tools: Catalog) -> str | None:
    """What is wrong with a call that is written in a file. An argument that holds a variable is judged later."""
    if call.tool not in tools:
        near = tr('The nearest is "{near}".', near=nearest(call.tool, tools))
        return f"""{tr('There is no tool "{name}".', name=call.tool)} {near}"""
    try:
        tools[call.tool].model_validate(call.args)
    except ValidationError as error:
        place, why = first_error(error)
        return None if place and variable_names(str(call.args.get(str(place[0])))) else why
    return None
