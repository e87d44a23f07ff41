"""The chords that belong to the system or its window manager. Sent to a window as events, they would be typed."""

import re
import sys

from mio_cua.core.keys import Chord, parse_chord

LOCK_KEYS = ("capslock", "numlock", "scrolllock")
_PC = (
    *(r".*\bwin\b.*", ".*printscreen", r"(ctrl\+)?alt\+(shift\+)?tab", r"alt\+(f4|space)"),
    *(r"(ctrl|alt|ctrl\+alt)\+(shift\+)?esc", r"ctrl\+alt\+delete"),
)
# Patterns for whole chords, with the modifiers in their usual order. On macOS `win` is Command.
_PATTERNS = {
    "linux": (*_PC, r"alt\+(shift\+)?`"),
    "win32": _PC,
    "darwin": (
        *(r"(shift\+)?win\+(tab|`)", r"(ctrl\+|alt\+)?win\+space", r"ctrl\+(space|up|down|left|right)"),
        *(r"(ctrl\+)?shift\+win\+[345]", r"alt\+win\+(esc|d)", r"ctrl\+win\+q"),
    ),
}


def is_system_chord(chord: Chord, platform: str = sys.platform) -> bool:
    name = str(parse_chord(str(chord).replace("cmd", "win" if platform == "darwin" else "ctrl")))
    return any(re.fullmatch(pattern, name) for pattern in _PATTERNS.get(platform, _PC))
