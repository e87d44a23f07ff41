"""Closes the applications of a private desktop as a person would, so that they remove their lock and recovery files."""

import contextlib
from collections.abc import Container

import psutil

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, Stopped, TimedOut
from mio_cua.engine.runtime import Runtime
from mio_cua.scene.documents import unmarked_title
from mio_cua.scene.graph import Window
from mio_cua.scene.surfaces import surfaces_of
from mio_cua.scene.wording import is_caption

CLOSING_S = 15.0
_STOPPED_S = 1.0
_REPLY_S = 2.0
_EXIT_S = 5.0
_MAX_ROUNDS = 6
_POLL_S = 0.01
_IDLE_POLLS = 15


def close_applications(work: Runtime, worked_in: Container[str]) -> list[str]:
    """Close every window, and return the titles of the documents whose unsaved changes were discarded.

    Only changes in the windows that the run has `worked_in` are discarded, and none after a stop.
    """
    scope = CancelScope()  # the run's own may have been stopped
    scope.limit(_STOPPED_S if work.scope.stopped_by else CLOSING_S)
    windows = [window for window in work.windows() if window.kind == "window" and not window.hidden]
    discarded: list[str] = []
    with contextlib.suppress(Stopped, TimedOut):
        closed = [w for w in reversed(windows) if _close(w, work, scope, w.id in worked_in, discarded)]
        for pid in {window.pid for window in closed if window.pid}:
            _await_exit(pid, scope)
    return discarded


def _close(window: Window, work: Runtime, scope: CancelScope, may_discard: bool, discarded: list[str]) -> bool:
    def surfaces() -> list[Window]:
        listed = [other for other in work.desktop.windows() if other.kind in ("window", "dialog")]
        return list(surfaces_of(window, listed)) if any(other.id == window.id for other in listed) else []

    def await_reply(before: list[Window]) -> bool:
        ids = {surface.id for surface in before}
        return scope.until(lambda: {surface.id for surface in surfaces()} != ids, _REPLY_S, _POLL_S)

    was_asked = False
    for _ in range(_MAX_ROUNDS):
        if not (before := surfaces()):
            return True
        if not was_asked:
            top = next((surface for surface in reversed(before) if surface.modal), window)
            was_asked = top is window
            work.desktop.close_window(top)
        elif may_discard and _discard(window, work):
            discarded.append(unmarked_title(work.scene.window or window))
        else:
            return not surfaces()
        await_reply(before)
    return not surfaces()


def _discard(window: Window, work: Runtime) -> bool:
    """Press the button that closes without saving, if the application offers one."""
    work.retarget(window)
    work.refresh()
    with contextlib.suppress(ActionError):
        work.bring_forward()
        buttons = [node for node in work.refresh_uncached().nodes if node.actions and is_caption("discard", node.text)]
        if buttons and (surface := work.scene.surface_of(buttons[0])):
            work.desktop.pointer.hover(surface, buttons[0].box.center)
            work.desktop.pointer.click(surface, buttons[0].box.center, "left", 1)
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
