"""Keeps the window that was merely active at the start from the planner and the record, until the task needs it."""

import contextlib

from mio_cua.core.errors import ActionError
from mio_cua.engine.calls import Call
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.tool import NodeTool
from mio_cua.planners.base import Planner
from mio_cua.scene.graph import Window
from mio_cua.tools.catalog import Catalog

_LOOKING = ("observe_scene", "screenshot", "ocr_text", "analyze_page", "find", "wait_for")
_ELSEWHERE_WITH = {"expect": {"path"}, "read_value": {"path", "clipboard"}, "close_window": {"title"}}
_CHOOSING = ("launch", "focus_window", "use_window")


def works_in_target(call: Call, tools: Catalog) -> bool:
    """Return whether the call reads or operates the target window."""
    if call.tool in _ELSEWHERE_WITH:
        return not any(map(call.args.get, _ELSEWHERE_WITH[call.tool]))
    tool = tools.get(call.tool)
    return call.tool in _LOOKING or bool(tool and (tool.kind == "input" or issubclass(tool, NodeTool)))


class StartWindow:
    def __init__(self, work: Runtime, tools: Catalog) -> None:
        self._work, self._tools = work, tools
        self._hidden: Window | None = None

    def hide_unless_needed(self, planner: Planner, task: str) -> None:
        self._work.guard.disclosure.start_task(task)
        if (window := self._window()) and not self._is_needed(window, planner):
            self.hide()

    def hide(self) -> None:
        if window := self._window():
            self._hidden = window
            self._work.guard.disclosure.withhold(self._work.scene.surfaces)
            self._work.start_nowhere()
            self._work.refresh()

    def reveal(self) -> None:
        """Make it the target again, unless another has been chosen since."""
        window, self._hidden = self._hidden, None
        if window and not self._work.target:
            self._work.start_by_chance(window)
            self._work.refresh()

    def forget(self) -> None:
        self._hidden = None

    def prepare_for(self, call: Call) -> None:
        """Called before a step is recorded."""
        if self._work.target or works_in_target(call, self._tools):
            self.reveal()
        if isinstance(title := call.args.get("title"), str) and call.tool in (*_CHOOSING, "close_window"):
            with contextlib.suppress(ActionError):  # the step will say what is wrong
                self._work.find_window(title)  # which discloses its title
                self._work.refresh()

    def _window(self) -> Window | None:
        work = self._work
        return next((w for w in work.windows() if w.id == work.target), None) if not work.has_chosen else None

    def _is_needed(self, window: Window, planner: Planner) -> bool:
        for call in planner.known_calls:
            if (works := works_in_target(call, self._tools)) or call.tool in _CHOOSING:
                return works
        if planner.kind == "model":
            return self._work.guard.disclosure.is_about(window, self._work.windows())
        return planner.is_autonomous  # a program's own planner gets the window, and decides for itself
