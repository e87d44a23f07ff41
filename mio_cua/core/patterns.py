"""A pattern is a line with a placeholder for a value: `{}` for any text, or `{#}` for a number."""

import re

ANY, NUMBER, ELLIPSIS = "{}", "{#}", "…"
A_NUMBER = r"(?<![\d.,])(?:(?<!\w)-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?![.,]?\d)"
_PLACEHOLDER = re.compile(r"\{#?\}")
_START, _END = r"(?:^|(?<=\t))[^\S\t\n]*", r"[^\S\t\n]*(?=\t|$)"


def is_pattern(text: str) -> bool:
    return bool(_PLACEHOLDER.search(text))


def extract_values(pattern: str, text: str) -> list[str]:
    """Return the distinct values found. A pattern starts where a line or a cell does, unless it starts with "…"."""
    text = text.replace("\r\n", "\n")
    if pattern == ANY:
        return [text.strip()] if text.strip() else []
    before, after = _PLACEHOLDER.split(pattern, 1)
    number = pattern.startswith(NUMBER, len(before))
    loose = re.sub(r"^(?:…|\.\.\.)", "", before)
    word_start = r"(?<![a-z0-9])" if loose else ""
    start, end = _START if loose == before else word_start, "" if after.strip() else _END
    value = f"({A_NUMBER})" if number else rf"(\S[^\t\n]*?){end}"
    found = re.findall(f"(?im){start}{_spaced(loose)}{value}{_spaced(after.rstrip())}", text)
    return list(dict.fromkeys(value.replace(",", "") if number else value for value in found))


def _spaced(text: str) -> str:
    # Spacing is free, as it is read differently from pixels and from a tree.
    gap = r"[^\S\n]*+"
    return "\n".join(gap + "".join(re.escape(word) + gap for word in line.split()) for line in text.split("\n") if text)
