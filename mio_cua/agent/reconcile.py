"""Finds out, from a fresh look, what became of an action whose outcome wasn't recorded."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from mio_cua.core.errors import MioError
from mio_cua.core.user_files import MAX_FILE_BYTES, read_text
from mio_cua.core.variables import variable_names
from mio_cua.engine.calls import Call
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.text.read_back import ONE_LINE, has_keys
from mio_cua.engine.text.text_input import TO_END
from mio_cua.engine.tool import Tool
from mio_cua.scene.graph import Node, Scene, Window
from mio_cua.tools import clipboard, files, forms, pointer, scroll, windows
from mio_cua.tools.keyboard import Key, Type

# Each looks at the state first, or leaves the same one however often it is done.
_REPEATABLE = (forms.Check, forms.Select, pointer.Hover, windows.FocusWindow, clipboard.ClipboardSet, files.MakeDir)


@dataclass(frozen=True)
class Reconciliation:
    state: Literal["done", "undone", "unknown"]
    rest: Sequence[Call] = ()  # what finishes it, if only a part arrived
    window: Window | None = None  # that it opened


DONE, UNDONE, UNKNOWN = Reconciliation("done"), Reconciliation("undone"), Reconciliation("unknown")


def reconcile(tool: Tool, work: Runtime, before: Scene | None, node: Node | None) -> Reconciliation:
    """`before` is the scene in which it was aimed at `node`."""
    if tool.kind == "read" or isinstance(tool, _REPEATABLE) or (isinstance(tool, scroll.Scroll) and tool.until):
        return UNDONE
    if tool.kind == "write":
        try:
            return _on_disk(tool, work)
        except (MioError, OSError):
            return UNKNOWN
    if not before:
        return UNKNOWN
    if isinstance(tool, windows.LaunchApp):
        return _launched(tool, work, before)
    if isinstance(tool, windows.CloseWindow) and not tool.title and before.surfaces:
        return UNKNOWN if before.surfaces[-1].id in {window.id for window in work.windows()} else DONE
    return _typed(tool, work.scene, node or before.focused, bool(node)) if isinstance(tool, Type) else UNKNOWN


def follow(call: Call, finding: Reconciliation, work: Runtime, before: Scene | None) -> None:
    """Makes the target what the action would have made it, so that no key goes to the window before."""
    known = {window.id for window in (*before.surfaces, *before.others)} if before else set()
    pid = before and before.window and before.window.pid
    opened = [w for w in work.windows() if w.pid == pid and w.kind == "window" and w.id not in known]
    if call.tool in (windows.LaunchApp.tool, windows.FocusWindow.tool):
        work.start_nowhere()
        opened = []
    if window := finding.window or next(reversed(opened), None):
        work.retarget(window)
    work.refresh()


def _launched(tool: windows.LaunchApp, work: Runtime, before: Scene) -> Reconciliation:
    known = {window.id for window in (*before.surfaces, *before.others)}
    new = [window for window in work.windows() if window.id not in known and window.kind == "window"]
    try:
        launch = work.desktop.launcher.resolve(tool.command)
    except MioError:
        return UNDONE
    own = [window for window in new if launch.could_show(window)]
    if len(own) == 1:
        return Reconciliation("done", window=own[0])
    # An application that was running may have answered in a window that it had.
    return UNKNOWN if launch.runs_commands or any(map(launch.could_show, work.windows())) else UNDONE


def _typed(tool: Type, now: Scene, field: Node | None, aimed: bool) -> Reconciliation:
    if not field or not field.ref or field.value is None or field.role == "terminal":
        return UNKNOWN
    same = [node for node in now.nodes if node.ref and (node.role, node.name) == (field.role, field.name)]
    if len(same) != 1 or same[0].value is None:
        return UNKNOWN
    old, value, text = field.value, same[0].value, tool.text
    replaces = aimed and field.role in ONE_LINE if tool.replace is None else tool.replace
    if "\t" in text or (has_keys(text) and field.role in ONE_LINE):  # it may have been submitted, and cleared
        return UNKNOWN
    if replaces or value == old:
        return UNDONE
    if value.count(text) == old.count(text) + 1:
        return DONE
    arrived = value.removeprefix(old)
    if value.startswith(old) and text.startswith(arrived) and not variable_names(text):
        rest = {"element_id": same[0].id, "text": text.removeprefix(arrived), "replace": False}
        to_end = [Call(tool=Key.tool, args={"keys": str(TO_END)})] * ("focused" in same[0].states)
        return Reconciliation("done", rest=[*to_end, Call(tool=tool.tool, args=rest)])
    return UNKNOWN


def _on_disk(tool: Tool, work: Runtime) -> Reconciliation:
    if isinstance(tool, files.MoveFile | files.MoveFiles):
        sources = [os.path.lexists(source) for source, _ in tool.moves(work)]
        arrived = not any(sources) and os.path.lexists(work.paths.locate(tool.dest))
        return UNDONE if all(sources) else DONE if arrived else UNKNOWN
    if isinstance(tool, files.DeleteFile):
        return UNDONE if os.path.lexists(work.paths.locate(tool.path)) else DONE
    if isinstance(tool, files.WriteFile):
        path = work.paths.locate(tool.path)
        content = read_text(path, MAX_FILE_BYTES, tool.named_encoding(work)) if path.exists() else None
        if content is None or not content.endswith(tool.content):
            return UNDONE
        return UNKNOWN if tool.mode == "append" else DONE if content == tool.content else UNDONE
    return UNKNOWN
