"""Keeps the window that was merely active at the start from the planner and the record, until the task needs it."""

import contextlib
from collections.abc import Sequence

from mio_cua.core.errors import ActionError
from mio_cua.engine.calls import Call
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.spec import Arg
from mio_cua.engine.tool import Catalog
from mio_cua.scene.graph import Window


class StartWindow:
    def __init__(self, runtime: Runtime, tools: Catalog) -> None:
        self._runtime, self._tools = runtime, tools
        self._hidden: Window | None = None

    def hide_unless_needed(self, task: str, first_calls: Sequence[Call], by_default: bool | None) -> None:
        """Decide by the planner's first calls, else `by_default`, or with None by whether the task is about it."""
        disclosure = self._runtime.guard.disclosure
        disclosure.start_task(task)
        if not (window := self._window()):
            return
        is_needed = self._is_used_by(first_calls, by_default)
        if not (disclosure.is_about(window, self._runtime.windows.allowed()) if is_needed is None else is_needed):
            self.hide()

    def hide(self) -> None:
        if window := self._window():
            self._hidden = window
            self._runtime.guard.disclosure.withhold(self._runtime.scene.surfaces)
            self._runtime.target_window.clear()
            self._runtime.observer.refresh()

    def reveal(self) -> None:
        """Make it the target again, unless another has been chosen since."""
        window, self._hidden = self._hidden, None
        if window and not self._runtime.target_window.id:
            self._runtime.target_window.assume(window)
            self._runtime.observer.refresh()

    def forget(self) -> None:
        self._hidden = None

    def prepare_for(self, call: Call) -> None:
        """Called before a step is recorded."""
        tool = self._tools.get(call.tool)
        if self._runtime.target_window.id or (tool and tool.uses_target_window(call.args)):
            self.reveal()
        titles = [call.args.get(name) for name in tool.arguments(Arg.WINDOW)] if tool else []
        if titles and isinstance(title := titles[0], str):
            with contextlib.suppress(ActionError):  # the step will say what is wrong
                self._runtime.windows.find(title)  # which discloses its title
                self._runtime.observer.refresh()

    def _window(self) -> Window | None:
        runtime = self._runtime
        return (
            next((w for w in runtime.windows.allowed() if w.id == runtime.target_window.id), None)
            if not runtime.target_window.is_chosen
            else None
        )

    def _is_used_by(self, calls: Sequence[Call], by_default: bool | None) -> bool | None:
        for call in calls:
            if not (tool := self._tools.get(call.tool)):
                continue
            if tool.uses_target_window(call.args):
                return True
            if tool.spec.chooses_target:
                return False
        return by_default
