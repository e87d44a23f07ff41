"""Waits until the window manager has handled its events."""

from functools import cached_property
from typing import Any

from Xlib import X

from mio_cua.core.cancellation import CancelScope
from mio_cua.desktop.common.gestures import CATCH_UP_S
from mio_cua.desktop.linux.x11.connection import Connection

_POLL_S = 0.0005


class ManagerSync:
    """A request to resize a window goes through the manager's queue, even if the window never shows."""

    def __init__(self, x: Connection, scope: CancelScope) -> None:
        self._x, self._scope = x, scope
        self._width = 1

    @cached_property
    def _window(self) -> Any:
        return self._x.root.create_window(0, 0, self._width, 1, 0, 0, X.InputOnly)

    def _has_answered(self) -> bool:
        return bool(self._window.get_geometry().width == self._width)

    def wait(self) -> None:
        """A manager that is frozen, or ignores such requests, costs one timeout until it answers again."""
        is_answering = self._has_answered()
        if is_answering:
            self._width = 3 - self._width
        self._window.configure(width=self._width)  # again if unanswered, since another manager may have taken over
        if is_answering:
            self._scope.until(self._has_answered, CATCH_UP_S, _POLL_S)
