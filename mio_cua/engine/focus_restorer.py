"""Undoes what background input did to the person's pointer, focus and stacking order."""

import time
from collections.abc import Sequence

from mio_cua.config.timeouts import TIMEOUTS
from mio_cua.core.messages import tr
from mio_cua.desktop.common.routes import Route
from mio_cua.engine.runtime import Runtime
from mio_cua.scene.graph import Window


class FocusRestorer:
    """Remembers the state of the desktop before the input."""

    def __init__(self, runtime: Runtime, own: Sequence[Window]) -> None:
        self._runtime = runtime
        self._started_at = time.monotonic()
        self._pointer = runtime.desktop.pointer.position()
        self._stack = self._windows()
        self._own = {surface.id for surface in own}
        runtime.desktop.background.focus_stealers()  # this empties the list

    def _windows(self) -> list[Window]:
        return [w for w in self._runtime.desktop.windows() if w.kind in ("window", "dialog") and w.is_on_screen]

    def restore(self, route: Route | None) -> str | None:
        """Undo any disturbance, and return a remark on it. A route that caused one is not used again."""
        runtime, desktop, now = self._runtime, self._runtime.desktop, self._windows()
        known, surfaces = {window.id for window in self._stack}, {surface.id for surface in runtime.scene.surfaces}
        own = [window for window in now if window.id in surfaces or (window.id in self._own and route)]
        stealers, at = desktop.background.focus_stealers(), desktop.pointer.position()
        person_acted = runtime.guard.lease.person_acted_within(time.monotonic() - self._started_at)
        pointed = at != self._pointer and any(desktop.pointer.reaches(at, window) for window in own)
        if person_acted and (pointed or any(w.active and w.id in known - stealers for w in own)):
            return None  # the person has switched to the target on purpose
        was_active = {window.id for window in self._stack if window.active} - self._own
        in_use = next((window for window in now if window.id in was_active and window not in own), None)
        stole_focus = [window for window in own if in_use and (window.active or window.id in stealers)]
        cover = self._window_above(now, own)
        raised = [window for window in own if cover and now.index(window) > now.index(cover)]
        warped = at != self._pointer and not person_acted
        if warped:
            desktop.pointer.move(self._pointer)
        if in_use and any(window.active for window in stole_focus):
            desktop.activate(in_use)
            timeout_s = TIMEOUTS.focus_switch
            runtime.scope.until(lambda: any(w.active and w.id == in_use.id for w in self._windows()), timeout_s)
        if cover:
            for window in raised:
                desktop.background.put_below(window, cover)
        if not (stole_focus or raised or warped):
            return None
        # Any window manager raises and focuses a new dialog, whichever route opened it.
        has_new_window = any(window.id not in known for window in own)
        if not warped and (not route or not runtime.capabilities.on_screen or has_new_window):
            return tr("a new window came up, and was put behind the person's") if route else None
        why = tr("the application moved the pointer") if warped else tr("the application raised itself")
        if route and own:
            runtime.router.disable(own[0], route, why)
        return tr("{why}; that was undone, and this route is not used for it again", why=why)

    def _window_above(self, now: Sequence[Window], own: Sequence[Window]) -> Window | None:
        """Return the lowest of the other windows that lay above the target; for a new target, the person's own."""
        ids, own_ids = [window.id for window in self._stack], {window.id for window in own}
        indexes = [index for index, id_ in enumerate(ids) if id_ in own_ids]
        above = ids[indexes[-1] + 1 :] if indexes else [window.id for window in self._stack if window.active]
        return next((window for id_ in above for window in now if window.id == id_ and id_ not in own_ids), None)
