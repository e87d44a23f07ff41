"""Gets one run of keys past the person's input method, and leaves that as it was."""

import contextlib
import time
from collections.abc import Callable

from mio_cua.core.errors import ActionError
from mio_cua.desktop.linux.input_methods import InputMethod, switch_back
from mio_cua.desktop.linux.x11.connection import xid
from mio_cua.desktop.linux.x11.key_grabs import delaying_keys
from mio_cua.desktop.linux.x11.keyboard_setup import KeyboardSetup
from mio_cua.desktop.linux.x11.sent_events import input_method_on
from mio_cua.scene.graph import Window

PAUSE_S, LONGEST_WAIT_S = 1.0, 30.0
_BETWEEN_KEYS_S = 0.005


class Bypass:
    def __init__(
        self,
        setup: KeyboardSetup,
        window: Window,
        method: InputMethod,
        drain: Callable[..., None],
        switches: bool,
        with_mod3: bool,
        has_lent_focus: bool,
    ) -> None:
        """`drain` waits until the keys so far are handled. With `switches`, the engine may have to be switched off."""
        self._setup, self._window, self._method, self._drain = setup, window, method, drain
        self._switches, self._with_mod3, self._has_lent_focus = switches, with_mod3, has_lent_focus
        self._restore = contextlib.ExitStack()
        self._has_begun = False
        self._one_by_one = method.may_reorder_keys(window.pid)
        self._key_is_waiting: Callable[[], bool] = lambda: False
        self._is_beside_person = (
            has_lent_focus and (method.composes or switches) and xid(window) not in setup.x.focus_chain()
        )
        self._typed_at: float = time.monotonic() - setup.x.root.screensaver_query_info().idle / 1000

    def before_key(self) -> None:
        """An input method serves one window at a time, so a key of ours would cut short what the person composes."""
        if self._is_beside_person and not self._person_has_paused():
            if self._has_begun:
                self.close()
                self._typed_at = time.monotonic()  # their delayed keys arrive only now
            if not self._setup.scope.until(self._person_has_paused, LONGEST_WAIT_S):
                raise ActionError(
                    "The person has used the mouse or keyboard for {seconds:g} s on end.", seconds=LONGEST_WAIT_S
                )
        if not self._has_begun:
            self._begin()
        if self._one_by_one:
            self._drain(_BETWEEN_KEYS_S)

    def _person_has_paused(self) -> bool:
        if self._key_is_waiting() or any(self._setup.x.display.query_keymap()):
            self._typed_at = time.monotonic()
        return time.monotonic() - self._typed_at >= PAUSE_S

    def _begin(self) -> None:
        if self._is_beside_person:  # their keys must come after ours, and meet their own engine
            self._key_is_waiting = self._restore.enter_context(delaying_keys(self._setup.env))
            self._restore.callback(self._drain)
        if self._switches:
            self._switch_off()
        self._has_begun = True

    def _switch_off(self) -> None:
        endpoint, restore = self._method.endpoint, self._restore
        with self._addressing():
            if switch := self._method.switch(self._with_mod3):
                restore.enter_context(self._setup.watchdog.if_we_die(switch_back, endpoint, switch.on))
                restore.callback(self._switch_on, switch.on)
                endpoint.require(*switch.off)

    def _switch_on(self, call: tuple[str, ...]) -> None:
        with contextlib.ExitStack() as exits:
            try:
                if self._method.is_per_field:
                    exits.enter_context(self._addressing())
                else:
                    self._drain()
            finally:
                self._method.endpoint.ask(*call)

    def _addressing(self) -> contextlib.AbstractContextManager[None]:
        """Meanwhile calls to the input method concern our window's field."""
        if not self._method.is_per_field:
            return contextlib.nullcontext()
        return input_method_on(self._setup.x, self._window, self._drain, self._has_lent_focus)

    def close(self) -> None:
        self._has_begun, self._key_is_waiting = False, lambda: False
        self._restore.close()
