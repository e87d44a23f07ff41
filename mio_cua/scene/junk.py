"""Leaves out the readings of pixels that say nothing beside a tree, and marks the unsure ones."""

import re
from collections.abc import Sequence

from mio_cua.scene.geometry import Box, Index
from mio_cua.scene.graph import CHECKABLES, GUESS, ICON, PICTURES, Element, Node, fast_replace
from mio_cua.scene.thresholds import FUSION, JUNK, LAYOUT, Junk

_WORD = re.compile(r"[^\W\d_]{3}|[\u3040-\u9fff\uac00-\ud7af]{2}")
_PLAUSIBLE = re.compile(r".|\w+|[-+]?\d[\d.,:/]*%?")
_TICK = re.compile(r"-?\d+\.\d+ ?-")  # a number on an upright scale, read with its mark
_RULED = ("canvas", "table", "document")  # rulers, or row numbers and column letters, run along these
_BARS = ("toolbar", "menubar", "statusbar")


def as_guess(node: Node) -> Node:
    """Mark a node whose writing may well be misread. A few signs are more easily misread than a word."""
    written = node.value or ("" if ICON in node.states else node.text)
    if not written or node.confidence >= (JUNK.sure_word if _WORD.search(written) else JUNK.sure_signs):
        return node
    return fast_replace(node, states=node.states | {GUESS})


def is_in_thumbnail(text: Box, element: Element) -> bool:
    """Return whether the text is a part of the miniature that an item shows, such as a slide's."""
    is_tiny = text.height * FUSION.thumbnail_lines <= element.box.height and text.height < FUSION.min_line_px
    return element.role == "item" and is_tiny and element.box.contains(text.center)


def without_junk(strays: Sequence[Node], elements: Sequence[Element], junk: Junk) -> list[Node]:
    """Return those of the nodes from pixels that add something to the tree."""
    tree, found = Index(elements), Index(strays)
    ruled = [element.box for element in elements if element.role in _RULED]
    margins = [margin for box in ruled if min(box[2:]) >= junk.min_ruled_px for margin in _margins(box, junk)]

    def is_junk(node: Node) -> bool:
        around = {element.role for element in tree.touching(node.box) if element.box.contains(node.box.center)}
        if ICON in node.states or node.role in ("password", "slider") or node.value:
            return False
        if not node.text:
            return not around & PICTURES and _is_only_a_frame(node, found)
        if _repeats(node, tree) or _TICK.fullmatch(node.text):
            return True
        if any(is_in_thumbnail(node.box, element) for element in tree.touching(node.box)):
            return True
        word = _WORD.search(node.text)
        if word and node.confidence >= junk.sure_word:
            return False
        if around.isdisjoint((*_RULED, "list", "image")) and any(
            margin.contains(node.box.center) for margin in margins
        ):
            return True
        if around.intersection(_BARS) and len(node.text) <= 2:
            return True  # an icon, in a bar whose controls the tree lists
        is_sign = not any(map(str.isalnum, node.text)) and node.role != "button"
        if node.confidence >= (junk.readable if word else junk.lone_sign if is_sign else junk.sure_signs):
            return False
        return not (
            node.confidence >= junk.readable and _PLAUSIBLE.fullmatch(node.text) and _has_company(node, found, junk)
        )

    return [node for node in strays if not is_junk(node)]


def _margins(box: Box, junk: Junk) -> tuple[Box, Box]:
    left, top = box.left - junk.left_margin_px, box.top - junk.top_margin_px
    return Box.from_edges(left, top, box.right, box.top), Box.from_edges(left, top, box.left, box.bottom)


def _is_only_a_frame(node: Node, found: Index[Node]) -> bool:
    """Return whether it is a border, a thumbnail or an icon. If the tree lacks a real tick, it lacks its label too."""
    if node.role in CHECKABLES or node.role == "combo":
        reach = 3 * node.box.height if node.role in ("checkbox", "radio") else LAYOUT.label_left_px
        beside = found.touching(node.box.grown(reach, node.box.height))
        return not any(
            other.text and ICON not in other.states and other.confidence >= JUNK.sure_word for other in beside
        )
    return node.role in ("button", "textarea")


def _repeats(node: Node, tree: Index[Element]) -> bool:
    """Return whether the tree gives the same text, with a box that is a little to the side."""
    return any(element.name == node.text for element in tree.touching(node.box.grown(node.box.height, 0)))


def _has_company(node: Node, found: Index[Node], junk: Junk) -> bool:
    """Return whether sure readings stand in line with it, as on a keypad or in a table."""
    lines = node.box.grown(junk.company_px, 0), node.box.grown(0, junk.company_px)
    others = {other for line in lines for other in found.touching(line) if other.text and ICON not in other.states}
    return sum(other.confidence >= junk.sure_signs for other in others - {node}) >= junk.min_company
