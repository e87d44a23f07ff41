"""A task-view desktop of our own. It keeps windows apart; the mouse and keyboard are still the person's."""

import contextlib
import importlib
import time
from collections.abc import Iterator
from typing import Any

from mio_cua.core.errors import ActionError, DesktopError
from mio_cua.desktop.common.workspaces import Workspaces

_SWITCH_S = 3.0


class TaskViewDesktop:
    def __init__(self) -> None:
        try:
            self._desktops = importlib.import_module("pyvda").VirtualDesktop
            self._theirs = self._desktops.current()
            self._ours = self._desktops.create()
        except Exception as error:  # undocumented COM interfaces, which change between builds of Windows
            raise DesktopError(
                "A task-view desktop can't be made here: {why}.", "Use --desktop current.", why=error
            ) from None
        if not self._go(self._ours):
            self.close()
            raise DesktopError("Windows didn't switch to the new desktop.", "Use --desktop current.")

    @property
    def number(self) -> int:
        return int(self._ours.number)

    def _go(self, desktop: Any) -> bool:
        """Not through the Waiter: the way back must be taken after a stop too."""
        deadline = time.monotonic() + _SWITCH_S
        try:
            desktop.go()
            while self._desktops.current().id != desktop.id and time.monotonic() < deadline:
                time.sleep(0.05)
            return bool(self._desktops.current().id == desktop.id)
        except Exception:  # the person may have closed that desktop
            return False

    def close(self) -> None:
        """Windows that are still open move to the person's desktop."""
        self._go(self._theirs)
        with contextlib.suppress(Exception):
            self._ours.remove(fallback=self._theirs)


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

    def _another(self) -> contextlib.AbstractContextManager[object]:
        with _pyvda():
            self._added = TaskViewDesktop()
        return contextlib.closing(self._added)

    def _own_number(self) -> int:
        with _pyvda():
            return self._added.number
