"""Uses passive key grabs to find global shortcuts, and to delay the person's keys."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence

import Xlib.error
from Xlib import X
from Xlib.ext import xinput

from mio_cua.desktop.linux.x11.connection import Connection


def is_grabbed(x: Connection, window_ids: Sequence[int], keycode: int, modifiers: int) -> bool:
    """Try to grab the key, which fails if it is taken. Core and XInput grabs don't conflict, so try both."""
    with x.exclusive():  # no key must fall into our grabs
        probes = _refuses_core, _refuses_xinput
        return any(refuses(x, id_, keycode, modifiers) for refuses in probes for id_ in window_ids)


def _refuses_core(x: Connection, window_id: int, keycode: int, modifiers: int) -> bool:
    window, refusal = x.window(window_id), Xlib.error.CatchError(Xlib.error.BadAccess)
    window.grab_key(keycode, modifiers, False, X.GrabModeAsync, X.GrabModeAsync, onerror=refusal)
    window.ungrab_key(keycode, modifiers)
    x.display.sync()
    return bool(refusal.get_error())


def _refuses_xinput(x: Connection, window_id: int, keycode: int, modifiers: int) -> bool:
    window, devices, mode = x.window(window_id), xinput.AllMasterDevices, xinput.GrabModeAsync
    mask = xinput.KeyPressMask
    try:
        reply = window.xinput_grab_keycode(devices, X.CurrentTime, keycode, mode, mode, False, mask, [modifiers])
    except Xlib.error.XError:  # the window has closed
        return False
    window.xinput_ungrab_keycode(devices, keycode, [modifiers])
    return bool(reply.modifiers)  # those that failed


@contextlib.contextmanager
def delaying_keys(env: Mapping[str, str]) -> Iterator[Callable[[], bool]]:
    """Hold the focused window's keys in the server. Yield a function that tells whether one has come."""
    with contextlib.closing(Connection(env)) as x:  # of its own, so that nothing else takes the events
        focused = [x.window(id_) for id_ in x.focus_chain()[:1]]
        for window in focused:
            window.grab_key(X.AnyKey, X.AnyModifier, False, X.GrabModeAsync, X.GrabModeSync)
        x.display.sync()
        try:
            yield lambda: any(event.type == X.KeyPress for event in x.events())
        finally:
            for window in focused:
                window.ungrab_key(X.AnyKey, X.AnyModifier)
            x.display.allow_events(X.ReplayKeyboard, X.CurrentTime)
            x.display.sync()
