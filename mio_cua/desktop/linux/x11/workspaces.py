"""Switches workspaces by EWMH."""

import contextlib
from collections.abc import Iterator

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, DesktopError
from mio_cua.desktop.common.workspaces import Workspaces
from mio_cua.desktop.linux.x11.connection import Connection

_TIMEOUT_S = 2.0


class EwmhWorkspaces(Workspaces):
    def __init__(self, x: Connection, scope: CancelScope) -> None:
        super().__init__()
        self._x = x
        self._scope = scope
        self._added = 0

    def place(self) -> tuple[int, int]:
        current, count = (self._x.numbers(self._x.root, n) for n in ("_NET_CURRENT_DESKTOP", "_NET_NUMBER_OF_DESKTOPS"))
        if not (current and count):
            raise ActionError("This system has no desktops that a program can switch.")
        return current[0] + 1, count[0]

    def _ask(self, kind: str, number: int) -> None:
        self._x.tell(self._x.root, self._x.root, kind, number)
        self._x.display.sync()

    def go(self, number: int) -> None:
        self._ask("_NET_CURRENT_DESKTOP", number - 1)

    def own_number(self) -> int:
        return self._added

    @contextlib.contextmanager
    def add_own(self) -> Iterator[None]:
        theirs, count = self.place()
        self._ask("_NET_NUMBER_OF_DESKTOPS", count + 1)
        try:
            if not self._scope.until(lambda: self.place()[1] > count, _TIMEOUT_S):
                raise ActionError("The window manager didn't add a desktop.")
            self._added = count + 1
            yield
        finally:
            with contextlib.suppress(ActionError, DesktopError):
                self.go(theirs)
                if self.place()[1] == count + 1:  # only the last can be removed
                    self._ask("_NET_NUMBER_OF_DESKTOPS", count)
