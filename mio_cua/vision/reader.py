"""Reads lines and names icons, and keeps the results by the exact pixels, wherever those stand."""

import re
import unicodedata
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from mio_cua.scene.geometry import Box
from mio_cua.vision import ocr
from mio_cua.vision.detection import Detection, glyphs_of
from mio_cua.vision.icons import name_icon
from mio_cua.vision.images import Image
from mio_cua.vision.quick_reader import ALPHABET, FOREIGN, read_quickly

_KEPT = 12_000
_SURE = 0.5
_LIKELY = 0.8
_PLAINLY = 0.9
_LIKE_SIGNS = frozenset(
    [
        "add",
        "minus",
        "close",
        "back",
        "forward",
        "up",
        "down",
        "more",
        "menu",
        "bold",
        "italic",
        "underline",
        "help",
        "info",
        "warning",
    ]
)
_SHORT = 3
_MOST_ICONS = 4
_NO_ICON = re.compile(rf"#|\d+[.%]?|[A-Za-z{FOREIGN}]{{2,}}")
_ACCESS_KEY = re.compile(r"(?<=[(（])[^(（]?(?=[)）][.…:：]*$)")


class Reading(NamedTuple):
    text: str
    confidence: float


class Reader:
    """`model` is a recogniser for another script. `check` is called between model runs, and may raise to stop."""

    def __init__(self, model: Path | None, check: Callable[[], None]) -> None:
        self._model, self._check = model, check
        self._kept: OrderedDict[tuple[str, bytes], Reading] = OrderedDict()

    def skim(self, line: Detection) -> Reading:
        """By the quick reader alone, with FOREIGN for each character that it doesn't know."""
        return self._once("quick", line, read_quickly)

    def recognise(self, line: Detection) -> Reading:
        """By the recogniser alone."""
        return self._once("slow", line, lambda crop: ocr.recognise(crop, self._model or ocr.default_model()))

    def knows(self, text: str) -> bool:
        """Return whether each character of the text can be read, in one case or the other."""
        known = {*ALPHABET, *ocr.alphabet_of(self._model or ocr.default_model())}
        return all(char in known or char.upper() in known for char in text)

    def read(self, line: Detection) -> Reading:
        quick = self.skim(line)
        # Other scripts have letters that look like Latin ones.
        foreign = FOREIGN in quick.text or (self._model and any(char.isalpha() for char in quick.text))
        # The recogniser is the worse of the two at a lone sign.
        if not foreign and (quick.confidence >= _SURE or 0 < len(quick.text) < _SHORT):
            return quick
        slow = self.recognise(line)
        if FOREIGN in quick.text and not self._model:
            return Reading(_merged(quick, slow.text), slow.confidence)
        return slow if foreign or slow.confidence > 0.9 else quick

    def as_text(self, icon: Detection) -> str:
        """The detector takes some short texts for icons: a row's number, or two bold Chinese characters."""
        quick = self.skim(icon)
        if quick.confidence < _PLAINLY or not _NO_ICON.fullmatch(quick.text):
            return ""
        reading = self.read(icon)
        return reading.text if reading.confidence >= _PLAINLY else ""

    def as_icon(self, line: Detection) -> str:
        """And it takes some icons for a sign, such as a magnifier for a Q."""
        quick = self.skim(line)
        doubted = len(quick.text) == 1 and not quick.text.isdigit() and min(quick.confidence, line.confidence) < _LIKELY
        name = self.name(line) if doubted and quick.text != FOREIGN and line.box.height >= 10 else ""
        return "" if name in _LIKE_SIGNS else name

    def as_icons(self, line: Detection) -> list[tuple[Box, str]]:
        """And a few icons side by side for Chinese, in which the recogniser then finds a picture's character."""
        if FOREIGN not in self.skim(line).text or line.box.width > _MOST_ICONS * line.box.height:
            return []
        reading = self.read(line)
        if reading.confidence >= _PLAINLY or not any(unicodedata.category(char) == "So" for char in reading.text):
            return []
        parts = glyphs_of(line)
        are_square = all(0.6 < part.box.width / part.box.height < 1.6 for part in parts)
        return [(part.box, self.name(part)) for part in parts] if are_square else []

    def name(self, icon: Detection) -> str:
        return self._once("icon", icon, lambda crop: (name_icon(crop), 1.0)).text

    def _once(self, way: str, spot: Detection, read: Callable[[Image], tuple[str, float]]) -> Reading:
        key = way, spot.digest
        if key not in self._kept:
            self._check()
            self._kept[key] = Reading(*read(spot.crop))
            if len(self._kept) > _KEPT:
                self._kept.popitem(last=False)
        self._kept.move_to_end(key)
        return self._kept[key]


def _merged(quick: Reading, slow: str) -> str:
    """Among Chinese, the recogniser loses spaces and underlined letters, which the quick reader has."""
    others = [char for char in slow if char not in ALPHABET]
    if quick.confidence >= _SURE and len(others) == quick.text.count(FOREIGN):
        return "".join(others.pop(0) if char == FOREIGN else char for char in quick.text)
    key = _ACCESS_KEY.search(quick.text)
    return _ACCESS_KEY.sub(key[0], slow) if key and key[0].isupper() else slow
