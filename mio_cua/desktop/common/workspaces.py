"""The numbered desktops that a person switches between. They share one mouse and keyboard."""

import contextlib
from abc import ABC, abstractmethod


class Workspaces(ABC):
    """Numbers start at 1."""

    def __init__(self) -> None:
        self._own: contextlib.ExitStack | None = None

    @abstractmethod
    def place(self) -> tuple[int, int]:
        """Return the current workspace's number, and how many there are."""

    @abstractmethod
    def go(self, number: int) -> None: ...

    @abstractmethod
    def add_own(self) -> contextlib.AbstractContextManager[object]:
        """Add a workspace and show it. On exit, go back and remove it; its windows move to the person's."""

    @abstractmethod
    def own_number(self) -> int: ...

    def ensure_own(self) -> int:
        if not self._own:
            own = contextlib.ExitStack()
            own.enter_context(self.add_own())
            self._own = own
        self.go(number := self.own_number())
        return number

    def close(self) -> bool:
        """Remove the one that we added, never one of the person's. Return whether there was one."""
        own, self._own = self._own, None
        if own:
            own.close()
        return bool(own)
