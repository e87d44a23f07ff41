"""Tells how far an observation's text can be relied on, as proof that something is or is not there.

Nothing here is computed until a check asks for it, and only doubtful lines are read a second time.
"""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from mio_cua.core.messages import tr
from mio_cua.core.redaction import Redactor
from mio_cua.core.textmatch import contains_text, looks_like, nearest_part, normalize, pieces_of, squeezed
from mio_cua.scene.geometry import Box, Index
from mio_cua.scene.graph import CONTAINERS, HIDDEN, PICTURES, Element, Node, Scene
from mio_cua.scene.text import quote
from mio_cua.vision.detector import Detection
from mio_cua.vision.ink import sharpness
from mio_cua.vision.quick_reader import ALPHABET, FOREIGN
from mio_cua.vision.reader import Reader, Reading

_SURE, _LIKELY, _POOR = 0.9, 0.8, 0.6
_SURE_IN_ANOTHER_SCRIPT = 0.97  # a mean over the line, so one wrong character lowers it little
_NARROWEST_LETTER = 0.3  # in heights of its line
_LOWEST, _SMALL = 6, 10  # pixels
_SHARP = 0.75
_CUT = 0.75  # of the height of the lines around it
_LATIN = frozenset(ALPHABET)


@dataclass(frozen=True)
class _Line:
    surface: str
    box: Box
    hit: Detection
    reader: Reader

    @property
    def quick(self) -> Reading:
        return self.reader.skim(self.hit)

    @property
    def slow(self) -> Reading:
        return self.reader.recognise(self.hit)

    @property
    def best(self) -> Reading:
        return self.reader.read(self.hit)

    @property
    def is_foreign(self) -> bool:
        return FOREIGN in self.quick.text

    @property
    def lost_letters(self) -> bool:
        """Return whether the quick reader counts more letters of another script than the recogniser could read."""
        counted = self.quick.text.count(FOREIGN)
        return counted > 1 and sum(char not in _LATIN for char in self.slow.text) < _CUT * counted

    @property
    def is_sure(self) -> bool:
        if self.is_foreign:
            return self.slow.confidence >= _SURE_IN_ANOTHER_SCRIPT and not self.lost_letters
        if self.quick.confidence >= _SURE:
            return True
        return bool(text := squeezed(self.quick.text)) and text == squeezed(self.slow.text)

    @property
    def is_garbled(self) -> bool:
        return not self.is_sure and self.quick.confidence < _POOR and self.slow.confidence < _LIKELY

    def has_room_for(self, text: str) -> bool:
        letters = sum(2.5 if unicodedata.east_asian_width(char) == "W" else 1 for char in "".join(pieces_of(text)))
        return self.hit.confidence >= _LIKELY and self.box.width >= _NARROWEST_LETTER * self.box.height * letters


