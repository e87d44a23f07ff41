"""Ends a run's work. A private desktop's applications are closed properly, so that they remove their lock files."""

import contextlib
import math
from collections.abc import Container

import psutil

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, MioError, Stopped, TimedOut
from mio_cua.engine.runtime import Runtime
from mio_cua.scene.documents import unmarked_title
from mio_cua.scene.graph import Window
from mio_cua.scene.surfaces import surfaces_of
from mio_cua.scene.wording import is_caption
from mio_cua.session.activity import Activity
from mio_cua.session.in_flight import WORK_S, InFlightWait
from mio_cua.session.pending import Pending, find_pending, unsaved
from mio_cua.session.steps import PerformedStep

CLOSING_S = 15.0
_STOPPED_S = 1.0
_REPLY_S = 2.0
_EXIT_S = 5.0
_MAX_ROUNDS = 6
_POLL_S = 0.01
_IDLE_POLLS = 15


class WindDown:
    def __init__(self, runtime: Runtime, ends_applications: bool) -> None:
        self._runtime = runtime
        self._awaited: PerformedStep | None = None  # the action whose work in flight was waited for
        self.ends_applications = ends_applications  # the desktop is private, so its applications end with it
        self.has_acted = False

    def await_work(self, activity: Activity) -> list[Pending]:
        """Wait for the work that the last action started, and return what is still pending."""
        self._awaited = activity.last_action
        return InFlightWait(self._runtime, activity, self.ends_applications).run()

    def finish(self, activity: Activity) -> list[Pending]:
        """Return what is left pending. On a private desktop, first wait for work in flight, then close applications."""
        runtime, scope = self._runtime, self._runtime.scope
        pending: list[Pending] = []
        closes = self.has_acted and self.ends_applications
        self.has_acted = False
        try:
            with contextlib.suppress(MioError):
                runtime.held.release_all()
                if closes and self._awaited is not activity.last_action and not scope.ended:
                    scope.limit(WORK_S + CLOSING_S)
                    self.await_work(activity)
            with contextlib.suppress(MioError):
                pending = find_pending(runtime, activity, self.ends_applications)
                if closes:
                    scope.limit(CLOSING_S)
                    known = {item.document for item in pending}
                    documents = [window.document for window in activity.windows.values()]
                    known |= {unmarked_title(document.window) for document in documents if document.exported}
                    discarded = close_applications(runtime, activity.windows)
                    pending += [unsaved(title) for title in discarded if title not in known]
        finally:
            scope.limit(math.inf)
        return pending


def close_applications(runtime: Runtime, worked_in: Container[str]) -> list[str]:
    """Close every window, and return the titles of the documents whose unsaved changes were discarded.

    Only changes in the windows that the run has `worked_in` are discarded, and none after a stop.
    """
    scope = CancelScope()  # the run's own may have been stopped
    scope.limit(_STOPPED_S if runtime.scope.stopped_by else CLOSING_S)
    windows = [window for window in runtime.windows.allowed() if window.kind == "window" and not window.hidden]
    discarded: list[str] = []
    with contextlib.suppress(Stopped, TimedOut):
        closed = [w for w in reversed(windows) if _close(w, runtime, scope, w.id in worked_in, discarded)]
        for pid in {window.pid for window in closed if window.pid}:
            _await_exit(pid, scope)
    return discarded


def _close(window: Window, runtime: Runtime, scope: CancelScope, may_discard: bool, discarded: list[str]) -> bool:
    def surfaces() -> list[Window]:
        listed = [other for other in runtime.desktop.windows() if other.kind in ("window", "dialog")]
        return list(surfaces_of(window, listed)) if any(other.id == window.id for other in listed) else []

    def has_replied() -> bool:
        return {surface.id for surface in surfaces()} != {surface.id for surface in before}

    was_asked = False
    for _ in range(_MAX_ROUNDS):
        if not (before := surfaces()):
            return True
        if not was_asked:
            top = next((surface for surface in reversed(before) if surface.modal), window)
            was_asked = top is window
            runtime.desktop.close_window(top)
        elif may_discard and _discard(window, runtime):
            discarded.append(unmarked_title(runtime.scene.window or window))
        else:
            return not surfaces()
        scope.until(has_replied, _REPLY_S, _POLL_S)
    return not surfaces()


def _discard(window: Window, runtime: Runtime) -> bool:
    """Press the button that closes without saving, if the application offers one."""
    runtime.target_window.select(window)
    runtime.observer.refresh()
    with contextlib.suppress(ActionError):
        runtime.focus.bring_forward(runtime.keyboard_window())
        nodes = runtime.observer.refresh_uncached().nodes
        buttons = [node for node in nodes if node.actions and is_caption("discard", node.text)]
        if buttons and (surface := runtime.scene.surface_of(buttons[0])):
            runtime.desktop.pointer.hover(surface, buttons[0].box.center)
            runtime.desktop.pointer.click(surface, buttons[0].box.center, "left", 1)
            return True
    return False


def _await_exit(pid: int, scope: CancelScope) -> None:
    """Wait until the process has ended. One that stays on as a service is done when it has been idle for a while."""
    idle_polls = 0

    def is_done() -> bool:
        nonlocal idle_polls
        status = psutil.Process(pid).status()
        idle_polls = 0 if status in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP) else idle_polls + 1
        return status == psutil.STATUS_ZOMBIE or idle_polls >= _IDLE_POLLS

    with contextlib.suppress(psutil.Error):
        scope.until(is_done, _EXIT_S, _POLL_S)
