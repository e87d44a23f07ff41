"""A connection to an X server."""

import contextlib
import copy
import io
import os
import threading
import time
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import Xlib.display
import Xlib.error
import Xlib.protocol.display
from Xlib import X, Xatom
from Xlib.ext import res, xinput
from Xlib.protocol import event

from mio_cua.core.errors import DesktopError
from mio_cua.scene.graph import Window

FROM_PAGER = 2  # window managers don't hold back a pager's requests
_ASYNC = X.GrabModeAsync, X.GrabModeAsync
_connecting = threading.Lock()
# python-xlib keeps these on the class, though each server numbers its extensions differently.
_PER_SERVER = {
    name: copy.copy(getattr(Xlib.protocol.display.Display, name))
    for name in ("extension_major_opcodes", "error_classes", "event_classes")
}


def xid(window: Window) -> int:
    return int(window.id, 16)


class Connection:
    """Serves one thread at a time."""

    def __init__(self, env: Mapping[str, str]) -> None:
        if not env.get("DISPLAY"):
            raise DesktopError("There is no X11 display.", "Set DISPLAY, or use --desktop virtual.")
        try:
            self.display = _connect(env)
        except (Xlib.error.DisplayError, Xlib.error.ConnectionClosedError, OSError, OverflowError):
            raise DesktopError(
                "Can't connect to the display {name}.",
                "Check DISPLAY and XAUTHORITY, or use --desktop virtual.",
                name=env["DISPLAY"],
            ) from None
        # Windows vanish at any moment, so errors from requests that have no reply are expected.
        self.display.set_error_handler(lambda *_: None)
        self.root = self.display.screen().root
        self._is_exclusive = False
        protocol = self.display.display
        closed = protocol.close_internal

        def close_internal(whom: str) -> None:
            closed(whom)  # from now on, python-xlib raises `socket_error` from every call
            protocol.socket_error = DesktopError("The connection to the display was lost.")

        protocol.close_internal = close_internal

    def atom(self, name: str) -> int:
        return int(self.display.get_atom(name))

    def window(self, xid: int) -> Any:
        return self.display.create_resource_object("window", xid)

    def numbers(self, window: Any, name: str) -> list[int]:
        found = window.get_full_property(self.atom(name), X.AnyPropertyType, 256)
        return list(found.value) if found and found.format == 32 else []

    def text(self, window: Any, name: str) -> str:
        found = window.get_full_property(self.atom(name), X.AnyPropertyType, 256)
        if not found or found.format != 8:
            return ""
        encoding = "latin-1" if found.property_type == self.atom("STRING") else "utf-8"
        return bytes(found.value).decode(encoding, "replace")

    def tell(self, receiver: Any, about: Any, kind: str, *data: int) -> None:
        message = event.ClientMessage(window=about, client_type=self.atom(kind), data=(32, [*data, 0, 0, 0, 0][:5]))
        to_manager = X.SubstructureRedirectMask | X.SubstructureNotifyMask
        receiver.send_event(message, event_mask=to_manager if receiver == self.root else 0)

    def pid_of(self, window: Any) -> int:
        if self.display.has_extension("X-Resource"):
            asked = self.display.res_query_client_ids([{"client": window.id, "mask": res.LocalClientPIDMask}])
            if asked.ids and asked.ids[0].value:
                return int(asked.ids[0].value[0])
        return next(iter(self.numbers(window, "_NET_WM_PID")), 0)

    def focus_chain(self) -> tuple[int, ...]:
        """Return the focused window and its ancestors."""
        focus = self.display.get_input_focus().focus
        if focus == X.PointerRoot:
            focus = self.root.query_pointer().child
        return () if isinstance(focus, int) else self.ancestry(focus)

    def ancestry(self, window: Any) -> tuple[int, ...]:
        chain = []
        with contextlib.suppress(Xlib.error.XError):
            while window and window.id != self.root.id:
                chain.append(window.id)
                window = window.query_tree().parent
        return tuple(chain)

    @cached_property
    def unmapped(self) -> Any:
        """Create a window of our own that never shows."""
        mask = X.PropertyChangeMask
        return self.root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly, override_redirect=True, event_mask=mask)

    # The server says that another client has the grab before it says that our window can't have one.
    def keyboard_is_grabbed(self) -> bool:
        return bool(self.unmapped.grab_keyboard(False, *_ASYNC, X.CurrentTime) == X.AlreadyGrabbed)

    def pointer_is_grabbed(self) -> bool:
        return bool(self.unmapped.grab_pointer(False, 0, *_ASYNC, X.NONE, X.NONE, X.CurrentTime) == X.AlreadyGrabbed)

    def time(self) -> int:
        """Return the server's time, by which applications detect a double click."""
        return int(time.monotonic() * 1000 + self._clock_offset) & 0xFFFFFFFF

    @cached_property
    def _clock_offset(self) -> float:
        self.unmapped.change_property(Xatom.WM_NAME, Xatom.STRING, 8, b"")
        while (notice := self.display.next_event()).type != X.PropertyNotify:
            pass
        return float(notice.time - time.monotonic() * 1000)  # a little behind: the server refuses a future time

    def hear_raw(self, mask: int) -> None:
        """Select raw events, which arrive whoever has the focus, and from XInput 2.2 during a grab too."""
        opcode = self.display.display.get_extension_major(xinput.extname)
        xinput.XIQueryVersion(display=self.display.display, opcode=opcode, major_version=2, minor_version=2)
        self.root.xinput_select_events([(xinput.AllMasterDevices, mask)])
        self.display.sync()

    def events(self) -> Iterator[Any]:
        while self.display.pending_events():
            yield self.display.next_event()

    @contextlib.contextmanager
    def exclusive(self) -> Iterator[None]:
        """Block other clients, so that nothing changes between a check and the input."""
        if self._is_exclusive:  # the server doesn't count grabs, so the outermost block ends it
            yield
            return
        self.display.grab_server()
        self._is_exclusive = True
        try:
            yield
        finally:
            self._is_exclusive = False
            self.display.ungrab_server()
            self.display.sync()

    def close(self) -> None:
        with contextlib.suppress(DesktopError, OSError):
            self.display.close()


def _connect(env: Mapping[str, str]) -> Any:
    # python-xlib takes the cookie's path from the environment only, and prints its warnings.
    with _connecting, contextlib.redirect_stdout(io.StringIO()):
        before = os.environ.get("XAUTHORITY")
        if "XAUTHORITY" in env:
            os.environ["XAUTHORITY"] = env["XAUTHORITY"]
        for name, table in _PER_SERVER.items():
            setattr(Xlib.protocol.display.Display, name, copy.copy(table))
        try:
            display = Xlib.display.Display(env["DISPLAY"])
            vars(display.display).update({name: getattr(display.display, name) for name in _PER_SERVER})
            return display
        finally:
            for name, table in _PER_SERVER.items():
                setattr(Xlib.protocol.display.Display, name, copy.copy(table))
            os.environ.pop("XAUTHORITY", None)
            if before is not None:
                os.environ["XAUTHORITY"] = before
