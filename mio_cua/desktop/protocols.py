"""What every backend provides. Coordinates are physical screen pixels.

A method raises ActionError when this one thing can't be done, and DesktopError when the desktop is lost.
"""

import contextlib
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import psutil

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, DesktopError
from mio_cua.core.keys import Chord
from mio_cua.desktop.common.background import Background
from mio_cua.desktop.common.gestures import Keyboard
from mio_cua.desktop.common.launching import Launcher
from mio_cua.desktop.common.processes import host_processes
from mio_cua.desktop.common.question import TITLE as QUESTION_TITLE
from mio_cua.desktop.common.real_pointer import RealPointer
from mio_cua.desktop.common.tree_access import TreeAccess
from mio_cua.desktop.common.workspaces import Workspaces
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import Window
from mio_cua.vision.images import Frame, Image, without_alpha


class CaptureError(ActionError):
    """The window is there, but its pixels can't be had."""


class WindowChanged(ActionError):
    """The window must be listed again."""

    def __init__(self) -> None:
        super().__init__("The window closed, or changed, while it was being captured.")


def not_black(bgra: Image, box: Box) -> Frame:
    """Systems answer a capture that they won't allow with black, and no error."""
    pixels = without_alpha(bgra)
    if not pixels.any():
        raise CaptureError(
            "The window's picture came back black.", "It may be covered or protected, or the screen locked."
        )
    return Frame(pixels, box)


@dataclass(frozen=True)
class Monitor:
    name: str
    box: Box
    primary: bool = False
    scale: float = 1.0


class Desktop(ABC):
    pointer: RealPointer
    keyboard: Keyboard
    background = Background()
    tree: TreeAccess
    launcher: Launcher
    workspaces: Workspaces | None = None
    notes: Sequence[str] = ()  # what the person should know about this desktop
    hides_terminal = False
    shared_as = "desktop"  # its name among the user's agents; empty if no other can reach it
    _hidden: tuple[float, list[Window]] = -math.inf, []
    _exits: contextlib.ExitStack
    _own_terminals: frozenset[str] = frozenset()  # windows that their process doesn't give away

    @abstractmethod
    def windows(self) -> list[Window]:
        """Application windows, dialogs and popups, lowest first."""

    @abstractmethod
    def monitors(self) -> list[Monitor]: ...

    @abstractmethod
    def capture(self, window: Window) -> Frame:
        """The window's pixels and no other application's, even where it is covered. May raise NoPicture."""

    def background_of(self, window: Window | None) -> Background:
        return self.background

    def on_screen(self, surfaces: Sequence[Window]) -> Sequence[Window]:
        """The windows that input to these may raise. For a tab they are its browser's, unless the person is in it."""
        return surfaces

    def news(self) -> list[str]:
        """What has happened by itself since this was last asked, for a receipt to tell."""
        return []

    def hidden_windows(self) -> list[Window]:
        """One for each application that has put a window away, as those in the tray do. Up to a second old."""
        if time.monotonic() - self._hidden[0] > 1:
            self._hidden = time.monotonic(), self._hidden_windows()
        return self._hidden[1]

    @abstractmethod
    def _hidden_windows(self) -> list[Window]: ...

    def is_off_limits(self, window: Window) -> bool:
        """The terminal or client that runs us, and any agent's question to the person."""
        return window.id in self._own_terminals or window.pid in host_processes() or window.title == QUESTION_TITLE

    def is_global_shortcut(self, chord: Chord) -> bool:
        """Whether a program is known to take this chord, whichever window has the focus."""
        return False

    @abstractmethod
    def idle_s(self) -> float:
        """The time since the last real input, ours included; 0 while a button or a modifier is held."""

    def marker(self, point: Point) -> contextlib.AbstractContextManager[None]:
        """Meanwhile a ring shows at the point. It takes no input, and is in no capture."""
        return contextlib.nullcontext()

    def check_operable(self, window: Window) -> None:  # noqa: B027
        """Raises ActionError where the system would drop our input to this window without a word."""

    @abstractmethod
    def answers(self, window: Window, timeout_s: float) -> bool:
        """False for an application that is frozen."""

    def wait_idle(self, window: Window, timeout_s: float) -> bool:
        """Whether the application has handled the input sent so far."""
        return self.answers(window, timeout_s)

    @abstractmethod
    def activate(self, window: Window) -> None:
        """Restores, raises and focuses the window."""

    def hide(self, window: Window) -> None:  # noqa: B027
        """Undoes the activation of a hidden window."""

    @abstractmethod
    def close_window(self, window: Window) -> None:
        """Asks the window to close, as its close button does."""

    @abstractmethod
    def clipboard_get(self) -> str: ...

    @abstractmethod
    def clipboard_set(self, text: str) -> None: ...

    @abstractmethod
    def watch_key(self, chord: Chord, pressed: Callable[[], None]) -> None:
        """Until close(), calls `pressed` from another thread whenever anyone but us presses the chord."""

    def ask(self, question: str, scope: CancelScope, timeout_s: float) -> bool | None:
        """The person's answer in a dialog on screen; None where the backend has no dialog."""
        return None

    def processes(self) -> list[psutil.Process]:
        return list(psutil.process_iter())

    def notify(self, title: str, message: str) -> bool:
        """Whether a notification was shown."""
        return False

    def on_close(self, callback: Callable[[], None]) -> None:
        self._exits.callback(callback)

    def close(self) -> None:
        self._exits.close()


def unarmed(chord: Chord) -> DesktopError:
    """For `watch_key` to raise."""
    return DesktopError(
        "The stop key {key} can't be armed on this display.", "Set emergency_key to another key.", key=chord
    )
