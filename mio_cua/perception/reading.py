"""Turns the detections in one surface into captions and shapes, and reads only what the tree doesn't give."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import cv2

from mio_cua.scene.fusion import agrees, ends_a_field, is_open, is_unnamed_button, leaves_of, wants_icon
from mio_cua.scene.geometry import Box, Index
from mio_cua.scene.graph import HIDDEN, MAX_VALUE_CHARS, ROW_PARTS, STATIC, Caption, Drawn, Element, Shape, fast_replace
from mio_cua.vision.detector import Detection
from mio_cua.vision.drawings import find_drawing
from mio_cua.vision.icons import plain_colour
from mio_cua.vision.images import Frame
from mio_cua.vision.ink import spaced_apart
from mio_cua.vision.panels import find_panels
from mio_cua.vision.quick_reader import ALPHABET, FOREIGN
from mio_cua.vision.reader import Reader

# The tree gives these elements' very text. It gives a control's name, which need not be its caption.
_BY_CONTENT = STATIC | ROW_PARTS | {"textarea", "terminal"}
_ALWAYS_DRAWN = STATIC | {"button", "toggle", "link", "menu", "menuitem", "tab", "checkbox", "radio"}
_SAMPLES = 3
_MIN_CANVAS = 200  # pixels; a smaller one is a preview
_MIN_CONFIDENCE = 0.3
_KNOWN = frozenset(ALPHABET)


def read_surface(frame: Frame, hits: Sequence[Detection], elements: Sequence[Element], reader: Reader) -> list[Drawn]:
    """Read the detections, whose boxes are in the frame. The result's are on the screen."""
    leaves = leaves_of(elements)
    placed = [(hit, hit.box.moved(*frame.box.corner)) for hit in hits]
    lines = [(hit, box) for hit, box in placed if hit.layer == "text"]
    known = _known_lines(lines, leaves, reader) if elements else set()
    found: list[Drawn] = []
    for hit, box in lines:
        kind: Any = "text" if hit.kind == "dots" and not _may_be_dots(reader.skim(hit).text) else hit.kind
        if kind == "dots" or box in known:
            found.append(Caption("", box, hit.confidence, kind))
        elif name := reader.as_icon(hit):
            found.append(Shape("icon button", box, hit.confidence, name))
        elif icons := reader.as_icons(hit):
            found += [Shape("icon button", at.moved(*frame.box.corner), hit.confidence, name) for at, name in icons]
        elif (reading := reader.read(hit)).text and reading.confidence >= _MIN_CONFIDENCE:
            confidence = min(reading.confidence, hit.confidence + 0.1)
            found += _one_for_each_control(Caption(reading.text, box, confidence, kind), hit)
    written = Index(found)
    shapes = (_shape(hit, box, leaves, reader) for hit, box in placed if hit.layer != "text")
    found += [shape for shape in shapes if isinstance(shape, Shape) or not written.touching(shape.box)]
    found += _swatches(frame, elements, found)
    found += _drawings(frame, elements, written)
    if not elements:
        found += [fast_replace(panel, box=panel.box.moved(*frame.box.corner)) for panel in find_panels(frame.image)]
    return found


def _one_for_each_control(caption: Caption, hit: Detection) -> list[Caption]:
    # The titles of a close-set menu bar may be found as one line, and a target must match whole.
    words, box = caption.text.split(), caption.box
    pieces = spaced_apart(hit.crop) if caption.kind in ("menu", "tab", "header") and len(words) > 1 else []
    if len(pieces) != len(words):
        return [caption]
    return [
        fast_replace(caption, text=word, box=Box(box.left - 1 + left, box.top, right - left, box.height))
        for word, (left, right) in zip(words, pieces, strict=True)
    ]


def _may_be_dots(reading: str) -> bool:
    # Dots read as one round sign over and over.
    return len(set(reading)) <= 3 and not (reading.isdigit() and set(reading) <= set("123457"))


def _swatches(frame: Frame, elements: Sequence[Element], found: Sequence[Drawn]) -> list[Shape]:
    """Name each blank button by its colour."""
    inked = Index(part for part in found if isinstance(part, Caption) or part.name)
    buttons = [element.box for element in elements if is_unnamed_button(element)]
    buttons = buttons if elements else [shape.box for shape in found if shape.kind == "button"]
    named = ((box, plain_colour(frame.crop(box))) for box in buttons if not inked.touching(box))
    return [Shape("icon", box, name=name) for box, name in named if name and not _is_blank(frame, box.grown(3))]


