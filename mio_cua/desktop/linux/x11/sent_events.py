"""Single events sent straight to a window."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from Xlib import X
from Xlib.protocol import event

from mio_cua.desktop.linux.x11.connection import Connection, xid
from mio_cua.scene.geometry import Point
from mio_cua.scene.graph import Window

NO_KEY = 8  # a keycode that no layout gives a symbol


def send_event(x: Connection, kind: Any, receiver: Any, point: Point, local: Point, **fields: int) -> None:
    """With no event mask, an event goes to the client that made the window, whatever it has selected."""
    place = {"root_x": point[0], "root_y": point[1], "event_x": local[0], "event_y": local[1]}
    receiver.send_event(kind(time=x.time(), root=x.root, window=receiver, child=X.NONE, **place, **fields))


def tell_focus(x: Connection, window: Window, has_it: bool) -> None:
    handle = x.window(xid(window))
    kind = event.FocusIn if has_it else event.FocusOut
    handle.send_event(kind(window=handle, detail=X.NotifyNonlinear, mode=X.NotifyNormal))
    x.display.sync()


@contextlib.contextmanager
def input_method_on(x: Connection, window: Window, drain: Callable[[], None], has_lent_focus: bool) -> Iterator[None]:
    """Meanwhile the input method serves this window: it turns to the field that it last got a key from."""
    lends = not has_lent_focus and xid(window) not in x.focus_chain()
    if lends:
        tell_focus(x, window, True)
    handle = x.window(xid(window))
    send_event(x, event.KeyRelease, handle, window.box.corner, (0, 0), detail=NO_KEY, state=0, same_screen=1)
    x.display.sync()
    drain()
    try:
        yield
    finally:
        if lends:
            tell_focus(x, window, False)
