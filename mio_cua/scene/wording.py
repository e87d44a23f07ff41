"""Looks text up in wording.yaml."""

import re
import unicodedata
from functools import cache
from importlib.resources import files

import yaml

from mio_cua.core.textmatch import bare, normalize

_ACCENTS = re.compile("[\u0300-\u036f]")


def normalize_wording(text: str) -> str:
    """Return the text as the table's entries expect it: folded, with no accents and no leading symbol."""
    unaccented = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", normalize(text))))
    return re.sub(r"^[^\w*]+", "", unaccented.replace("’", "'"))


@cache
def _table() -> dict[str, dict[str, list[str]]]:
    table: dict[str, dict[str, list[str]]] = yaml.safe_load(
        files("mio_cua.scene").joinpath("wording.yaml").read_bytes()
    )
    return table


@cache
def pattern(kind: str) -> re.Pattern[str]:
    """Return one expression for all the entries of a kind, in all languages."""
    return re.compile("|".join(f"(?:{entry})" for language in _table().values() for entry in language[kind]))


def mentions(kind: str, text: str) -> bool:
    """Return whether wording of this kind is anywhere in the text."""
    return bool(pattern(kind).search(normalize_wording(text)))


def is_caption(kind: str, text: str) -> bool:
    """Return whether the whole text is a caption of this kind."""
    return bool(pattern(kind).fullmatch(normalize_wording(bare(text))))
