"""Finds where things are in a window's pictures, without reading them yet."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from mio_cua.scene.geometry import Box, Index
from mio_cua.vision import ink
from mio_cua.vision.changes import FAINT, changed_areas
from mio_cua.vision.detector import Detection, Detector, Found
from mio_cua.vision.images import Image, bounds, digest_of
from mio_cua.vision.lines import link_pieces, parted, runs
from mio_cua.vision.panels import left_wall, whole_field
from mio_cua.vision.residual_marks import residual_marks
from mio_cua.vision.small_print import Magnifier
from mio_cua.vision.yolo import with_its_finds

_INKED = ("icon", "button")  # of the marks
_HOLDERS = ("field", "textarea", "button")  # the frames in which a mark is no part of the control itself
_PALE = 142  # grey levels
_Cut = tuple[Box, Image, bytes]


class RegionDetector:
    """Detects in one window. `other` is a user's detector, whose results are added to ours."""

    def __init__(self, other: Path | None, check: Callable[[], None]) -> None:
        self._other = other
        self._check = check
        self._magnifier = Magnifier(check)
        self._last: tuple[Image, Detector, list[Detection]] | None = None
        self._cuts: dict[tuple[Box, Box], _Cut | None] = {}
        self._links: dict[bytes, list[tuple[int, int, bool]]] = {}  # by a line's digest

    def detect(self, image: Image) -> list[Detection]:
        last, self._last = self._last, None  # a stop may leave the detector half way
        if last and last[0].shape == image.shape:
            detector, changed = last[1], changed_areas(last[0], image)
        else:
            detector = Detector(bounds(image), self._check)
            changed, self._cuts = [bounds(image)], {}
        if last and not changed:
            self._last = last
            return last[2]
        found = self._magnifier.refine(image, detector.find(image, changed))
        hits = self._fit(image, with_its_finds(self._other, image, found) if self._other else found, changed)
        self._last = image, detector, hits
        return hits

    def _fit(self, image: Image, found: list[Found], changed: list[Box]) -> list[Detection]:
        kept, self._cuts = self._cuts, {}
        near = [area.grown(ink.MAX_REACH) for area in changed]
        whole = bounds(image)

        def inked(like: Found | Detection, rough: Box, room: Box) -> list[Detection]:
            known = (rough, room) in kept and not any(map(rough.touches, near))
            self._cuts[rough, room] = cut = kept[rough, room] if known else _cut(image, rough, room)
            return [Detection(like.layer, like.kind, cut[0], like.confidence, *cut[1:])] if cut else []

        def split_at_links(line: Detection) -> list[Detection]:
            pieces = []
            for left, right, is_link in self._links[line.digest] if line.kind in ("text", "link") else ():
                box = Box(max(1, line.box.left) - 1 + left, line.box.top, right - left, line.box.height)
                pieces += inked(replace(line, kind="link" if is_link else "text"), box, box.grown(1).clip(whole))
            return pieces or [line]

        texts = [one for one in found if one.layer == "text"]
        others, walls = _outlined(image, found, Index(texts))
        for mark in (one for one in found if one.layer == "mark" and one.kind in _INKED):
            others += inked(mark, mark.box, whole)
        pieces = [hit for one in texts for part in parted(one.box, walls, whole) for hit in inked(one, *part)]
        lines: list[Detection] = []
        for run in runs(pieces, walls):
            longest, box = max(run, key=lambda piece: piece.box.width), Box.around(piece.box for piece in run)
            lines += [hit for part in parted(box, walls, whole) for hit in inked(longest, *part)] if run[1:] else run
        links = self._links
        self._links = {
            line.digest: links[line.digest] if line.digest in links else link_pieces(line.crop) for line in lines
        }
        lines = [hit for line in lines for hit in split_at_links(line)]
        known = [hit for hit in (*lines, *others) if hit.layer != "frame" or hit.kind not in _HOLDERS]
        frames = [hit for hit in others if hit.layer == "frame"]
        marks = residual_marks(image, known, frames)
        others += [Detection(*one, crop := ink.cut_out(image, one.box), digest_of(crop)) for one in marks]
        fields = Index(hit for hit in others if hit.kind == "field")
        return [*(_as_hint(line) if fields.touching(line.box) else line for line in lines), *_without_doubles(others)]


def _cut(image: Image, rough: Box, room: Box) -> _Cut | None:
    own = image[room.slices]
    if not (box := ink.fit(own, rough.relative_to(room))):
        return None
    crop = ink.cut_out(own, box)
    return box.moved(*room.corner), crop, digest_of(crop)


def glyphs_of(line: Detection) -> list[Detection]:
    """Return the parts of a line that have blank columns between them."""
    inked = cv2.absdiff(grey := ink.to_grey(line.crop), np.full_like(grey, ink.rim_colour(grey))) > FAINT
    parts = []
    for left, right in ink.runs_of(inked.any(axis=0)):
        rows = ink.runs_of(inked[:, left:right].any(axis=1))
        crop = ink.cut_out(line.crop, box := Box.from_edges(left, rows[0][0], right, rows[-1][1]))
        parts.append(replace(line, box=box.moved(*line.box.grown(1).corner), crop=crop, digest=digest_of(crop)))
    return parts


def _outlined(image: Image, found: list[Found], texts: Index[Found]) -> tuple[list[Detection], list[Box]]:
    """Return what is known by its outline, and the left walls of the fields among it."""
    hits, walls = [], []
    for layer, kind, rough, confidence in found:
        box: Box | None = rough
        if layer == "text" or (layer == "mark" and kind in _INKED):
            continue
        if kind in ("field", "combo"):
            wall = left_wall(image, rough)
            starts_in_a_line = any(t.box.left + 4 < rough.left < t.box.right - 4 for t in texts.touching(rough))
            box = whole_field(image, rough) if wall or not starts_in_a_line else None
            walls += [wall] if box and wall else []
        if box:
            hits.append(Detection(layer, kind, box, confidence, image[:0, :0].copy()))
    return hits, walls


def _as_hint(line: Detection) -> Detection:
    # Pale text in a field is its placeholder.
    return replace(line, kind="hint") if line.kind == "text" and np.ptp(ink.to_grey(line.crop)) < _PALE else line


def _without_doubles(hits: list[Detection]) -> list[Detection]:
    # Both ends of a wide field lead to the same box.
    index = Index(hits)

    def beats(one: Detection, other: Detection) -> bool:
        alike = one.layer == other.layer and min(one.box.share_in(other.box), other.box.share_in(one.box)) > 0.6
        return alike and (one.confidence, one.box) > (other.confidence, other.box)

    return [hit for hit in hits if not any(beats(other, hit) for other in index.touching(hit.box))]
