"""Adds a task-view desktop. It separates windows, but shares the mouse and keyboard."""

import contextlib
import importlib
from collections.abc import Iterator
from typing import Any

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, DesktopError
from mio_cua.desktop.common.workspaces import Workspaces

_TIMEOUT_S, _POLL_S = 3.0, 0.05


class TaskViewDesktop:
    def __init__(self) -> None:
        try:
            self._desktops = importlib.import_module("pyvda").VirtualDesktop
            self._theirs = self._desktops.current()
            self.ours = self._desktops.create()
        except Exception as error:  # undocumented COM interfaces, which change between builds of Windows
            raise DesktopError(
                "A task-view desktop can't be made here: {why}.", "Use --desktop current.", why=error
            ) from None
        if not self._go(self.ours):
            self.close()
            raise DesktopError("Windows didn't switch to the new desktop.", "Use --desktop current.")

    def _go(self, desktop: Any) -> bool:
        """Switch with a fresh scope, so that the way back works after a stop too."""
        try:
            desktop.go()
            return CancelScope().until(lambda: bool(self._desktops.current().id == desktop.id), _TIMEOUT_S, _POLL_S)
        except Exception:  # the person may have closed that desktop
            return False

    def close(self) -> None:
        """Switch back and remove it. Its open windows move to the person's desktop."""
        self._go(self._theirs)
        with contextlib.suppress(Exception):
            self.ours.remove(fallback=self._theirs)


@contextlib.contextmanager
def _pyvda() -> Iterator[Any]:
    try:
        yield importlib.import_module("pyvda")
    except Exception as error:
        raise ActionError("Windows' desktops can't be switched here: {why}.", why=str(error).rstrip(".")) from None


class TaskView(Workspaces):
    def place(self) -> tuple[int, int]:
        with _pyvda() as pyvda:
            return pyvda.VirtualDesktop.current().number, len(pyvda.get_virtual_desktops())

    def go(self, number: int) -> None:
        with _pyvda() as pyvda:
            pyvda.VirtualDesktop(number).go()

    def add_own(self) -> contextlib.AbstractContextManager[object]:
        with _pyvda():
            self._added = TaskViewDesktop()
        return contextlib.closing(self._added)

    def own_number(self) -> int:
        with _pyvda():
            return int(self._added.ours.number)