def _drawings(frame: Frame, elements: Sequence[Element], written: Index[Drawn]) -> list[Shape]:
    """Find what lies on an application's canvases. A page's canvas more often holds controls of its own making."""
    parents = {element.parent for element in elements}
    pages = [element.box for element in elements if element.role == "document"]
    canvases = [e.box.clip(frame.box) for e in elements if e.role == "canvas" and e.ref not in parents]
    canvases = [box for box in canvases if min(box[2:]) >= _MIN_CANVAS and not any(map(box.touches, pages))]
    found = [fast_replace(s, box=s.box.moved(*box.corner)) for box in canvases for s in find_drawing(frame.crop(box))]
    return [s for s in found if not any(s.box.share_in(line.box) > 0.5 for line in written.touching(s.box))]


def _shape(hit: Detection, box: Box, leaves: Index[Element], reader: Reader) -> Drawn:
    kind: Any = hit.kind.removesuffix(" on")
    if hit.layer == "mark" and kind in ("icon", "button"):
        wanted = is_open(box, leaves) or ends_a_field(box, leaves) or any(map(wants_icon, leaves.touching(box)))
        name = reader.name(hit) if wanted else ""
        if wanted and not name and not _has_tooltip(box, leaves) and (text := reader.as_text(hit)):
            return Caption(text, box, hit.confidence, "text" if kind == "icon" else kind)
        return Shape("icon" if kind == "icon" else "icon button", box, hit.confidence, name)
    return Shape(kind, box, hit.confidence, on=kind != hit.kind)


def _has_tooltip(box: Box, leaves: Index[Element]) -> bool:
    return any(leaf.tooltip and box.share_in(leaf.box) > 0.5 for leaf in leaves.touching(box))


def _known_lines(lines: Sequence[tuple[Detection, Box]], leaves: Index[Element], reader: Reader) -> set[Box]:
    """Return the lines that need no reading. A few of each role are read all the same, since a tree can be wrong."""
    by_role: dict[str, list[tuple[Detection, Box, list[Element]]]] = defaultdict(list)
    for hit, box in lines:
        hosts = [leaf for leaf in leaves.touching(box) if box.share_in(leaf.box) > 0.8]
        fitting = [host for host in hosts if _would_fit(host, hit, box, reader)]
        if fitting:
            by_role[fitting[0].role if fitting[0].role in _BY_CONTENT else "control"].append((hit, box, fitting))
    known = set()
    for group in by_role.values():
        # Chosen by their pixels, so that the same ones are checked each time.
        group.sort(key=lambda line: line[0].digest)
        if all(agrees(hosts[0], reader.read(hit).text) for hit, _, hosts in group[:_SAMPLES]):
            known |= {box for _, box, _ in group[_SAMPLES:]}
    return known


def _would_fit(element: Element, line: Detection, box: Box, reader: Reader) -> bool:
    text = element.value or element.name
    if len(text) >= MAX_VALUE_CHARS:
        return False
    if element.role not in _BY_CONTENT:
        # In another script, the quick reader still counts the characters.
        skimmed = reader.skim(line).text.count(FOREIGN)
        return 0 < skimmed == sum(char not in _KNOWN for char in text[:200].replace("…", ""))
    stretch = box.width / box.height / (_width(text[:500]) or 0.01)
    wraps = element.box.height > 2.5 * box.height and element.role not in ROW_PARTS
    return stretch < 1.6 and (wraps or stretch > 0.6)


@lru_cache(maxsize=2048)
def _width(text: str) -> float:
    """Estimate the text's width, in line heights."""
    return sum(1 if unicodedata.east_asian_width(char) in "WF" else 0.56 for char in text)


def as_drawn(frame: Frame, elements: Sequence[Element], found: Sequence[Drawn]) -> list[Element]:
    """Drop the tree's text where the pixels are blank. Its controls stay, as a hover may show them."""
    inked = Index(part for part in found if isinstance(part, Caption) or part.kind == "icon button")
    kept = []
    for element in elements:
        expected = element.role in _ALWAYS_DRAWN and element.name.strip() and not frame.partial
        if not expected or inked.touching(element.box) or not _is_blank(frame, element.box):
            kept.append(element)
        elif element.role not in STATIC:
            kept.append(fast_replace(element, states=element.states | {HIDDEN}))
    return kept


def _is_blank(frame: Frame, box: Box) -> bool:
    pixels = frame.crop(box)
    return bool(pixels.size) and cv2.meanStdDev(pixels)[1].max() < 0.1