@dataclass(eq=False)
class Legibility:
    _scene: Scene
    _hits: Sequence[Sequence[Detection]]
    _boxes: Sequence[Box]
    _elements: Sequence[Element]
    _behind: Mapping[str, Sequence[Node]]  # what was read in each surface before a dialog was drawn over it
    _reader: Reader
    _redactor: Redactor

    @cached_property
    def _lines(self) -> list[_Line]:
        return [
            _Line(surface.id, hit.box.moved(*box.corner), hit, self._reader)
            for surface, box, hits in zip(self._scene.surfaces, self._boxes, self._hits, strict=True)
            for hit in hits
            if hit.layer == "text" and hit.kind != "dots"
        ]

    @cached_property
    def _not_in_tree(self) -> list[_Line]:
        named = Index(e for e in self._elements if (e.name or e.value) and e.role not in CONTAINERS | PICTURES)

        def in_tree(line: _Line) -> bool:
            hosts = [element for element in named.touching(line.box) if element.surface == line.surface]
            if sum(line.box.share_in(host.box.grown(2)) for host in hosts) < _POOR:
                return False
            # A field's hint or a button's caption may be other than its name.
            is_latin = all(f"{host.name}{host.value or ''}".isascii() for host in hosts)
            return not (is_latin and line.quick.confidence >= _POOR and line.quick.text.count(FOREIGN) > 2)

        return [line for line in self._lines if not in_tree(line)]

    def why_maybe_there(self, text: str, within: Node | None = None) -> str | None:
        """Return why a text that the scene, or one node, doesn't have may be drawn there all the same."""
        return next(self._reasons(text, within), None)

    def _reasons(self, text: str, within: Node | None) -> Iterator[str]:
        lines = [line for line in self._not_in_tree if not within or _lies_on(line, within)]
        if not within and self._is_hidden(text):
            yield tr("a dialog or a menu lies over the place where it may be")
        if not self._reader.knows(normalize(text).replace("*", "")):
            has_tree = {element.surface for element in self._elements}
            windows = [surface for surface in self._scene.surfaces if surface.kind in ("window", "dialog")]
            unread = (line for line in lines if line.has_room_for(text) and not line.is_sure)
            if any(window.id not in has_tree for window in windows) or any(unread):
                yield tr("its letters can't be read from pixels; use the tree, or set ocr_model for that script")
        for line in lines:
            if self._may_be_misread(line, text):
                yield tr("{text} was read from pixels, and may be that", text=quote(self._redactor(line.best.text), 60))
            elif line.has_room_for(text) and self._is_illegible(line, text) and not self._is_in_bar(line):
                yield tr("the text at {x}, {y} can't be read", x=line.box.left, y=line.box.top)

    def _is_in_bar(self, line: _Line) -> bool:
        """Return whether it lies in a bar whose texts the tree gives, where an unreadable line is a row of icons."""
        bars = (e for e in self._elements if e.role in ("toolbar", "statusbar") and e.surface == line.surface)
        return any(bar.box.contains(line.box.center) for bar in bars)

    def _is_hidden(self, text: str) -> bool:
        in_scene = {node.ref for node in self._scene.nodes}
        covered = (e for e in self._elements if e.ref not in in_scene and HIDDEN not in e.states)
        if any(contains_text(words, text) for element in covered for words in (element.name, element.value or "")):
            return True
        for dialog in (node for node in self._scene.nodes if node.role == "dialog" and not node.in_tree):
            if dialog.surface not in self._behind:
                return True
            under = (node for node in self._behind[dialog.surface] if node.box.touches(dialog.box))
            if any(looks_like(node.value or node.text, text) for node in under):
                return True
        return False

    def _may_be_misread(self, line: _Line, text: str) -> bool:
        if looks_like(self._redactor(line.best.text), text):
            return True
        if line.is_sure or self._redactor(line.best.text) != line.best.text:
            return False
        readings = (line.slow,) if line.is_foreign else (line.quick, line.slow)
        if any(looks_like(reading.text, text) for reading in (line.quick, line.slow)):
            return True
        parts = {nearest_part(reading.text, text) for reading in readings}
        # What two readers agree on is what is written, however like the text it is.
        return any(parts) and (len(parts) > 1 or line.is_foreign) and line.has_room_for(text)

    def _is_illegible(self, line: _Line, text: str) -> bool:
        if not text.isascii():
            is_lost = line.is_garbled or (line.lost_letters and line.quick.confidence < _POOR)
            return is_lost and not self._is_cut(line)
        # Latin letters can be read when they are sharp and large enough, so such a line is in another script.
        is_other_script = line.is_foreign and line.box.height >= _SMALL and sharpness(line.hit.crop) >= _SHARP
        return line.is_garbled and not is_other_script and not self._is_cut(line)

    def _is_cut(self, line: _Line) -> bool:
        """Return whether the line is the sliver of a row at the edge of its list."""
        around = line.box.grown(0, 6 * max(line.box.height, 12))
        heights = [o.box.height for o in self._lines if o is not line and o.box.touches(around) and o.is_sure]
        return line.box.height < max(_LOWEST, _CUT * median(heights or [0]))

    def is_misread(self, node: Node, text: str) -> bool:
        """Return whether the node shows the text only by a reading that is in doubt."""
        if node.in_tree and any(contains_text(words, text) for words in (node.text, node.value or "")):
            return False
        lines = [line for line in self._lines if _lies_on(line, node)]
        own = [line for line in lines if contains_text(line.best.text, text)]
        return bool(own) and not any(_confirms(line, text) for line in own)

    def unread_lines(self, surface: str, area: Box) -> int:
        """Return how many lines in the area are written in letters that can't be read."""
        lines = (line for line in self._not_in_tree if line.surface == surface and area.contains(line.box.center))
        foreign = (line for line in lines if line.has_room_for("word") and line.quick.confidence >= _POOR)
        return sum(line.lost_letters and not self._is_cut(line) for line in foreign)


def _lies_on(line: _Line, node: Node) -> bool:
    return line.surface == node.surface and line.box.touches(node.box)


def _confirms(line: _Line, text: str) -> bool:
    if line.is_sure:
        return True
    pieces = [squeezed(piece) for piece in pieces_of(text)]
    if all(piece in squeezed(reading.text) for reading in (line.quick, line.slow) for piece in pieces):
        return not line.is_garbled or not line.is_foreign
    if line.is_foreign:
        return line.best.confidence >= _SURE and not line.lost_letters
    # The recogniser is the worse of the two at a lone sign.
    other = line.slow if line.best == line.quick else line.quick
    return line.best.confidence >= _POOR and (len(line.best.text) < 3 or line.best.confidence > other.confidence)
