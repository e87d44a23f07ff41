"""Sends real key input through XTEST."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence

from Xlib import X

from mio_cua.core.errors import ActionError
from mio_cua.core.keys import MODIFIERS, Chord
from mio_cua.desktop.common.gestures import CATCH_UP_S
from mio_cua.desktop.common.system_chords import LOCK_KEYS, is_system_chord
from mio_cua.desktop.linux.x11.connection import Connection, xid
from mio_cua.desktop.linux.x11.key_grabs import is_grabbed
from mio_cua.desktop.linux.x11.keyboard import KeyState, XKeyboard, is_text
from mio_cua.desktop.linux.x11.keyboard_setup import KeyboardSetup
from mio_cua.desktop.linux.x11.layout import KeyLayout, keysym_of
from mio_cua.desktop.linux.x11.manager_sync import ManagerSync
from mio_cua.desktop.linux.x11.sent_events import NO_KEY
from mio_cua.scene.graph import Window

_NUM_LOCK = X.Mod2Mask
_SWITCHER_TIMEOUT_S = 0.5
_NEED_NO_GRAB = (*LOCK_KEYS, *MODIFIERS)  # the server acts on these itself, or desktops listen for them


class XTestKeyboard(XKeyboard):
    def __init__(self, setup: KeyboardSetup, sending: Callable[[int], None]) -> None:
        """`sending` is told each keycode just before it goes down."""
        super().__init__(setup)
        self._sending = sending
        self._down: list[str] = []
        self._manager = ManagerSync(setup.x, setup.scope)

    def _prepare(self, window: Window) -> None:
        # Another application's open menu gets the keys, whoever has the focus.
        popups = {other.pid for other in self._setup.windows.listing() if other.kind == "popup"}
        if popups and window.pid not in popups and self._x.keyboard_is_grabbed() and not self._down:
            raise ActionError("Another window has the keyboard focus.")
        # Each keyboard may have its own layout, and the server shows that of the one used last.
        _release(self._x, [NO_KEY])

    def is_grabbed(self, chord: Chord) -> bool:
        """Return whether the chord is a global shortcut."""
        if len(chord.key) == 1 and not chord.modifiers:
            return False
        self._manager.wait()  # it drops all its grabs for a moment whenever the keymap changes
        return bool(self._grabbed_keys(self._layout([chord.key]), chord, [self._x.root.id]))

    def _grabbed_keys(self, layout: KeyLayout, chord: Chord, window_ids: Sequence[int]) -> list[int]:
        """Return the chord's keycodes, if they are grabbed on one of the windows."""
        held = [keycode for name in chord.modifiers if (keycode := layout.modifier(name))]
        if (stroke := layout.strokes.get(keysym_of(chord.key))) and len(held) == len(chord.modifiers):
            for keycodes in dict.fromkeys([(*held, *layout.keycodes(stroke)), (*held, stroke.keycode)]):
                if is_grabbed(self._x, window_ids, stroke.keycode, layout.mask(keycodes[:-1])):
                    return list(dict.fromkeys(keycodes))
        return []

    def _system_keys(self, window: Window, chord: Chord) -> list[int]:
        """Return the keycodes of a system chord, or none for an application's."""
        is_shortcut = self.is_grabbed(chord)
        if not (is_shortcut or chord.key in LOCK_KEYS or is_system_chord(chord)):
            return []
        self._prepare(window)  # the change of keyboard counts as a change of keymap
        self._manager.wait()
        if chord.key in _NEED_NO_GRAB:
            layout = self._layout([chord.key])
            return [*layout.modifier_keys(chord), *self._keys_of(layout, chord.key)]
        with self._while_taken(chord, CATCH_UP_S if is_shortcut else 0) as keycodes:
            return keycodes

    @contextlib.contextmanager
    def _while_taken(self, chord: Chord, timeout_s: float = CATCH_UP_S) -> Iterator[list[int]]:
        """Wait for a moment at which the chord is grabbed, block other clients from then on, and yield its keycodes.

        A shortcut's owner grabs it anew after each change of keymap. Pressed meanwhile, it would go to the window.
        """
        if chord.key in _NEED_NO_GRAB:
            yield []
            return
        layout = self._layout([chord.key])
        with contextlib.ExitStack() as blocking:

            def taken_keys() -> list[int]:
                blocking.enter_context(self._x.exclusive())
                if not (found := self._grabbed_keys(layout, chord, [self._x.root.id, *self._x.focus_chain()])):
                    blocking.close()
                return found

            if not (keycodes := self._scope.until(taken_keys, timeout_s)):
                raise ActionError(
                    "Nothing on this desktop takes {keys}, so it would be typed into the window.",
                    "Use open, focus or close_window instead.",
                    keys=chord,
                )
            yield keycodes

    def _keys_of(self, layout: KeyLayout, key: str) -> list[int]:
        if key in MODIFIERS:
            return layout.modifier_keys(Chord((key,), key))
        if not (stroke := layout.strokes.get(keysym_of(key))):
            raise ActionError("This keyboard layout can't press {keys}.", keys=key)
        return layout.keycodes(stroke)

    def press(self, window: Window, chord: Chord) -> None:
        if not (keycodes := self._system_keys(window, chord)):
            super().press(window, chord)
            return
        self._scope.check()
        *modifiers, key = keycodes
        with self._setup.watchdog.if_we_die(release, modifiers):
            with self._while_taken(chord), self._with_locks(window, None):
                self._press(keycodes)
                _release(self._x, [key])
            try:
                if modifiers:  # a window switcher must have the keyboard before it can hear them go up
                    self._manager.wait()
                    self._scope.until(self._x.keyboard_is_grabbed, _SWITCHER_TIMEOUT_S)
            finally:
                _release(self._x, modifiers)
                self._x.display.sync()

    def _tap(self, window: Window, keycodes: Sequence[int], state: KeyState) -> None:
        """Send presses and releases in one write, so that a kill can't leave a key down."""
        self._scope.check()
        # Pressed together, such modifiers would change the layout and not count. Locked, they only count.
        toggles = [code for code in keycodes[:-1] if len(keycodes) > 2 and state.layout.switches_group(code)]
        with self._with_locks(window, state, toggles):
            self._press(pressed := [keycode for keycode in keycodes if keycode not in toggles])
            _release(self._x, pressed)

    @contextlib.contextmanager
    def _with_locks(self, window: Window, state: KeyState | None, locked_keys: Sequence[int] = ()) -> Iterator[None]:
        """Set the locks and the layout for one key, and back, before any other client is served.

        So the person never has them changed, and a desktop that enforces its own layout can't interfere.
        """
        with self._x.exclusive():
            if xid(window) not in self._x.focus_chain():
                raise ActionError("Another window has the keyboard focus.")
            wanted = before = self._xkb.locks()
            if state:
                wanted = before[0] & _NUM_LOCK | state.modifiers | state.layout.mask(locked_keys), state.layout.group
            if wanted != before:
                self._xkb.set_locks(*wanted)
            try:
                yield
            finally:
                if wanted != before:
                    self._xkb.set_locks(*before)

    @contextlib.contextmanager
    def held(self, window: Window, key: str) -> Iterator[None]:
        chord = Chord(tuple(name for name in MODIFIERS if name in self._down), key)
        with contextlib.ExitStack() as releases:
            with contextlib.ExitStack() as pressing:
                keycodes, state = self._keys_to_hold(window, chord, pressing)
                if state and key not in MODIFIERS and not state.layout.has_permanently(key):
                    releases.push(pressing.pop_all())  # a borrowed keycode must outlast the press
                releases.enter_context(self._setup.watchdog.if_we_die(release, keycodes))
                with contextlib.nullcontext() if state else self._while_taken(chord), self._with_locks(window, state):
                    self._press(keycodes)
                    self._down.append(key)
                    releases.callback(self._release_held, key, keycodes)
            yield

    def _keys_to_hold(
        self, window: Window, chord: Chord, exits: contextlib.ExitStack
    ) -> tuple[list[int], KeyState | None]:
        """Return the keycodes of the chord's last key, and their state, which a system chord lacks."""
        key = chord.key
        if key not in MODIFIERS and (keycodes := self._system_keys(window, chord)):
            return keycodes[-1:], None
        state = exits.enter_context(self._key_state(window, [key], is_text(chord)))
        state.before_key()
        if key in MODIFIERS:
            return self._keys_of(state.layout, key), state
        return exits.enter_context(self._stroke(window, state, key)), state

    def _release_held(self, key: str, keycodes: Sequence[int]) -> None:
        self._down.remove(key)
        _release(self._x, keycodes)
        self._x.display.sync()

    def _press(self, keycodes: Sequence[int]) -> None:
        for keycode in keycodes:
            self._sending(keycode)
            self._x.display.xtest_fake_input(X.KeyPress, keycode)


def _release(x: Connection, keycodes: Sequence[int]) -> None:
    for keycode in reversed(keycodes):
        x.display.xtest_fake_input(X.KeyRelease, keycode)


def release(keycodes: Sequence[int]) -> None:
    _release(x := Connection(os.environ), keycodes)
    x.display.sync()
