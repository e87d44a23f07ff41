"""Joins the tree's elements and what was found in pixels into nodes, for one surface."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from mio_cua.scene.controls import STEPS, join
from mio_cua.scene.geometry import Box, Index
from mio_cua.scene.graph import CONTAINERS, ICON, PICTURES, STATIC, Caption, Drawn, Element, Node, Shape, fast_replace

_INSIDE = 0.6
# Icons are often read as a letter, but seldom with confidence.
_SURE = 0.9
_SURE_SHAPE = 0.85
_SURE_SIGN = 0.7  # a lone "=" or "%" has too little ink to be read with more
_TRIMMINGS = ("icon", "scrollbar")
_READABLE = re.compile(r"[A-Za-z0-9\u4e00-\u9fff]{3}")
_DRAWN_AS_NAMED = ("menuitem", "item", "cell")
_ROW_CONTROLS = ("button", "link", "item")
_MANY_LINES = frozenset({"textarea", "terminal", "display"})


def fuse(surface: str, elements: Sequence[Element], found: Sequence[Drawn]) -> list[Node]:
    captions = [part for part in found if isinstance(part, Caption)]
    shapes = [part for part in found if isinstance(part, Shape)]
    if not elements:
        return join(surface, captions, shapes)
    leaves = leaves_of(elements)
    drawn: dict[str, list[Caption]] = defaultdict(list)
    loose = []
    for caption in captions:
        hosts = _hosts(caption, leaves.touching(caption.box))
        for host in hosts:
            drawn[host.ref].append(caption if len(hosts) == 1 else fast_replace(caption, text=""))
        if not hosts and (caption.text or caption.kind == "dots"):
            loose.append(caption)
    icons = Index(shape for shape in shapes if shape.name)
    nodes = [_with_icon(_node(element, drawn[element.ref]), icons) for element in elements]
    # Beside a tree, a doubtful find is more often a slip of ours than a gap of the tree's.
    unknown = [s for s in shapes if s.confidence >= _SURE_SHAPE and s.kind not in _TRIMMINGS and is_open(s.box, leaves)]
    pictures = Index(element for element in elements if element.role in PICTURES)
    unknown = [shape for shape in unknown if shape.kind != "icon button" or pictures.touching(shape.box)]
    unknown += [fast_replace(s, kind="icon button") for s in shapes if s.name in STEPS and ends_a_field(s.box, leaves)]
    return nodes + join(surface, loose, unknown)


def leaves_of(elements: Sequence[Element]) -> Index[Element]:
    return Index(element for element in elements if element.role not in CONTAINERS)


def is_open(box: Box, leaves: Index[Element]) -> bool:
    """Whether the tree has nothing there, or only a picture that is far larger."""
    return all(
        (leaf.role in PICTURES and leaf.box.area > 8 * box.area)
        or max(box.share_in(leaf.box), leaf.box.share_in(box)) < 0.25
        for leaf in leaves.touching(box)
    )


def ends_a_field(icon: Box, leaves: Index[Element]) -> bool:
    """Pages hide a number's arrows from the tree."""
    near = leaves.touching(icon.grown(icon.width, 0))
    return bool(near) and all(leaf.role == "field" and leaf.box.right < icon.right for leaf in near)


def wants_icon(element: Element | Node) -> bool:
    name = element.name
    return element.role in ("button", "toggle", "link", "tab") and not any(char.isprintable() for char in name)


def _with_icon(node: Node, icons: Index[Shape]) -> Node:
    inside = (
        [icon for icon in icons.touching(node.box) if icon.box.share_in(node.box) > 0.8] if wants_icon(node) else []
    )
    return (
        fast_replace(node, text=inside[0].name, states=node.states | {ICON}, source="both")
        if len(inside) == 1
        else node
    )


def misplaced(elements: Sequence[Element], captions: Sequence[Caption]) -> list[Element]:
    """The elements of one surface that would send a click astray: where most of a kind are, other text is drawn.

    Some toolkits don't move a list's boxes when it scrolls.
    """
    sure = Index(caption for caption in captions if caption.confidence >= _SURE and len(caption.text) != 1)
    wrong = []
    for role in _DRAWN_AS_NAMED:
        kind = [element for element in elements if element.role == role]
        drawn = [
            (e, [c.text for c in sure.touching(e.box) if c.box.share_in(e.box) >= _INSIDE]) for e in kind if e.name
        ]
        agreeing = [any(agrees(element, text) for text in texts) for element, texts in drawn if texts]
        if agreeing.count(False) >= max(3, agreeing.count(True)):
            wrong += kind
    return wrong


