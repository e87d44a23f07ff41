"""Finds the texts around a node that distinguish it from its look-alikes."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from mio_cua.core.textmatch import LOOK_ALIKES, normalize
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import CONTAINERS, HIDDEN, ICON, ROW_PARTS, STATIC, Node, Scene

WORDS = STATIC | ROW_PARTS | {"link"}  # the roles whose text says what a row or a card is about
_MISREAD = LOOK_ALIKES | str.maketrans("", "", ",'`’\"")
_IDENTIFIER = re.compile(r"\w\w.*\d|\w[.@]\w")  # a file's name, an address or a numbered thing is no command
_MIN_SIMILARITY = 0.75
_MAX_ABOVE = 3
_MAX_MESSAGE_BOX = 14  # nodes


def wording(text: str) -> str:
    """Normalize a name. Unlike in a plain step, "Report (1)" is not taken for Report with an access key."""
    return normalize(text).rstrip(": ") or text


def outline(text: str) -> str:
    """Normalize a name further, without the differences that OCR gets wrong."""
    return (wording(text).rstrip(".") or text).translate(_MISREAD)


def says(node: Node, text: str, guessed: bool) -> bool:
    """Return whether the text is a whole name of the node. `guessed` is for a text that was read from pixels."""
    if node.ref and not guessed:
        return any(wording(name) == wording(text) for name in (node.text, node.label, node.icon) if name)
    return any(outline(name) == outline(text) for name in (*node.names, *filter(None, [node.icon])))


def may_be_misread(text: str, read: str) -> bool:
    """Return whether OCR could give `read` for the text. Digits must be equal."""
    ours, theirs = outline(text), outline(read)
    close = abs(len(ours) - len(theirs)) <= 1 and SequenceMatcher(None, ours, theirs).ratio() >= _MIN_SIMILARITY
    cut_short = theirs in ours and len(theirs) >= _MIN_SIMILARITY * len(ours) - 1 > 1
    return (close or cut_short) and digits_of(text) == digits_of(read)


def digits_of(text: str) -> list[str]:
    return re.findall(r"\d", text)


def is_subject(role: str, text: str) -> bool:
    """Return whether such a node is a list entry that its own text identifies."""
    return role in ROW_PARTS or (role in WORDS and bool(_IDENTIFIER.search(text)))


def peers(node: Node, scene: Scene) -> list[Node]:
    others = (other for other in scene.nodes if other.surface == node.surface and other.id != node.id)
    return [other for other in others if other.role not in CONTAINERS and HIDDEN not in other.states]


def look_alikes(node: Node, scene: Scene) -> list[Node]:
    def alike(other: Node) -> bool:
        same_role = other.role == node.role
        if not node.name:
            return same_role and not other.name
        return (not node.ref or (same_role and bool(other.ref))) and says(other, node.name, not node.ref)

    return [other for other in peers(node, scene) if other.id != node.labelled_by and alike(other)]


def has_words(node: Node) -> bool:
    return bool(node.text) and ICON not in node.states and node.role in WORDS


def _container(node: Node, scene: Scene) -> Node | None:
    container = scene.by_id.get(node.parent or 0)
    while container and container.role == "group":
        container = scene.by_id.get(container.parent or 0)
    return container


def in_row(node: Node, scene: Scene, widely: bool = False) -> list[Node]:
    """Return the texts beside a node, from the left, in its own list or panel.

    Roles and panels that come from pixels are unreliable, so `widely` takes every text that they show beside it.
    """

    def together(other: Node) -> bool:
        pairs = (node, other), (other, node)
        return all(not (container := _container(a, scene)) or container.box.contains(b.box.center) for a, b in pairs)

    beside = [
        other
        for other in peers(node, scene)
        if other.box.same_row(node.box) and other.text and ICON not in other.states
        if (widely and not (node.ref and other.ref)) or (other.role in WORDS and together(other))
        if other.id != node.labelled_by and normalize(other.text) != normalize(node.name)
    ]
    return sorted(beside, key=lambda other: other.box.left)


def above(node: Node, scene: Scene) -> list[Node]:
    """Return the nearest texts over a node, from it upwards, as far as a look-alike."""
    column = Box.from_edges(node.box.left, node.box.top - 400, node.box.right, node.box.top + 2)
    over = [o for o in peers(node, scene) if o.box.touches(column) and not o.box.same_row(node.box)]
    alike, texts = look_alikes(node, scene), []
    for other in sorted(over, key=lambda other: -other.box.bottom):
        if other in alike:
            break
        if has_words(other) and other.id != node.labelled_by:
            texts.append(other)
    return texts[:_MAX_ABOVE]


def nearest_names(node: Node, scene: Scene) -> list[Node]:
    """Return one node for each other name on its surface, the nearest first."""
    named = [other for other in peers(node, scene) if other.name and not says(other, node.name, True)]
    by_name = {outline(o.name): o for o in sorted(named, key=lambda other: -other.box.distance(node.box))}
    return sorted(by_name.values(), key=lambda other: other.box.distance(node.box))


def message_of(surface: str, scene: Scene) -> str:
    """Return what a message box asks, be it a window of its own or drawn in one."""
    own = [node for node in scene.nodes if node.surface == surface]
    is_dialog = any(window.id == surface and window.kind == "dialog" for window in scene.surfaces)
    box = [node for node in own if is_dialog or node.region == "dialog"]
    texts = [node.text for node in box if node.role in STATIC and not node.states & {ICON, HIDDEN}]
    return max(texts, key=len, default="") if len(box) <= _MAX_MESSAGE_BOX else ""


def spelled_by(texts: Sequence[str], nodes: Sequence[Node], guessed: bool) -> bool:
    """Return whether each text is whole among the nodes. From pixels, neighbouring texts may be joined or split."""
    if not guessed and all(node.ref for node in nodes):
        return {wording(text) for text in texts} <= {wording(node.text) for node in nodes}
    read = [outline(node.text) for node in nodes]
    runs = {"".join(read[start:end]) for start in range(len(read)) for end in range(start + 1, start + 5)}
    left = [outline(text) for text in texts]
    while left:
        if not (count := next((n for n in range(len(left), 0, -1) if "".join(left[:n]) in runs), 0)):
            return False
        del left[:count]
    return True
