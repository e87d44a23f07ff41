"""JSON with comments and trailing commas, edited in place."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

LINE_BREAK = re.compile(r"\r\n|\n|\r")
_STRING = r'"(?:[^"\\\r\n]++|\\.)*+"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*[\s\S]*?\*/)")
_TRAILING_COMMA = re.compile(rf"{_STRING}|[\[{{]\s*,|(,)(?=\s*[\]}}])")
_PYTHON_ONLY = re.compile(rf"{_STRING}|(NaN|Infinity)")
_NEXT_TOKEN = re.compile(r"[^\s,:]")
_DECODER = json.JSONDecoder()


class _Span(NamedTuple):
    key: int
    start: int
    end: int


def loads(text: str) -> Any:
    plain = _plain(text)
    return json.loads(_blanked(_PYTHON_ONLY, plain, "?")) if plain.strip() else {}


def offset_of(text: str, keys: Sequence[str]) -> int:
    return _find(_plain(text), keys).key


def _blanked(pattern: re.Pattern[str], text: str, filler: str = " ") -> str:
    return pattern.sub(lambda found: filler * len(found[0]) if found[1] else found[0], text)


def _plain(text: str) -> str:
    """Return strict JSON in which everything is at the same offset."""
    return _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))


def _next_token(plain: str, offset: int) -> int:
    return found.start() if (found := _NEXT_TOKEN.search(plain, offset)) else len(plain)


def _members(plain: str, holder: _Span) -> dict[str, _Span]:
    """Return an object's members. Of a duplicate key the last one counts, as it does for the clients."""
    members, end = {}, holder.start + 1
    while plain[key := _next_token(plain, end)] != "}":
        name, after = _DECODER.raw_decode(plain, key)
        _, end = _DECODER.raw_decode(plain, start := _next_token(plain, after))
        members[name] = _Span(key, start, end)
    return members


def _find(plain: str, keys: Sequence[str]) -> _Span:
    start = _next_token(plain, 0)
    span = _Span(start, start, len(plain.rstrip()))
    for key in keys:
        span = _members(plain, span)[key]
    return span


def _indent_at(text: str, offset: int) -> str:
    line = text[max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1 : offset]
    return line[: len(line) - len(line.lstrip(" \t"))]


def with_value(text: str, keys: Sequence[str], value: Any, newline: str) -> str:
    """Return the text with one member set or added, in the style of its neighbours. All comments stay."""
    if not _plain(text).strip():
        text += ("" if text[-1:] in "\r\n" else newline) + "{}" + newline
    plain = _plain(text)
    holder = _find(plain, keys[:-1])
    members = _members(plain, holder)
    if old := members.get(keys[-1]):
        comments = "".join(found + newline for found in _COMMENT.findall(text, old.start, old.end) if found)
        return text[: old.start] + comments + json.dumps(value, ensure_ascii=False) + text[old.end :]

    last = max(members.values(), default=None)
    step = _indent_at(text, _next_token(plain, _find(plain, ()).start + 1)) or "  "
    outer = _indent_at(text, holder.key)
    margin = newline + (_indent_at(text, last.key) if last else outer + step)
    spread = f"\n{json.dumps(keys[-1])}: {json.dumps(value, indent=step, ensure_ascii=False)}".replace("\n", margin)
    # After any comments, so that they stay beside what they describe.
    brace = holder.end - 1
    at = len(text[:brace].rstrip(" \t\r\n"))
    if line_end := LINE_BREAK.search(text, at, brace):
        at, member = line_end.start(), spread
    elif last:
        member = f" {json.dumps(keys[-1])}: {json.dumps(value, ensure_ascii=False)}"
    else:
        at, member = brace, spread + newline + outer
    if not last:
        return text[:at] + member + text[at:]
    if "," in _blanked(_COMMENT, text[last.end : brace]):
        return text[:at] + member + "," + text[at:]
    return text[: last.end] + "," + text[last.end : at] + member + text[at:]
