"""Finds where a value stood on a screen or in a text, as a step that reads it again."""

import re
from collections.abc import Iterator
from typing import Any

from mio_cua.core.patterns import A_NUMBER, ANY, ELLIPSIS, NUMBER, extract_values
from mio_cua.routines.context import WORDS
from mio_cua.scene.graph import Scene, fast_replace
from mio_cua.scene.text import plain_text

_MAX_PREFIX_CHARS = 60
_HAS_LETTER = re.compile(r"[^\W\d_]")
_AFTER_LABEL = re.compile(r"(?:^|\t)[^\t:：=]*[^\W\d_][^\t:：=]*[:：=](?!//) *([^\t]+)")


def whole(value: str) -> str:
    """Return a pattern for the value where it is no part of a word or a number."""
    return rf"(?<![A-Za-z0-9])(?<!\d[.,]){re.escape(value)}(?![A-Za-z0-9]|[.,]\d)"


def values_in(text: str) -> set[str]:
    """Return what a model could copy from the text: what follows a label, and cells of more than one word."""
    found = set()
    for line in text.splitlines():
        cells = [cell.strip() for cell in line.split("\t")]
        found |= {*cells[1:], *(cell for cell in cells if re.search(r"[\d ]", cell))}
        found |= {value.strip() for value in _AFTER_LABEL.findall(line)}
    return {value for value in found if len(value) > 1}


def content_of(scene: Scene) -> str:
    """Return the screen's text without its controls' captions, which no one copies."""
    return plain_text(fast_replace(scene, nodes=[n for n in scene.nodes if n.value or n.role in WORDS | {"display"}]))


def reads_on_screen(value: str, scene: Scene) -> list[dict[str, Any]]:
    """Return the ways to read the value, as arguments of read_text or read_value."""
    holders = [node for node in scene.nodes if (node.text if node.value is None else node.value).strip() == value]
    patterns = patterns_for(value, plain_text(scene))
    for node in holders:
        alone = sum(other.role == node.role for other in scene.nodes) == 1
        if alone and (node.role == "display" or (node.value and node.ref and not patterns)):
            return [{"target": node.role}]
    return [{"pattern": pattern} for pattern in patterns]


def patterns_for(value: str, text: str) -> list[str]:
    """Return a pattern for each labelled occurrence of the value."""
    text = text.replace("\r\n", "\n")
    if text.strip() == value:
        return [ANY]
    numbers = [found for found in re.finditer(A_NUMBER, text) if found[0].replace(",", "") == value]
    patterns = []
    for found in numbers or re.finditer(whole(value), text):
        tried = _patterns_at(text, found.start(), found.end(), NUMBER if numbers else ANY)
        patterns += [pattern for pattern in tried if extract_values(pattern, text) == [value]][:1]
    return list(dict.fromkeys(patterns))


def _patterns_at(text: str, start: int, end: int, placeholder: str) -> Iterator[str]:
    *earlier, line = text[:start].split("\n")
    own = line.rpartition("\t")[2]
    rest = re.match(r" ?(?:[^\W\d_]+|[^\w\s])?", text[end:])
    tail = rest[0].rstrip() if rest else ""
    last_words = re.search(r"(?:[^\W\d]+\W*){1,3}$", own[-_MAX_PREFIX_CHARS:])
    prefixes = [
        own if not re.search(r"\d", own) else "",
        ELLIPSIS + last_words[0] if last_words else "",
        line.replace("\t", " "),
        f"{earlier[-1]}\n{line}".replace("\t", " ") if earlier and not line.strip() else "",
    ]
    for prefix in prefixes:
        if _HAS_LETTER.search(prefix) and len(prefix) <= _MAX_PREFIX_CHARS:
            yield prefix.lstrip() + placeholder + (tail if placeholder == ANY else "")
    if _HAS_LETTER.search(tail):
        yield own + placeholder + tail
