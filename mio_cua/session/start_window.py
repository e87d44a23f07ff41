"""Hides the window that happened to be active at the start from the planner and the record, until it is needed."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

from mio_cua.core.errors import ActionError
from mio_cua.engine.calls import Call
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.spec import Arg
from mio_cua.engine.tool import Catalog
from mio_cua.scene.graph import Window


@dataclass
class StartWindow:
    _runtime: Runtime
    _tools: Catalog
    _hidden: Window | None = None

    def hide_unless_needed(self, task: str, first_calls: Sequence[Call], by_default: bool | None) -> None:
        """Decide by the planner's first calls, or else `by_default`. With None, hide it unless the task is about it."""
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
        """Reveal the window that the call needs, before its step is recorded."""
        tool = self._tools.get(call.tool)
        if self._runtime.target_window.id or (tool and tool.uses_target_window(call.args)):
            self.reveal()
        if tool and (names := tool.arguments(Arg.WINDOW)) and isinstance(title := call.args.get(names[0]), str):
            with contextlib.suppress(ActionError):  # the step will say what is wrong
                self._runtime.windows.find(title)  # which discloses its title
                self._runtime.observer.refresh()

    def _window(self) -> Window | None:
        target = self._runtime.target_window
        windows = () if target.is_chosen else self._runtime.windows.allowed()
        return next((window for window in windows if window.id == target.id), None)

    def _is_used_by(self, calls: Sequence[Call], by_default: bool | None) -> bool | None:
        for call in calls:
            tool = self._tools.get(call.tool)
            if tool and (tool.uses_target_window(call.args) or tool.spec.chooses_target):
                return tool.uses_target_window(call.args)
        return by_default
