"""Looks text up in wording.yaml."""

import re
import unicodedata
from functools import cache
from typing import Any

from mio_cua.core.tables import load_table
from mio_cua.core.textmatch import bare, normalize

_ACCENTS = re.compile("[\u0300-\u036f]")


def normalize_wording(text: str) -> str:
    """Return the text as the table's entries expect it: folded, with no accents and no leading symbol."""
    unaccented = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", normalize(text))))
    return re.sub(r"^[^\w*]+", "", unaccented.replace("’", "'"))


@cache
def _table() -> Any:
    return load_table(__package__, "wording.yaml")


@cache
def pattern(kind: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{entry})" for language in _table().values() for entry in language[kind]))


def mentions(kind: str, text: str) -> bool:
    return bool(pattern(kind).search(normalize_wording(text)))


def is_caption(kind: str, text: str) -> bool:
    return bool(pattern(kind).fullmatch(normalize_wording(bare(text))))
