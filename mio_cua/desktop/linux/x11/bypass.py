"""Gets one run of keys past the person's input method, and then restores it."""

import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from Xlib.protocol import event

from mio_cua.core.errors import ActionError
from mio_cua.desktop.linux.input_methods import InputMethod, switch_back
from mio_cua.desktop.linux.x11.connection import xid
from mio_cua.desktop.linux.x11.key_grabs import delaying_keys
from mio_cua.desktop.linux.x11.keyboard_setup import KeyboardSetup
from mio_cua.desktop.linux.x11.sent_events import NO_KEY, send_key, tell_focus
from mio_cua.scene.graph import Window

_PAUSE_S, _TIMEOUT_S = 1.0, 30.0  # the pause that we await in the person's typing, and for how long
_BETWEEN_KEYS_S = 0.005


@dataclass
class Bypass:
    setup: KeyboardSetup
    window: Window
    method: InputMethod
    drain: Callable[..., None]  # waits until the keys so far are handled
    switches: bool  # the engine may have to be switched off
    with_mod3: bool
    has_lent_focus: bool

    def __post_init__(self) -> None:
        x, method = self.setup.x, self.method
        self._restore = contextlib.ExitStack()
        self._has_begun = False
        self._one_by_one = method.may_reorder_keys(self.window.pid)
        self._key_is_waiting: Callable[[], bool] = lambda: False
        may_disturb = self.has_lent_focus and (method.composes or self.switches)
        self._is_beside_person = may_disturb and xid(self.window) not in x.focus_chain()
        self._typed_at: float = time.monotonic() - x.root.screensaver_query_info().idle / 1000

    def before_key(self) -> None:
        """Wait for the person: an input method serves one window, so our key would end their composition."""
        if self._is_beside_person and not self._person_has_paused():
            if self._has_begun:
                self.close()
                self._typed_at = time.monotonic()  # their delayed keys arrive only now
            if not self.setup.scope.until(self._person_has_paused, _TIMEOUT_S):
                raise ActionError(
                    "The person has used the mouse or keyboard for {seconds:g} s on end.", seconds=_TIMEOUT_S
                )
        if not self._has_begun:
            self._begin()
        if self._one_by_one:
            self.drain(_BETWEEN_KEYS_S)

    def _person_has_paused(self) -> bool:
        if self._key_is_waiting() or any(self.setup.x.display.query_keymap()):
            self._typed_at = time.monotonic()
        return time.monotonic() - self._typed_at >= _PAUSE_S

    def _begin(self) -> None:
        endpoint = self.method.endpoint
        if self._is_beside_person:  # their keys must come after ours, and reach their own engine
            self._key_is_waiting = self._restore.enter_context(delaying_keys(self.setup.env))
            self._restore.callback(self.drain)
        if self.switches:
            with self._addressing():
                if switch := self.method.switch(self.with_mod3):
                    self._restore.enter_context(self.setup.watchdog.if_we_die(switch_back, endpoint, switch.on))
                    self._restore.callback(self._switch_on, switch.on)
                    endpoint.require(*switch.off)
        self._has_begun = True

    def _switch_on(self, call: tuple[str, ...]) -> None:
        with contextlib.ExitStack() as exits:
            try:
                if self.method.is_per_field:
                    exits.enter_context(self._addressing())
                else:
                    self.drain()
            finally:
                self.method.endpoint.ask(*call)

    @contextlib.contextmanager
    def _addressing(self) -> Iterator[None]:
        """Direct calls to the input method at our window's field: it serves the field that it last got a key from."""
        x, window = self.setup.x, self.window
        lends = self.method.is_per_field and not self.has_lent_focus and xid(window) not in x.focus_chain()
        if lends:
            tell_focus(x, window, True)
        if self.method.is_per_field:
            send_key(x, event.KeyRelease, window, NO_KEY, 0)
            x.display.sync()
            self.drain()
        try:
            yield
        finally:
            if lends:
                tell_focus(x, window, False)

    def close(self) -> None:
        self._has_begun = False
        self._key_is_waiting = lambda: False
        self._restore.close()
