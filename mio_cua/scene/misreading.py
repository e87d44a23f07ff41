"""Whether a reading of pixels may stand for a text that it doesn't spell."""

import re
import unicodedata
from difflib import SequenceMatcher

from mio_cua.core.textmatch import contains_text, normalize, pieces_of

# What a sure reading may have in place of a letter. A capital I doesn't follow a small letter.
_LOOK_ALIKE = {
    "l": "[l1|]|(?-i:I)",
    "1": "(?-i:[1lI|])",
    "i": "i|(?-i:(?<![a-z])[l1|])",
    "o": "[o0]",
    "0": "[o0]",
    "m": "m|rn",
    " ": " ?",
    **dict.fromkeys("-–—", "[-–—]"),
    **dict.fromkeys("'‘", "['‘’`]"),
    **dict.fromkeys('"“”', '["“”]'),
}
_LIKENESS = 0.7
_LONGEST = 400  # characters


def unaccented(text: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))


def squeezed(text: str) -> str:
    """Return the letters and digits, without the differences that two good readings may have."""
    return re.sub(r"[\W_]", "", normalize(text)).translate(str.maketrans("l1o", "ii0"))


def looks_like(reading: str, text: str) -> bool:
    """Return whether the reading holds the text, but for accents and the letters that look the same."""
    reading, text = unaccented(reading), "＊".join(map(unaccented, text.split("＊")))  # that is a literal star
    for piece in filter(str.strip, pieces_of(text)):
        pattern = "".join(f"(?:{_LOOK_ALIKE.get(char, re.escape(char))})" for char in normalize(piece))
        reading = re.sub(pattern, normalize(piece).replace("\\", r"\\"), reading, flags=re.IGNORECASE)
    return contains_text(reading, text)


def nearest_part(reading: str, text: str) -> str | None:
    """Return the part of the reading that a few wrong letters could have made of the text, if there is one."""
    wanted = squeezed(unaccented(max(pieces_of(text), key=len)))
    whole = squeezed(unaccented(reading))[:_LONGEST]
    parts = {whole[start : start + len(wanted)] for start in range(max(1, len(whole) - len(wanted) + 2))}
    likeness, part = max((SequenceMatcher(None, wanted, part).ratio(), part) for part in parts)
    return part if wanted and likeness >= (_LIKENESS if wanted.isascii() else 0.5) else None
