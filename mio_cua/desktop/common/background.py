"""What a backend offers for working on a window that is neither focused nor on top."""

from collections.abc import Sequence

from mio_cua.desktop.common.gestures import Keyboard, Pointer
from mio_cua.scene.graph import Window


class Background:
    """A backend with no events of its own uses this as it is, and has the accessibility route alone."""

    pointer: Pointer | None = None
    keyboard: Keyboard | None = None

    def toolkit(self, window: Window) -> str:
        """Return the toolkit's name in routes.yaml."""
        return "unknown"

    def lend_focus(self, window: Window | None) -> None:
        """Tell this window, and no longer the last one, that it has the focus. The real focus stays."""

    def shield(self, surfaces: Sequence[Window], launching: bool = False) -> None:
        """Until the next call, keep the person's keys from these windows' application, or from any that starts."""

    def focus_stealers(self) -> set[str]:
        """Return the windows that the shield has taken the focus back from since the last call."""
        return set()

    def holds_input(self, popup: Window) -> bool:
        """Return whether this popup takes the real pointer or keyboard, as a menu does."""
        return True

    def dismiss(self, popup: Window) -> None:
        """Close a menu without choosing anything."""

    def put_below(self, window: Window, other: Window) -> None:
        """Move a window to just under another, and leave the focus alone."""