def agrees(element: Element, text: str) -> bool:
    numbers = set(re.findall(r"\d+", f"{element.name} {element.value or ''}"))
    return _says(element, text) and (not numbers or numbers >= set(re.findall(r"\d+", text)))


def tree_lags(nodes: Sequence[Node]) -> bool:
    """Whether much of the tree's text is not drawn where the tree says, as when it lags behind a scroll."""
    texts = [node for node in nodes if node.ref and node.role in STATIC and _READABLE.search(node.text)]
    astray = [node for node in texts if node.source == "tree" or node.shown_as]
    return len(astray) > len(texts) / 3 or _count_offset_rows(nodes) >= 3


def _count_offset_rows(nodes: Sequence[Node]) -> int:
    """Count the tree's controls whose name is not drawn on them, while text that the tree lacks is just beside."""
    readable = [node for node in nodes if _READABLE.search(node.text) and ICON not in node.states]
    strays = Index(node for node in readable if not node.ref and node.confidence >= _SURE)
    undrawn = [node for node in readable if node.source == "tree" and node.role in _ROW_CONTROLS]
    return len({node.box.top for node in undrawn if strays.touching(node.box.grown(0, node.box.height // 2))})


def _hosts(caption: Caption, touched: list[Element]) -> list[Element]:
    """The elements that this caption is the picture of. With none, it is a node of its own."""
    around = [leaf for leaf in touched if caption.box.share_in(leaf.box) >= _INSIDE or leaf.role == "password"]
    if saying := [leaf for leaf in around if _says(leaf, caption.text)]:
        return [min(saying, key=lambda leaf: leaf.box.area)]
    # One caption can run across several elements, as a sentence does across a link.
    in_order = sorted(touched, key=lambda leaf: leaf.box.left)
    if _shared(caption.text, "".join(leaf.name + (leaf.value or "") for leaf in in_order)) >= 0.7:
        return touched
    if controls := [leaf for leaf in around if _has_one_caption(leaf, caption)]:
        return [min(controls, key=lambda leaf: leaf.box.area)]
    # Neighbouring icons read as a few letters, or a row that is half scrolled away.
    icons = [leaf for leaf in touched if leaf.role not in PICTURES and _has_one_caption(leaf, caption)]
    doubtful = len(caption.text) <= 4 or caption.confidence < _SURE
    return icons if doubtful and sum(caption.box.share_in(icon.box) for icon in icons) >= 0.4 else []


def _has_one_caption(element: Element, caption: Caption) -> bool:
    if element.role in PICTURES:
        return element.box.area < 4 * caption.box.area
    if element.role in _MANY_LINES:
        return bool(element.value) and len(caption.text) < 3  # too short to compare: a caret, or a misread sign
    return element.role == "password" or element.box.height < 8 * max(caption.box.height, 12)


def _node(element: Element, drawn: Sequence[Caption]) -> Node:
    other_words = [
        caption.text
        for caption in drawn
        if caption.confidence >= (_SURE_SIGN if _is_sign(caption.text) and caption.kind == "button" else _SURE)
        and caption.box.share_in(element.box) > 0.9
        and not _says(element, caption.text)
        and not _is_misread(element, caption.text)
    ]
    hidden = element.role == "password"
    shown_as = "" if hidden or element.value else " ".join(other_words)
    return Node(
        element.role,
        element.name,
        element.box,
        element.surface,
        value=None if hidden else element.value,
        states=element.states,
        source="both" if drawn else "tree",
        shown_as=shown_as,
        ref=element.ref,
        ink=drawn[0].box.clip(element.box) if drawn else None,
    )


def _is_sign(text: str) -> bool:
    return len(text) == 1 and not text.isalnum()


def _is_misread(element: Element, text: str) -> bool:
    """A sign that the tree names is surer than its reading, and a lone foreign letter is an icon."""
    names_a_sign = bool(element.name) and not any(char.isalpha() for char in element.name)
    return names_a_sign or (len(text) == 1 and text.isalpha() and not text.isascii() and element.name.isascii())


def _says(element: Element, text: str) -> bool:
    return any(_shared(text, known) >= 0.5 for known in (element.name, element.value) if known)


def _shared(part: str, whole: str) -> float:
    """How much of `part` is in `whole`, allowing for misread characters."""
    if _squeezed(part) in _squeezed(whole):
        return 1.0
    pairs = _pairs(part)
    return len(pairs & _pairs(whole)) / len(pairs) if pairs else 0.0


@lru_cache(maxsize=2048)
def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())


@lru_cache(maxsize=256)
def _pairs(text: str) -> frozenset[tuple[str, str]]:
    return frozenset(pairwise(_squeezed(text)))
