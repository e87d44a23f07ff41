"""Parses key chords as people write them."""

import re
from dataclasses import dataclass

from mio_cua.core.errors import nearest
from mio_cua.core.messages import tr

# `cmd` is the platform's shortcut key: Command on macOS, Ctrl elsewhere.
MODIFIERS = ("ctrl", "alt", "shift", "win", "cmd")
NAMED_KEYS = frozenset(
    {"enter", "tab", "esc", "space", "backspace", "delete", "insert", "home", "end", "pageup", "pagedown"}
    | {"up", "down", "left", "right", "menu", "printscreen", "capslock", "numlock", "scrolllock", "pause"}
    | {f"f{number}" for number in range(1, 25)}
)
_SPELLINGS = {
    "ctrl": "control ctl",
    "alt": "option opt",
    "win": "windows super meta",
    "cmd": "command",
    "enter": "return 回车",
    "tab": "制表",
    "esc": "escape",
    "space": "spacebar 空格",
    "backspace": "退格",
    "delete": "del 删除",
    "insert": "ins",
    "pageup": "pgup prior",
    "pagedown": "pgdn next",
    "up": "arrowup uparrow 上",
    "down": "arrowdown downarrow 下",
    "left": "arrowleft leftarrow 左",
    "right": "arrowright rightarrow 右",
    "menu": "apps contextmenu",
    "printscreen": "print prtsc",
    "+": "plus",
    "-": "minus",
    "=": "equal equals",
    ",": "comma",
    ".": "period dot",
    "/": "slash",
}
_ALIASES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_X11_SIGNS = """add subtract multiply divide decimal asterisk backslash semicolon colon apostrophe quotedbl grave
bracketleft bracketright braceleft braceright parenleft parenright less greater question exclam at numbersign dollar
percent asciicircum ampersand underscore bar asciitilde"""
_ALIASES |= zip(_X11_SIGNS.split(), "+-*/.*\\;:'\"`[]{}()<>?!@#$%^&_|~", strict=True)


@dataclass(frozen=True)
class Chord:
    modifiers: tuple[str, ...]
    key: str  # a named key, a modifier, or one character

    @property
    def keys(self) -> tuple[str, ...]:
        return *self.modifiers, self.key

    def __str__(self) -> str:
        return "+".join(self.keys)


def parse_chord(text: str) -> Chord:
    """Parse `ctrl+s`, `Ctrl + S`, `ctrl++` or `Page Down`, or raise a ValueError that names the nearest key."""
    *held, key = (_key_name(part) for part in re.split(r"[+＋](?=\s*\S)", text.strip()))
    for name in held:
        if name not in MODIFIERS:
            raise ValueError(tr('"{key}" is not a modifier; use {known}', key=name, known=", ".join(MODIFIERS)))
    if key not in NAMED_KEYS and key not in MODIFIERS and not (len(key) == 1 and key.isprintable()):
        raise ValueError(tr('"{key}" is not a key; the nearest is "{near}"', key=key, near=nearest(key, NAMED_KEYS)))
    return Chord(tuple(name for name in MODIFIERS if name in held), key)


def _key_name(part: str) -> str:
    name = part.strip().lower()
    name = re.sub(r"^kp_|_[lr]$|[\s_]|键$", "", name) if len(name) > 1 else name
    return _ALIASES.get(name, name)
