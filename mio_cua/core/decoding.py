"""Turns a text file's bytes into text, or refuses. A wrong guess would be typed into an application as garbage."""

import contextlib
import re
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from mio_cua.core.errors import UsageError
from mio_cua.core.messages import tr

_GBK = "gb18030"
_EVERYDAY_SHARE = 0.7


class UnknownEncoding(UsageError):
    """The file may be text, in a code page that was not named."""


class Decoded(NamedTuple):
    text: str
    encoding: str  # the codec for text that is added to it


def _is_text_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError(tr("not the name of an encoding, such as cp1252, shift_jis or big5")) from None
    return name


Encoding = Annotated[str, AfterValidator(_is_text_encoding)]


def decode(data: bytes, path: Path, encoding: str | None = None) -> Decoded:
    """Decode Unicode, which identifies itself. Any other file is in `encoding`, or without that is Chinese in GBK."""
    from charset_normalizer import from_bytes

    # All of the file must decode. How plausible the text is doesn't count, so hardly any of it is sampled for that.
    forms = ["utf_8", "utf_16", "utf_32"]
    match = from_bytes(data, steps=1, chunk_size=8, threshold=1, cp_isolation=forms, preemptive_behaviour=False).best()
    if match is not None and "\0" not in str(match):
        if match.encoding != "utf_8":
            return Decoded(str(match), match.encoding + ("_le" if data.startswith(b"\xff") else "_be"))
        fits_both = encoding and data.isascii() and "a".encode(encoding) == b"a"
        return Decoded(str(match), encoding if encoding and fits_both else "utf_8")
    with contextlib.suppress(UnicodeError):
        text = data.decode(encoding or _GBK)
        if "\0" not in text and (encoding or _is_everyday_chinese(data)):
            return Decoded(text, encoding or _GBK)
    if b"\0" in data:
        raise UsageError(
            "{path} holds NUL bytes, so it is not text.",
            "If it is UTF-16 with no byte order mark, give utf-16-le with --encoding NAME, or a tool's `encoding`.",
            path=path,
        )
    raise UnknownEncoding(
        "{path} is not text in {tried}.",
        "Save it as UTF-8, or name its encoding, such as cp1252, cp1251, shift_jis, big5 or gbk: "
        "use --encoding NAME, or a file tool's `encoding`.",
        path=path,
        tried=encoding or tr("UTF-8 or UTF-16, nor clearly in GBK"),
    )


def _is_everyday_chinese(data: bytes) -> bool:
    # Text in most other code pages is valid GBK too, but comes out as rare or lone characters.
    pairs = re.findall(rb"[\x81-\xfe].", data)
    # The punctuation and the first level of GB 2312. Korean uses the same rows, but none after C8.
    rows = [row for row, cell in pairs if cell > 0xA0 and (row in (0xA1, 0xA3) or 0xB0 <= row <= 0xD7)]
    has_word = re.search(rb"[\xa1-\xfe]{4}", data)
    return bool(has_word) and len(rows) >= _EVERYDAY_SHARE * len(pairs) and max(rows, default=0) > 0xC8
