"""Scores nodes that were seen in pixels against a window's accessibility tree."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from corpus import Sample

from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import CHECKABLES, CONTAINERS, ICON, ROW_PARTS, STATIC, TEXT_INPUTS, Element, Node

CONTROLS = TEXT_INPUTS | CHECKABLES | {"button", "link", "menu", "menuitem", "tab", "header", "combo", "slider"}
_BY_VALUE = ("field", "combo", "display")
_BULLETS = "•◦▪"
_ALIKE = str.maketrans("−–—∶‘’“”", "---:''\"\"", "\u200e\u200f\u200b\ufeff")


@dataclass
class Score:
    captions: int
    misread: list[tuple[str, Box]]
    controls: int
    missed: list[Element]
    detected: int
    unreal: list[Node]


def plain(text: str) -> str:
    """Without the differences that don't show: forms of one character, and runs of spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_ALIKE).split())


def captions_of(elements: Sequence[Element], scale: float) -> list[tuple[str, Box]]:
    """The tree's texts that can be drawn whole, on one line, and apart from other text. No OCR has a say in this."""
    runs = [element for element in elements if element.role in STATIC | {"link"}]
    found = []
    for element in elements:
        text, box = plain((element.value or "") if element.role in _BY_VALUE else element.name), element.box
        if not text or element.role not in (CONTROLS | STATIC | ROW_PARTS | {"display"}) - {"textarea", "password"}:
            continue
        least_width = scale * sum(11 if unicodedata.east_asian_width(char) == "W" else 5.2 for char in text)
        is_icon = element.role in ("button", "toggle", "link") and len(text) > 3 and box.width < 1.3 * box.height
        many_lines = element.role in STATIC | {"link"} and box.height > 30 * scale and len(text) > 30
        in_sentence = element.role in STATIC and any(
            other is not element and other.box.grown(round(3 * scale), -4).touches(box) for other in runs
        )
        unseen = box.height < 9 * scale or element.role == "slider" or not text.isprintable() or text in _BULLETS
        if box.width >= least_width and not (is_icon or many_lines or in_sentence or unseen):
            found.append((text, box))
    return found


def score(sample: Sample, nodes: Sequence[Node]) -> Score:
    elements = [element for element in sample.elements if element.box.share_in(sample.scored) > 0.9]
    nodes = [node for node in nodes if node.role not in CONTAINERS and sample.scored.contains(node.box.center)]
    captions = captions_of(elements, sample.case.scale)
    written = [
        (plain(text), node) for node in nodes if ICON not in node.states for text in (node.text, node.value or "")
    ]
    misread = [
        (text, box)
        for text, box in captions
        if not any(text == read and box.grown(2, 2).contains(node.box.center) for read, node in written)
    ]
    controls = [element for element in elements if element.role in CONTROLS]
    missed = [control for control in controls if not any(control.box.contains(node.box.center) for node in nodes)]
    # The tree has no scroll bars to compare with. A second node on one control is not real.
    detected, free, unreal = [node for node in nodes if node.role in CONTROLS], list(controls), []
    free += [element for element in elements if element.role in ROW_PARTS | {"display"}]
    for node in detected:
        if under := [control for control in free if control.box.contains(node.box.center)]:
            free.remove(min(under, key=lambda control: control.box.area))
        else:
            unreal.append(node)
    return Score(len(captions), misread, len(controls), missed, len(detected), unreal)
