"""Where the keymap has each symbol."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from Xlib import XK, X

from mio_cua.desktop.common.us_keys import SHIFTED, SIGN_CODES
from mio_cua.desktop.linux.x11.xkb import XkbKey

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
_UNSHIFTED = frozenset(map(ord, (*"0123456789", *SIGN_CODES)))
_US_ROWS = {10: "1234567890-=", 24: "qwertyuiop[]", 38: "asdfghjkl;'`", 51: "\\zxcvbnm,./"}  # by their first keycode
_US_KEYCODES = {char: first + place for first, row in _US_ROWS.items() for place, char in enumerate(row)}
_FIRST_SPARE = 93  # all keycodes below it have symbols
_UNICODE = 0x1000000
_GROUP_SWITCHES = range(0xFE08, 0xFE10)  # ISO_Next_Group and its kind
_LEVEL5_SHIFT = 0xFE11
_WRITING_KEYS = range(10, 62)  # from the digit 1 to the slash


def keysym_of(key: str) -> int:
    if key in _X_NAMES or len(key) > 1:
        return int(XK.string_to_keysym(_X_NAMES.get(key, key.capitalize())))
    return ord(key) if ord(key) < 0x100 else _UNICODE + ord(key)


class Stroke(NamedTuple):
    keycode: int
    shifted: bool


def us_key(char: str) -> tuple[Stroke, XkbKey] | None:
    """Returns where the US layout has the character, and that whole key."""
    plain = SHIFTED.get(char, char)
    if plain not in _US_KEYCODES:
        return None
    shifted = next((sign for sign, base in SHIFTED.items() if base == plain), plain.upper())
    return Stroke(_US_KEYCODES[plain], char != plain), XkbKey.of(ord(plain), ord(shifted))


class Layout:
    """The group of the keymap that has the most of some keys; among equals, the one that the person is in."""

    def __init__(
        self,
        keymap: dict[int, XkbKey],
        modifier_map: Sequence[Sequence[int]],
        current: int,
        keys: Iterable[str],
        is_text: bool,
    ) -> None:
        """Unless `is_text`, Shift is not used for a digit or sign: on a French layout ctrl+1 would be ctrl+shift+1."""
        self.keymap, self._is_text = keymap, is_text
        # A key may be listed twice: Neo's Shift is a Lock key too. The first is what it does alone.
        self.masks = {
            code: 1 << bit for bit, codes in reversed(list(enumerate(modifier_map))) for code in codes if code
        }
        groups = [self._strokes_in(group) for group in range(max(key.group_count for key in keymap.values()))]
        wanted = set(map(keysym_of, keys))
        self.group = max(range(len(groups)), key=lambda group: (len(wanted & groups[group].keys()), group == current))
        self.strokes = groups[self.group]

    def _strokes_in(self, group: int) -> dict[int, Stroke]:
        """Returns the lowest keycode for each keysym: the high ones are keypads and media keys."""
        return {
            keysym: Stroke(keycode, bool(level))
            for keycode, key in sorted(self.keymap.items(), reverse=True)
            for level, keysym in reversed(list(enumerate(key.levels(group)[:2])))
            if self._is_text or not (level and keysym in _UNSHIFTED)
        }

    def has_for_good(self, key: str) -> bool:
        """Whether the layout has the key, on a keycode that no other run can have borrowed."""
        stroke = self.strokes.get(keysym_of(key))
        return stroke is not None and (len(key) > 1 or stroke.keycode < _FIRST_SPARE)

    @property
    def may_lend_writing_keys(self) -> bool:
        """Whether it lacks a key of the US layout, whose place a run would borrow for a shortcut."""
        return any(not (stroke := self.strokes.get(ord(char))) or stroke.shifted for char in _US_KEYCODES)

    @cached_property
    def spare(self) -> list[int]:
        return [code for code, key in self.keymap.items() if code > 8 and not (any(key.keysyms) or code in self.masks)]

    def modifier(self, name: str) -> int | None:
        """Returns the left key; or the right one, where an option has given the left one another job."""
        left = keysym_of(name)
        strokes = [self.strokes.get(keysym) for keysym in (left, left + 1)]
        return next((stroke.keycode for stroke in strokes if stroke and not stroke.shifted), None)

    def mask(self, keycodes: Iterable[int]) -> int:
        return sum({self.masks.get(keycode, 0) for keycode in keycodes})

    def switches_group(self, keycode: int) -> bool:
        """Whether the key changes the layout when another is down, as with Alt+Shift."""
        return any(keysym in _GROUP_SWITCHES for keysym in self.keymap[keycode].keysyms)

    @cached_property
    def mod3_is_free(self) -> bool:
        """Whether applications ignore Mod3: it is no modifier that they know, and selects no symbols."""
        on_mod3 = {sym for code, mask in self.masks.items() if mask == X.Mod3Mask for sym in self.keymap[code].keysyms}
        has_level5 = any(self.keymap[code].width > 4 for code in _WRITING_KEYS)
        return on_mod3 <= {X.NoSymbol, _LEVEL5_SHIFT} and not (any(on_mod3) and has_level5)
