"""Listing, raising and closing windows, by EWMH where a window manager runs."""

import contextlib
from typing import Any, Literal

import Xlib.error
from Xlib import X
from Xlib.protocol import request

from mio_cua.core.cancellation import CancelScope
from mio_cua.desktop.linux.x11.connection import FROM_PAGER, Connection, xid
from mio_cua.desktop.linux.x11.idle import Idle
from mio_cua.desktop.protocols import Monitor
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import Window, fast_replace

_TYPE = "_NET_WM_WINDOW_TYPE_"
_NOT_APPLICATIONS = ("DESKTOP", "DOCK", "SPLASH", "DND", "NOTIFICATION")
_SMALLEST = 4
_SMALLEST_HIDDEN, _EMPTY_GTK = 60, (200, 200)  # toolkits keep such windows for their own use
_ALL_WORKSPACES = 0xFFFFFFFF


class Windows:
    def __init__(self, x: Connection, scope: CancelScope) -> None:
        self._x = x
        self.idle = Idle(x, scope)

    def listing(self) -> list[Window]:
        x = self._x
        for _ in x.events():  # nothing waits for them, and they would pile up
            pass
        tops = x.root.query_tree().children
        asked = [request.GetWindowAttributes(display=x.display.display, defer=True, window=top) for top in tops]
        managed: list[Any] = []
        popups: list[Any] = []
        for top, attributes in zip(tops, asked, strict=True):
            with contextlib.suppress(Xlib.error.XError):
                attributes.reply()
                if attributes.map_state == X.IsViewable and attributes.win_class == X.InputOutput:
                    (popups if attributes.override_redirect else managed).append(top)
        if self._has_manager():
            managed = [x.window(id_) for id_ in x.numbers(x.root, "_NET_CLIENT_LIST_STACKING")]
        focus = x.focus_chain()
        found = []
        for window in (*managed, *popups):
            with contextlib.suppress(Xlib.error.XError):
                found.append(self._describe(window, window in popups, focus))
        return [window for window in found if window]

    def hidden(self) -> list[Window]:
        x, by_process = self._x, {}
        for top in x.root.query_tree().children:
            with contextlib.suppress(Xlib.error.XError):
                if x.numbers(top, "WM_PROTOCOLS") and not top.get_attributes().override_redirect:
                    window = self._describe(top, False, ())
                    put_away = window and window.minimized and window.kind == "window" and window.title
                    if window and put_away and min(size := window.box[2:]) >= _SMALLEST_HIDDEN and size != _EMPTY_GTK:
                        by_process[window.pid] = fast_replace(window, hidden=True)
        return list(by_process.values())

    def _has_manager(self) -> bool:
        """A manager that has ended leaves its mark on the root, but its own window goes."""
        marked = self._x.numbers(self._x.root, "_NET_SUPPORTING_WM_CHECK")
        try:
            return bool(marked) and self._x.numbers(self._x.window(marked[0]), "_NET_SUPPORTING_WM_CHECK") == marked
        except Xlib.error.XError:
            return False

    def _describe(self, window: Any, popup: bool, focus: tuple[int, ...]) -> Window | None:
        x = self._x
        types, states = x.numbers(window, "_NET_WM_WINDOW_TYPE"), x.numbers(window, "_NET_WM_STATE")
        box = self.outer_box(window)
        left, right, top, bottom = [*x.numbers(window, "_GTK_FRAME_EXTENTS"), 0, 0, 0, 0][:4]  # a drawn shadow
        box = Box.from_edges(box.left + left, box.top + top, box.right - right, box.bottom - bottom)
        if any(x.atom(_TYPE + name) in types for name in _NOT_APPLICATIONS) or min(box.width, box.height) < _SMALLEST:
            return None
        owner = next((id_ for id_ in x.numbers(window, "WM_TRANSIENT_FOR") if id_ not in (0, x.root.id)), None)
        kind: Literal["window", "dialog", "popup", "tooltip"] = "window"
        if popup:
            kind = "tooltip" if x.atom(_TYPE + "TOOLTIP") in types else "popup"
        elif owner or x.atom(_TYPE + "DIALOG") in types:
            kind = "dialog"
        return Window(
            id=hex(window.id),
            title="" if popup else x.text(window, "_NET_WM_NAME") or x.text(window, "WM_NAME"),
            box=box,
            app=x.text(window, "WM_CLASS").strip("\0").rpartition("\0")[2],
            pid=x.pid_of(window),
            kind=kind,
            owner=hex(owner) if owner else None,
            modal=x.atom("_NET_WM_STATE_MODAL") in states,
            minimized=window.get_attributes().map_state != X.IsViewable,
            active=window.id in focus,
        )

    def outer_box(self, window: Any) -> Box:
        size, origin = window.get_geometry(), self._x.root.translate_coords(window, 0, 0)
        return Box(origin.x, origin.y, size.width, size.height)

    def reaches(self, point: Point, window: Window) -> bool:
        size = self._x.root.get_geometry()
        if not Box(0, 0, size.width, size.height).contains(point):
            return False
        top = self._x.root.translate_coords(self._x.root, *point).child
        return bool(top) and top.id in self._x.ancestry(self._x.window(xid(window)))

    def monitors(self) -> list[Monitor]:
        x = self._x
        size = x.root.get_geometry()
        found = x.root.xrandr_get_monitors().monitors if hasattr(x.root, "xrandr_get_monitors") else []
        return [
            Monitor(
                x.display.get_atom_name(m.name), Box(m.x, m.y, m.width_in_pixels, m.height_in_pixels), bool(m.primary)
            )
            for m in found
        ] or [Monitor("screen", Box(0, 0, size.width, size.height), True)]

    def activate(self, window: Window) -> None:
        x, handle = self._x, self._x.window(xid(window))
        if self._has_manager():
            with contextlib.suppress(Xlib.error.XError):
                for workspace in set(x.numbers(handle, "_NET_WM_DESKTOP")) - {_ALL_WORKSPACES}:
                    self._x.tell(x.root, x.root, "_NET_CURRENT_DESKTOP", workspace)
            self._x.tell(x.root, handle, "_NET_ACTIVE_WINDOW", FROM_PAGER)
        else:
            handle.configure(stack_mode=X.Above)
            handle.set_input_focus(X.RevertToParent, X.CurrentTime)
        x.display.sync()

    def close(self, window: Window) -> None:
        handle = self._x.window(xid(window))
        # Straight to the application: a window manager would kill one that doesn't take part.
        self._x.tell(handle, handle, "WM_PROTOCOLS", self._x.atom("WM_DELETE_WINDOW"))
        self._x.display.sync()
