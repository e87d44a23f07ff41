"""The chords that belong to the system or its window manager. Sent to a window as events, they would be typed."""

import re
import sys

from mio_cua.core.keys import Chord, parse_chord

LOCK_KEYS = ("capslock", "numlock", "scrolllock")
# Patterns for whole chords, with the modifiers in their usual order. On macOS `win` is Command.
_PC = (
    r".*\bwin\b.*|.*printscreen|(ctrl\+)?alt\+(shift\+)?tab|alt\+(f4|space)"
    r"|(ctrl|alt|ctrl\+alt)\+(shift\+)?esc|ctrl\+alt\+delete"
)
_MAC = (
    r"(shift\+)?win\+(tab|`)|(ctrl\+|alt\+)?win\+space|ctrl\+(space|up|down|left|right)"
    r"|(ctrl\+)?shift\+win\+[345]|alt\+win\+(esc|d)|ctrl\+win\+q"
)
_PATTERNS = {"linux": _PC + r"|alt\+(shift\+)?`", "darwin": _MAC}


def is_system_chord(chord: Chord, platform: str = sys.platform) -> bool:
    name = str(parse_chord(str(chord).replace("cmd", "win" if platform == "darwin" else "ctrl")))
    return bool(re.fullmatch(_PATTERNS.get(platform, _PC), name))
