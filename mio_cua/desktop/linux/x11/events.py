"""Sends pointer and key events straight to a window, without the real pointer or focus."""

from collections.abc import Sequence
from typing import Any

import Xlib.error
from Xlib import X
from Xlib.protocol import event

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, PartialInputError
from mio_cua.desktop.common.gestures import CATCH_UP_S, Button, Direction, Pointer
from mio_cua.desktop.linux.x11.connection import Connection, xid
from mio_cua.desktop.linux.x11.keyboard import KeyState, XKeyboard
from mio_cua.desktop.linux.x11.pointer import BUTTONS, WHEEL
from mio_cua.desktop.linux.x11.sent_events import send_event, send_key
from mio_cua.desktop.linux.x11.windows import Windows
from mio_cua.scene.geometry import Point
from mio_cua.scene.graph import Window

_BUTTON_MASKS = X.Button1Mask | X.Button2Mask | X.Button3Mask
_GROUP_SHIFT = 13  # where an event's state holds the layout group
_OFF_SCREEN = -8000, -8000


class EventPointer(Pointer):
    def __init__(self, x: Connection, windows: Windows, scope: CancelScope) -> None:
        super().__init__(scope, windows.idle.wait)
        self._x, self._windows = x, windows
        self._under: Any = None
        self._corner = self._point = 0, 0
        self._state = 0

    def hover(self, window: Window, point: Point) -> None:
        under = self._x.window(xid(window))
        try:
            while (inside := under.translate_coords(self._x.root, *point)).child:
                under = inside.child
        except Xlib.error.XError:
            raise ActionError("The window has closed.") from None
        if self._under != under:
            self.leave()
        self._under = under
        self._corner, self._point = (point[0] - inside.x, point[1] - inside.y), point
        self._cross(event.EnterNotify)
        self.move((point[0] - 1, point[1]))
        self.move(point)

    def drag(self, window: Window, path: Sequence[Point]) -> None:
        """Cancel on drag-and-drop: it takes the real pointer, and may drop on the person's window."""

        def check() -> None:
            # A button that the person holds is a grab too.
            if self._state and self._x.pointer_is_grabbed() and not self._x.root.query_pointer().mask & _BUTTON_MASKS:
                raise PartialInputError("It became drag-and-drop, which needs the real pointer, so it was cancelled.")

        with self._scope.watching(check):
            super().drag(window, path)

    def _harmless(self, start: Point) -> Point:
        return _OFF_SCREEN if self._x.pointer_is_grabbed() else start

    def _await_move(self, window: Window) -> None:
        self._windows.idle.wait_for_frame(window, CATCH_UP_S)

    def leave(self) -> None:
        if self._under:
            self._cross(event.LeaveNotify)
            self._under = None

    def _cross(self, kind: Any) -> None:
        self._event(kind, detail=X.NotifyNonlinear, mode=X.NotifyNormal, flags=2)  # on the same screen

    def move(self, point: Point) -> None:
        self._point = point
        self._event(event.MotionNotify, detail=0, same_screen=1)
        self._x.display.sync()

    def send_button(self, button: Button, *downs: bool) -> None:
        self._press(BUTTONS[button], downs)

    def send_wheel(self, direction: Direction) -> None:
        self._press(WHEEL[direction], (True, False))

    def _press(self, number: int, downs: Sequence[bool]) -> None:
        for down in downs:
            self._event(event.ButtonPress if down else event.ButtonRelease, detail=number, same_screen=1)
            self._state = X.Button1Mask << number - 1 if down and number <= 5 else 0
        self._x.display.sync()

    def _event(self, kind: Any, **fields: int) -> None:
        local = self._point[0] - self._corner[0], self._point[1] - self._corner[1]
        send_event(self._x, kind, self._under, self._point, local, state=self._state, **fields)


class EventKeyboard(XKeyboard):
    """Each event carries its own modifiers, so those that the person holds or has locked don't count."""

    _keeps_lent_focus = True

    def _tap(self, window: Window, keycodes: Sequence[int], state: KeyState) -> None:
        self._scope.check()
        handle, mask = self._x.window(xid(window)), state.modifiers | state.layout.group << _GROUP_SHIFT
        try:
            shown = handle.get_attributes().map_state == X.IsViewable
        except Xlib.error.XError:
            shown = False
        if not shown:
            raise ActionError("The window has closed.")
        for kind, codes in ((event.KeyPress, keycodes), (event.KeyRelease, keycodes[::-1])):
            for code in codes:
                send_key(self._x, kind, window, code, mask)
                mask ^= state.layout.mask([code])
        self._x.display.sync()
