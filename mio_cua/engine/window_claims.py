"""Keeps the runs on one desktop out of each other's windows."""

import contextlib
from collections.abc import Callable, Iterator, Sequence

from mio_cua.config.timeouts import TIMEOUTS
from mio_cua.core.cancellation import CancelScope
from mio_cua.core.messages import tr
from mio_cua.desktop.common.claims import Claims
from mio_cua.desktop.common.launching import WINDOW_S, Launch
from mio_cua.desktop.protocols import Desktop
from mio_cua.scene.graph import Window
from mio_cua.scene.surfaces import main_window
from mio_cua.scene.text import describe_window

_APPLICATION, _USED = "application ", "used "


def _key(window: Window) -> str:
    return f"window {window.id} {window.pid}"  # an id is soon given to another process's window


class WindowClaims:
    """A window belongs to one run until that ends. An application has one focus, so it takes one action at a time."""

    def __init__(self, desktop: Desktop, claims: Claims, scope: CancelScope) -> None:
        self._desktop = desktop
        self._claims = claims
        self._used = Claims(desktop.shared_as, scope)  # these are kept while a session is idle
        if desktop.shared_as:
            desktop.on_close(self._used.release)

    @contextlib.contextmanager
    def action(self, may_idle: bool) -> Iterator[None]:
        """Wrap an action. With `may_idle`, the windows are free for others unless another action follows soon."""
        if may_idle:
            self._claims.lease(None)
        try:
            yield
        finally:
            self._release_applications()
            if may_idle:
                self._claims.lease(TIMEOUTS.window_claim)

    def claim(self, window: Window) -> None:
        """Wait until no other run uses the window, and claim it. The browser's extension does that for tabs."""
        if not (self._desktop.shared_as and window.capabilities.on_screen):
            return
        window = main_window(window, self._desktop.windows()) if window.owner else window
        if self.of_others([window]):
            self._release_applications()
        self._claims.take(_key(window), describe_window(window))
        self._claim_application(window)
        self._used.share(_USED + _key(window))

    def _claim_application(self, window: Window) -> None:
        if window.pid:
            self._claims.take(f"{_APPLICATION}{window.pid}", describe_window(window))

    def _release_applications(self) -> None:
        """Release all applications. Do so before waiting for a window, whose run may need its application to end."""
        self._claims.release(lambda key: key.startswith(_APPLICATION))

    def of_others(self, windows: Sequence[Window]) -> list[Window]:
        """Return those of the windows that another run has claimed."""
        taken = self._claims.of_others()
        return [window for window in windows if _key(window) in taken]

    def used_by_others(self, windows: Sequence[Window]) -> list[Window]:
        """Return the windows that others have used, even if an idle server or session has released them for now."""
        existing = {_USED + _key(window) for window in windows}
        self._used.release(lambda key: key not in existing)
        used = self._used.of_others()
        return [window for window in windows if _USED + _key(window) in used]

    def await_release(self, window: Window) -> None:
        """Wait until the other run is done with the window, and take it over."""
        self._release_applications()
        self._claims.take(_key(window), describe_window(window))

    @contextlib.contextmanager
    def launching(self, launch: Launch, windows: Callable[[], list[Window]]) -> Iterator[None]:
        """Keep other runs from launching anything or acting in this application, so that a new window is ours."""
        with self._claims.holding("launch", tr("the application launcher"), 2 * WINDOW_S):
            for window in self.of_others(list(filter(launch.could_show, windows()))):
                self._claim_application(window)
            yield
