"""Finds the whole text of which a stored file gives only a part. Files of version 1 could name things so."""

import re
from collections.abc import Iterable, Sequence

from mio_cua.core.textmatch import bare, contains_text, literal, normalize

_WORD = r"[^\W\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"  # a character of a script with spaces
_NEGATING_PREFIX = re.compile(r"(?:un|dis|de|dé|des|i[nmlr]|non|mis|anti|не)-?")


def rest_of(name: str, part: str) -> tuple[str, str] | None:
    """Return what stands before and after the part. It must start a word, and may not end inside a number."""
    name, part = bare(name), normalize(part)
    for found in re.finditer(rf"(?<!{_WORD}){re.escape(part)}" if re.match(_WORD, part) else re.escape(part), name):
        before, after = name[: found.start()], name[found.end() :]
        word = part + "".join(re.findall(rf"^{_WORD}*", after)) * part[-1:].isalpha()
        if part and contains_text(name, literal(word)):
            return before, after
    return None


def whole_name(part: str, names: Iterable[str]) -> str | None:
    """Return the only name that has this part."""
    found = {bare(name): name for name in names if rest_of(name, part)}
    return next(iter(found.values())) if len(found) == 1 else None


def whole_words(part: str, texts: Sequence[str]) -> str | None:
    """Return the words of which `part` is a piece, as "autosaved" for "saved", but never its opposite."""
    if not part.strip() or any(contains_text(text, part) for text in texts):
        return None
    for text in texts:
        for found in re.finditer(rf"((?:{_WORD}+-?)?){re.escape(normalize(part))}({_WORD}*)", normalize(text)):
            cuts_number = re.search(r"\d", found[1] + found[2])
            if not (cuts_number or _NEGATING_PREFIX.fullmatch(found[1])) and contains_text(text, literal(found[0])):
                return found[0]
    return None
