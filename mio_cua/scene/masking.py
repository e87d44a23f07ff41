"""Keeps secret values out of whatever is shown, sent or stored."""

import re
from collections.abc import Mapping
from typing import Any

_LOOK_ALIKES = {char: f"[{group}]" for group in ("0o", "1il|!", "5s", "8b") for char in group}
_DISTINCT = 8  # a shorter value would turn up in ordinary words


def _as_read(value: str) -> str:
    """A pattern for the value as OCR may give it: in another case and spacing, and with look-alike characters."""
    alike = _LOOK_ALIKES if len(value) >= _DISTINCT else {}
    return r"\s*".join(alike.get(char.lower()) or re.escape(char) for char in value.replace(" ", "")) or re.escape(
        value
    )


class Mask:
    """Writes `${NAME}` in place of each secret value."""

    def __init__(self, secrets: Mapping[str, str] | None = None) -> None:
        known = sorted(((value, name) for name, value in (secrets or {}).items() if value), key=lambda s: -len(s[0]))
        self._names = [name for _, name in known]
        forms = [_as_read(value) for value, _ in known]
        # A name stands for itself, so that masking twice changes nothing.
        either = [rf"(\$\{{{re.escape(name)}\}}|{form})" for name, form in zip(self._names, forms, strict=True)]
        self._pattern = re.compile("|".join(either), re.IGNORECASE) if known else None

    def __call__(self, text: str) -> str:
        if not self._pattern:
            return text
        return self._pattern.sub(lambda found: "${" + self._names[(found.lastindex or 1) - 1] + "}", text)

    def within(self, data: Any) -> Any:
        """JSON-like data with every string in it masked."""
        if isinstance(data, str):
            return self(data)
        if isinstance(data, dict):
            return {key: self.within(value) for key, value in data.items()}
        return [self.within(value) for value in data] if isinstance(data, list) else data
