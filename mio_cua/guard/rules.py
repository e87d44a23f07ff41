"""Reads rules.yaml, and compiles each of its patterns when it is first needed."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from mio_cua.core.tables import load_table
from mio_cua.core.textmatch import normalize

_LETTER = "[0-9_a-zа-я]"
# A last é stays: it tells the French "supprimé" from the command "supprime".
_ACCENT = re.compile("(?<=[a-z])(?!(?<=e)\u0301(?![a-z]))[\u0300-\u036f]+|(?<=е)\u0308")


@cache
def _rules() -> dict[str, Any]:
    rules: dict[str, Any] = load_table(__package__, "rules.yaml")
    return rules


def _without_accents(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))


@lru_cache(maxsize=4096)
def normalized(text: str) -> str:
    """Return the text as the patterns expect it. Accents are dropped, because OCR often loses them."""
    return _without_accents(normalize(text))


def _either(entry: str | list[str]) -> str:
    return f"(?:{_without_accents(entry if isinstance(entry, str) else '|'.join(entry))})"


def _in_language(language: dict[str, Any], key: str) -> str:
    pattern = _either(language[key])
    if key in ("destroys", "sends"):
        pattern += language.get("after_verb", "")
    if language.get("spaced", True):
        pattern = f"(?<!{_LETTER}){pattern}(?!{_LETTER})"
    return _either(language["as_object"]).replace("%", pattern) if key == "formatting" else pattern


@cache
def words(*keys: str, verb_last: bool = False) -> re.Pattern[str]:
    """Return one pattern for these entries of all languages, or of those that may put the verb last."""
    languages = [each for each in _rules()["languages"].values() if each.get("verb_last") or not verb_last]
    return re.compile("|".join(_in_language(language, key) for language in languages for key in keys))


@cache
def _application_pattern(key: str) -> re.Pattern[str]:
    return re.compile(_either(_rules()["applications"][key]))


def is_among(key: str, *names: str) -> bool:
    """Return whether one of the names, as a whole, fits this entry under `applications`."""
    return any(_application_pattern(key).fullmatch(normalized(name)) for name in names)


def page_title(title: str) -> str:
    """Return a browser window's title without the browser's name, normalized."""
    return _application_pattern("browser_suffix").sub("", normalized(title))
