"""Keys as keycodes, for either route. A character that the layout lacks borrows a keycode that has no symbol."""

import contextlib
import functools
import os
import time
from abc import abstractmethod
from collections.abc import Callable, Generator, Iterator, Sequence

from Xlib import XK

from mio_cua.desktop.gestures import CATCH_UP_S, Keyboard
from mio_cua.desktop.warden import Warden
from mio_cua.desktop.x11.connection import Connection
from mio_cua.desktop.x11.windows import Windows
from mio_cua.desktop.x11.xkb import Key, Xkb
from mio_cua.formats.keys import Chord
from mio_cua.scene.graph import Window
from mio_cua.settings.errors import ActionError
from mio_cua.settings.waiting import Waiter

_X_NAMES = {
    "ctrl": "Control_L",
    "cmd": "Control_L",
    "alt": "Alt_L",
    "shift": "Shift_L",
    "win": "Super_L",
    "enter": "Return",
    "\n": "Return",
    "\t": "Tab",
    "esc": "Escape",
    "space": "space",
    "backspace": "BackSpace",
    "pageup": "Prior",
    "pagedown": "Next",
    "printscreen": "Print",
    "capslock": "Caps_Lock",
    "numlock": "Num_Lock",
    "scrolllock": "Scroll_Lock",
}
_LOCK_KEYS = ("capslock", "numlock", "scrolllock")
_UNICODE = 0x1000000
_Stroke = tuple[int, bool]  # a keycode, and whether Shift is held


def keysym_of(key: str) -> int:
    if key in _X_NAMES or len(key) > 1:
        return int(XK.string_to_keysym(_X_NAMES.get(key, key.capitalize())))
    return ord(key) if ord(key) < 0x100 else _UNICODE + ord(key)


class XKeyboard(Keyboard):
    def __init__(self, x: Connection, windows: Windows, waiter: Waiter, warden: Warden) -> None:
        super().__init__(waiter, windows.idle.wait)
        self._x, self._windows, self._warden = x, windows, warden
        self._xkb = Xkb(x)

    @abstractmethod
    def _ready(self, window: Window, plain: bool) -> contextlib.AbstractContextManager[None]:
        """Around a run of keys. With `plain`, locks and a second layout must not alter them."""

    @abstractmethod
    def _tap(self, window: Window, keycodes: Sequence[int]) -> None: ...

    def _keystrokes(self, window: Window, text: str) -> Generator[Callable[[], None], None, None]:
        keysyms = list(map(keysym_of, text))
        with self._ready(window, True), contextlib.closing(self._strokes(window, keysyms)) as strokes:
            for keycodes in strokes:
                yield functools.partial(self._tap, window, keycodes)

    def press(self, window: Window, chord: Chord) -> None:
        plain = self._strokes_in(self._xkb.keymap())
        held = [plain[keysym][0] for name in chord.modifiers if (keysym := keysym_of(name)) in plain]
        if len(held) < len(chord.modifiers):
            raise ActionError("This keyboard layout can't press {keys}.", keys=chord)
        ready = self._ready(window, chord.key not in _LOCK_KEYS)
        with ready, contextlib.closing(self._strokes(window, [keysym_of(chord.key)])) as strokes:
            self._tap(window, list(dict.fromkeys(held + next(strokes))))

    @staticmethod
    def _strokes_in(keymap: dict[int, Key]) -> dict[int, _Stroke]:
        """The lowest keycode for each keysym: the high ones are keypads and media keys."""
        return {
            keysym: (keycode, bool(level))
            for keycode, key in sorted(keymap.items(), reverse=True)
            for level, keysym in reversed(list(enumerate(key.keysyms[: min(key.width, 2)])))
        }

    def _strokes(self, window: Window, keysyms: Sequence[int]) -> Generator[list[int], None, None]:
        """The keycodes to press for each keysym. Borrowed keys stay mapped until the generator moves past them."""
        keymap = self._xkb.keymap()
        native = self._strokes_in(keymap)
        shift = native[keysym_of("shift")][0]
        modifiers = {keycode for keycodes in self._x.display.get_modifier_mapping() for keycode in keycodes}
        spare = [code for code, key in keymap.items() if code > 8 and not any(key.keysyms) and code not in modifiers]
        slots = [(keycode, shifted) for shifted in (False, True) for keycode in spare]
        position = 0
        while position < len(keysyms):
            borrowed: dict[int, _Stroke] = {}
            end = position
            for keysym in keysyms[position:]:
                if keysym not in native and keysym not in borrowed:
                    if len(borrowed) == len(slots):
                        break
                    borrowed[keysym] = slots[len(borrowed)]
                end += 1
            if end == position:
                raise ActionError("The keymap has no free keycode for a character that the layout lacks.")
            with self._lent(window, keymap, borrowed):
                for keysym in keysyms[position:end]:
                    keycode, shifted = native.get(keysym) or borrowed[keysym]
                    yield [shift, keycode] if shifted else [keycode]
            position = end

    @contextlib.contextmanager
    def _lent(self, window: Window, keymap: dict[int, Key], borrowed: dict[int, _Stroke]) -> Iterator[None]:
        if not borrowed:
            yield
            return
        symbols = {stroke: keysym for keysym, stroke in borrowed.items()}
        keycodes = {keycode for keycode, _ in symbols}
        original = {keycode: keymap[keycode] for keycode in range(min(keycodes), max(keycodes) + 1)}
        lent = {
            code: Key.of(symbols[code, False], symbols.get((code, True), symbols[code, False])) for code in keycodes
        }
        with self._warden.if_we_die(give_back, [(code, key.types.hex(), *key[1:]) for code, key in original.items()]):
            self._xkb.set_keys(original | lent)
            try:
                self._windows.idle.wait(window, CATCH_UP_S)
                yield
            finally:
                # An application looks a key up when it handles it, so the map must outlast its queue.
                try:
                    self._windows.idle.wait(window, CATCH_UP_S)
                finally:
                    time.sleep(0.03)
                    self._xkb.set_keys(original)
                    self._x.display.sync()


def give_back(keys: Sequence[tuple[int, str, int, int, Sequence[int]]]) -> None:
    x = Connection(os.environ)
    Xkb(x).set_keys({code: Key(bytes.fromhex(types), n, width, tuple(syms)) for code, types, n, width, syms in keys})
    x.display.sync()
