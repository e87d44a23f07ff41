"""The pointer that is shared with the person."""

import math
import time
from abc import abstractmethod
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, NoReturn

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, Interrupted
from mio_cua.desktop.common.gestures import STEP_S, Button, Keyboard, Pointer, WaitIdle
from mio_cua.scene.geometry import Point
from mio_cua.scene.graph import Window

_MAX_DRIFT = 35  # pixels that the person may move the mouse without cancelling an action
_ECHO_S = 0.25  # some systems report a position that we set a moment ago


class RealPointer(Pointer):
    glide_s = 0.0  # how long an eased move to a target takes; 0 jumps

    def __init__(self, scope: CancelScope, wait_idle: WaitIdle) -> None:
        super().__init__(scope, wait_idle)
        self.left_at: Point | None = None
        self._recent_positions: deque[tuple[float, Point | None]] = deque(maxlen=32)
        self._drift = 0, 0

    @abstractmethod
    def position(self) -> Point: ...

    @abstractmethod
    def warp(self, point: Point) -> None: ...

    @abstractmethod
    def reaches(self, point: Point, window: Window) -> bool:
        """Return whether the pointer at this point is over this window."""

    @abstractmethod
    def released_if_we_die(self, button: Button, at: Point) -> AbstractContextManager[None]: ...

    def _atomically(self) -> AbstractContextManager[None]:
        """Keep windows from changing between a check and the input after it, where the system can."""
        return nullcontext()

    def move(self, point: Point) -> None:
        self._measure_drift()
        self._recent_positions.append((time.monotonic(), self.left_at))
        self.left_at = point
        self.warp(point)

    def hover(self, window: Window, point: Point) -> None:
        (x, y), steps = self.position(), round(self.glide_s / STEP_S)
        for step in range(1, steps):
            share = (1 - math.cos(math.pi * step / steps)) / 2
            self.move((round(x + (point[0] - x) * share), round(y + (point[1] - y) * share)))
            self._scope.sleep(STEP_S)
        self.move((point[0] - 1, point[1]))  # some toolkits want motion inside a control, not only an entry
        self.move(point)

    @contextmanager
    def _on(self, window: Window, point: Point) -> Iterator[None]:
        with self._atomically():
            if not self.reaches(point, window):
                raise ActionError("Another window covers the target.")
            if self.position() != point:
                self.move(point)
            yield

    @contextmanager
    def held(self, window: Window, point: Point, button: Button) -> Iterator[None]:
        with self.released_if_we_die(button, point), super().held(window, point, button):
            yield

    def yielding(self) -> AbstractContextManager[None]:
        """Make any wait in the block raise Interrupted if the person moves the mouse."""
        self.left_at, self._drift = self.position(), (0, 0)
        return self._scope.watching(self.check_left_alone)

    def check_left_alone(self) -> None:
        """Raise Interrupted if the person has moved the mouse since our last action began."""
        self._measure_drift()
        if math.hypot(*self._drift) > _MAX_DRIFT:
            raise Interrupted("The person moved the mouse.")

    def _measure_drift(self) -> None:
        """Add up the person's moves, since each of ours undoes them."""
        at, now = self.position(), time.monotonic()
        if self.left_at and all(at != earlier or now - until > _ECHO_S for until, earlier in self._recent_positions):
            self._drift = self._drift[0] + at[0] - self.left_at[0], self._drift[1] + at[1] - self.left_at[1]
            self.left_at = at


def refuse_input(*args: Any, **kwargs: Any) -> NoReturn:
    raise ActionError("This desktop takes no input.")


class NoPointer(RealPointer):
    warp = send_button = send_wheel = released_if_we_die = refuse_input

    def position(self) -> Point:
        return 0, 0

    def reaches(self, point: Point, window: Window) -> bool:
        return True


class NoKeyboard(Keyboard):
    press = refuse_input
