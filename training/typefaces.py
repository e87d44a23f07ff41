"""The fonts and the ways of drawing them that screens use."""

from random import choice

SCALES = [1] * 8 + [1.25, 1.25, 1.5, 1.5, 1.5, 2, 2]
_SANS = ["DejaVu Sans"] * 4 + ["Liberation Sans", "Noto Sans", "Roboto", "Open Sans", "Tahoma", "Inter"] * 2
_SANS += ["Cantarell", "Carlito", "Ubuntu", "Source Sans 3", "IBM Plex Sans", "Montserrat", "Poppins", "Nunito", "Hind"]
_SANS += ["Fira Sans", "Oxygen-Sans", "Cabin", "Noto Sans CJK SC", "WenQuanYi Micro Hei", "FreeSans"]
_SANS += ["WenQuanYi Zen Hei", "DejaVu Sans Condensed"]
_SERIF = ["Liberation Serif"] * 3 + [
    "DejaVu Serif",
    "Noto Serif",
    "Caladea",
    "Gelasio",
    "Merriweather",
    "AR PL UMing CN",
]
_FIXED = ["DejaVu Sans Mono"] * 3 + ["Liberation Mono", "Fira Code", "Hack", "JetBrains Mono", "Inconsolata"]
_FIXED += ["Noto Sans Mono", "FreeMono"]


def interface_font(fixed: bool = False) -> str:
    return choice(_FIXED if fixed else choice([_SANS] * 10 + [_SERIF]))


def page_font() -> str:
    return choice(choice([_SANS] * 7 + [_SERIF] * 2 + [_FIXED]))


def random_smoothing() -> tuple[str, str]:
    smoothing = choice(["grey"] * 6 + ["rgb"] * 5 + ["none"])
    return smoothing, "hintfull" if smoothing == "none" else choice(
        ["hintslight", "hintslight", "hintfull", "hintnone"]
    )
