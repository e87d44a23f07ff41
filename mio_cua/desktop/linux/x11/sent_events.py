"""Sends single events straight to a window."""

from typing import Any

from Xlib import X
from Xlib.protocol import event

from mio_cua.desktop.linux.x11.connection import Connection, xid
from mio_cua.scene.geometry import Point
from mio_cua.scene.graph import Window

NO_KEY = 8  # a keycode that no layout gives a symbol


def send_event(x: Connection, kind: Any, receiver: Any, point: Point, local: Point, **fields: int) -> None:
    """Send with no event mask, so the window's client gets it whatever it has selected."""
    position = {"root_x": point[0], "root_y": point[1], "event_x": local[0], "event_y": local[1]}
    receiver.send_event(kind(time=x.time(), root=x.root, window=receiver, child=X.NONE, **position, **fields))


def tell_focus(x: Connection, window: Window, has_it: bool) -> None:
    handle = x.window(xid(window))
    kind = event.FocusIn if has_it else event.FocusOut
    handle.send_event(kind(window=handle, detail=X.NotifyNonlinear, mode=X.NotifyNormal))
    x.display.sync()


def send_key(x: Connection, kind: Any, window: Window, keycode: int, state: int) -> None:
    send_event(x, kind, x.window(xid(window)), window.box.corner, (0, 0), detail=keycode, state=state, same_screen=1)
