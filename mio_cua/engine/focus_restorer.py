"""Checks that background input left the person's pointer, focus and stacking order alone, and mends what it didn't."""

import time
from collections.abc import Sequence

from mio_cua.config.timeouts import TIMEOUTS
from mio_cua.core.messages import tr
from mio_cua.desktop.common.routes import Route
from mio_cua.engine.runtime import Runtime
from mio_cua.scene.graph import Window


class FocusRestorer:
    """The desktop as it stood before the input."""

    def __init__(self, runtime: Runtime, own: Sequence[Window]) -> None:
        self._runtime, self._desktop, self._at = runtime, runtime.desktop, time.monotonic()
        self._pointer, self._stack = runtime.desktop.pointer.position(), self._windows()
        self._own = {surface.id for surface in own}
        self._desktop.background.focus_stealers()

    def _windows(self) -> list[Window]:
        return [w for w in self._desktop.windows() if w.kind in ("window", "dialog") and w.is_on_screen]

    def restore(self, route: Route | None) -> str | None:
        """Returns what there is to report. A route by which the application disturbed the person is given up."""
        runtime, desktop, now = self._runtime, self._desktop, self._windows()
        known, surfaces = {window.id for window in self._stack}, {surface.id for surface in runtime.scene.surfaces}
        own = [window for window in now if window.id in surfaces or (window.id in self._own and route)]
        caught, at = desktop.background.focus_stealers(), desktop.pointer.position()
        person_acted = runtime.guard.lease.person_acted_within(time.monotonic() - self._at)
        pointed = at != self._pointer and any(desktop.pointer.reaches(at, window) for window in own)
        if person_acted and (pointed or any(w.active and w.id in known - caught for w in own)):
            return None  # they have come over to it themselves
        was_active = {window.id for window in self._stack if window.active} - self._own
        persons = next((window for window in now if window.id in was_active and window not in own), None)
        took = [window for window in own if persons and (window.active or window.id in caught)]
        lid = self._lid(now, own)
        rose = [window for window in own if lid and now.index(window) > now.index(lid)]
        warped = at != self._pointer and not person_acted
        if warped:
            desktop.pointer.move(self._pointer)
        if persons and any(window.active for window in took):
            desktop.activate(persons)
            runtime.scope.until(
                lambda: any(w.active and w.id == persons.id for w in self._windows()), TIMEOUTS.focus_switch
            )
        if lid:
            for window in rose:
                desktop.background.put_below(window, lid)
        if not (took or rose or warped):
            return None
        # Any window manager raises and focuses a new dialog, whichever route opened it.
        if not warped and (
            not route or not runtime.capabilities.on_screen or any(window.id not in known for window in own)
        ):
            return tr("a new window came up, and was put behind the person's") if route else None
        why = tr("the application moved the pointer") if warped else tr("the application raised itself")
        if route and own:
            runtime.router.give_up(own[0], route, why)
        return tr("{why}; that was undone, and this route is not used for it again", why=why)

    def _lid(self, now: Sequence[Window], own: Sequence[Window]) -> Window | None:
        """The lowest of the other windows that lay above the target; for a new target, the person's own."""
        ids, own_ids = [window.id for window in self._stack], {window.id for window in own}
        places = [place for place, id_ in enumerate(ids) if id_ in own_ids]
        above = ids[places[-1] + 1 :] if places else [window.id for window in self._stack if window.active]
        return next((window for id_ in above for window in now if window.id == id_ and id_ not in own_ids), None)
