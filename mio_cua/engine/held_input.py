"""The keys and the button that stay down between actions, and their automatic release."""

import contextlib
import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from mio_cua.config.timeouts import TIMEOUTS
from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, MioError
from mio_cua.core.keys import MODIFIERS, Chord
from mio_cua.core.messages import tr
from mio_cua.desktop.common.gestures import Button, Keyboard, Pointer
from mio_cua.desktop.protocols import Desktop
from mio_cua.guard.input_lease import InputLease
from mio_cua.scene.geometry import Point
from mio_cua.scene.graph import Window

_CHECK_INTERVAL_S = 0.03


class Press(NamedTuple):
    button: Button
    point: Point
    node_id: int


@dataclass
class HeldInput:
    _desktop: Desktop
    _lease: InputLease
    _scope: CancelScope
    _keys: dict[str, contextlib.ExitStack] = field(default_factory=dict)
    _button: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)
    _watch: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)
    _keys_window: str = ""
    _release_reason: str = ""
    _deadline: float = math.inf
    _checked_at: float = 0
    _is_real: bool = True
    press: Press | None = None

    @property
    def names(self) -> list[str]:
        return [*self._keys, *([f"{self.press.button} button"] if self.press else [])]

    @property
    def keys(self) -> list[str]:
        return list(self._keys)

    def with_keys(self, chord: Chord) -> list[Chord]:
        """Return the chords that the application gets if this one is pressed now; a key that is down repeats."""
        down = [*self._keys, *chord.modifiers, chord.key]
        modifiers = tuple(name for name in MODIFIERS if name in down)
        return [Chord(modifiers, key) for key in down if key not in MODIFIERS] or [chord]

    def _devices_for(self, surface: Window) -> tuple[Pointer, Keyboard]:
        desktop, own = self._desktop, self._desktop.background_of(surface)
        if self.names and self._is_real != surface.capabilities.real_input:
            raise ActionError("Let go of {names} first.", names=", ".join(self.names))
        self._is_real = surface.capabilities.real_input
        if not self._is_real and own.pointer and own.keyboard:
            return own.pointer, own.keyboard
        return desktop.pointer, desktop.keyboard

    def key_down(self, surface: Window, keys: Iterable[str]) -> None:
        for key in keys:
            if key not in self._keys:
                exits = contextlib.ExitStack()
                exits.enter_context(self._devices_for(surface)[1].held(surface, key))
                self._keys[key] = exits
                self._keys_window = surface.id
                self._changed()

    def key_up(self, keys: Iterable[str]) -> None:
        for key in reversed(list(keys)):
            self._keys.pop(key, contextlib.ExitStack()).close()
            self._changed()

    @contextlib.contextmanager
    def plus(self, surface: Window, keys: Iterable[str]) -> Iterator[None]:
        """Hold these keys down too, for the length of the block."""
        more = [key for key in keys if key not in self._keys]
        try:
            self.key_down(surface, more)
            yield
        finally:
            self.key_up(more)

    def button_down(self, surface: Window, press: Press) -> None:
        self._pointer = self._devices_for(surface)[0]
        self._button.enter_context(self._pointer.held(surface, press.point, press.button))
        self.press = press
        self._changed()

    def button_up(self) -> None:
        self.press = None
        self._button.close()
        self._changed()

    def _changed(self) -> None:
        self._watch.close()
        self._lease.holding = self._is_real and bool(self.names)
        if self._is_real:
            self._lease.note_own_input()
        if self.names:
            self._watch.enter_context(self._scope.while_idle(self._check))

    def release_all(self, why: str = "") -> None:
        """Release everything. The button goes up where it went down, so that nothing is dropped elsewhere."""
        if not self.names:
            return
        self._release_reason = why
        with contextlib.suppress(MioError), contextlib.ExitStack() as releases:
            for key in self.keys:
                releases.callback(self.key_up, [key])
            if self.press:
                releases.callback(self.button_up)
                self._pointer.move(self.press.point)

    def check_not_released(self) -> None:
        """Raise ActionError once after an automatic release, since the next input may rely on what was held."""
        if why := self._release_reason:
            self._release_reason = ""
            raise ActionError("What was held down has been let go: {why}", why=why)

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        self._deadline = math.inf
        try:
            yield
        finally:
            self._deadline = time.monotonic() + TIMEOUTS.held_input
            self._check_running()

    def _check_running(self) -> None:
        if self._scope.ended:
            self.release_all(tr("The action was broken off."))

    def _check(self) -> None:
        self._check_running()
        if self._lease.is_acting or (now := time.monotonic()) < self._checked_at + _CHECK_INTERVAL_S:
            return
        self._checked_at = now
        try:
            if self._is_real:
                self._desktop.pointer.check_left_alone()
                if self._keys and not any(w.active and w.id == self._keys_window for w in self._desktop.windows()):
                    raise ActionError("Another window has the keyboard focus.")
            if now > self._deadline:
                raise ActionError("No action came for {seconds:g} s.", seconds=TIMEOUTS.held_input)
        except MioError as error:
            self.release_all(str(error))
