"""Reads lines and names icons, and caches the results by their exact pixels."""

import re
import unicodedata
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from mio_cua.scene.geometry import Box
from mio_cua.vision import ocr
from mio_cua.vision.detection import glyphs_of
from mio_cua.vision.detector import Detection
from mio_cua.vision.icons import name_icon
from mio_cua.vision.images import Image
from mio_cua.vision.quick_reader import ALPHABET, FOREIGN, read_quickly

_CACHE_SIZE = 12_000
_SURE = 0.5
_LIKELY = 0.8
_CERTAIN = 0.9
_LIKE_SIGNS = "add minus close back forward up down more menu bold italic underline help info warning".split()
_SHORT = 3
_MAX_ICONS = 4
_NO_ICON = re.compile(rf"#|\d+[.%]?|[A-Za-z{FOREIGN}]{{2,}}")
_ACCESS_KEY = re.compile(r"(?<=[(（])[^(（]?(?=[)）][.…:：]*$)")


class Reading(NamedTuple):
    text: str
    confidence: float


class Reader:
    """Uses `model` for another script. `check` is called between model runs, and may raise to stop."""

    def __init__(self, model: Path | None, check: Callable[[], None]) -> None:
        self._model = model
        self._check = check
        self._cache: OrderedDict[tuple[str, bytes], Reading] = OrderedDict()

    def skim(self, line: Detection) -> Reading:
        """Read with the quick reader alone, which gives FOREIGN for an unknown character."""
        return self._cached("quick", line, read_quickly)

    def recognise(self, line: Detection) -> Reading:
        return self._cached("slow", line, lambda crop: ocr.recognise(crop, self._model or ocr.default_model()))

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
        return slow if foreign or slow.confidence > _CERTAIN else quick

    def as_text(self, icon: Detection) -> str:
        """Read a short text that was detected as an icon: a row's number, or two bold Chinese characters."""
        quick = self.skim(icon)
        if quick.confidence < _CERTAIN or not _NO_ICON.fullmatch(quick.text):
            return ""
        reading = self.read(icon)
        return reading.text if reading.confidence >= _CERTAIN else ""

    def as_icon(self, line: Detection) -> str:
        """Name an icon that was detected as a sign, such as a magnifier for a Q."""
        quick = self.skim(line)
        doubted = len(quick.text) == 1 and not quick.text.isdigit() and min(quick.confidence, line.confidence) < _LIKELY
        name = self.name(line) if doubted and quick.text != FOREIGN and line.box.height >= 10 else ""
        return "" if name in _LIKE_SIGNS else name

    def as_icons(self, line: Detection) -> list[tuple[Box, str]]:
        """Name adjacent icons that were detected as Chinese, in which the recogniser then finds a pictograph."""
        if FOREIGN not in self.skim(line).text or line.box.width > _MAX_ICONS * line.box.height:
            return []
        reading = self.read(line)
        if reading.confidence >= _CERTAIN or not any(unicodedata.category(char) == "So" for char in reading.text):
            return []
        parts = glyphs_of(line)
        are_square = all(0.6 < part.box.width / part.box.height < 1.6 for part in parts)
        return [(part.box, self.name(part)) for part in parts] if are_square else []

    def name(self, icon: Detection) -> str:
        return self._cached("icon", icon, lambda crop: (name_icon(crop), 1.0)).text

    def _cached(self, way: str, hit: Detection, read: Callable[[Image], tuple[str, float]]) -> Reading:
        key = way, hit.digest
        if key not in self._cache:
            self._check()
            self._cache[key] = Reading(*read(hit.crop))
            if len(self._cache) > _CACHE_SIZE:
                self._cache.popitem(last=False)
        self._cache.move_to_end(key)
        return self._cache[key]


def _merged(quick: Reading, slow: str) -> str:
    # Among Chinese, the recogniser loses spaces and underlined letters, which the quick reader has.
    others = [char for char in slow if char not in ALPHABET]
    if quick.confidence >= _SURE and len(others) == quick.text.count(FOREIGN):
        return "".join(others.pop(0) if char == FOREIGN else char for char in quick.text)
    key = _ACCESS_KEY.search(quick.text)
    return _ACCESS_KEY.sub(key[0], slow) if key and key[0].isupper() else slow
