"""Tells which entry of a column a control belongs to, where each entry takes several rows, as a card does."""

from collections.abc import Sequence
from typing import Literal

from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import CONTAINERS, Node, Scene

Side = Literal["above", "below", "either", "unknown"]

_ALIGNED = 8  # pixels
_CLEARLY = 1.25  # the space between entries against that within one


def subject_side(scene: Scene, control: Node, subject: Node, controls: Sequence[Node]) -> Side:
    """Return on which side of the control its own subject is, among the nodes that are like `subject`.

    The nearest is often the wrong one: a card's title is closer to the previous card's button than to its own.
    """
    span = Box.around((control.box, subject.box))
    column = [n for n in scene.nodes if n.surface == control.surface and n.role not in CONTAINERS and _within(n, span)]
    peers = [node for node in column if _is_like(node, subject) and node not in controls]
    above = max((node for node in peers if node.box.center[1] < control.box.top), key=_top, default=None)
    below = min((node for node in peers if node.box.center[1] > control.box.bottom), key=_top, default=None)
    if not (above and below):
        return "either"
    space_above, space_below = _widest_space(above, control, column), _widest_space(control, below, column)
    if space_below > _CLEARLY * space_above + 2:
        return "above"
    if subject.role == "heading":  # it starts its section
        return "above"
    if space_above > _CLEARLY * space_below + 2:
        return "below"
    tops = [_top(node) for node in controls if _within(node, span)]
    if len(peers) != len(tops) or len(tops) < 2:
        return "unknown"
    return "above" if min(map(_top, peers)) < min(tops) else "below"


def _top(node: Node) -> int:
    return node.box.top


def _within(node: Node, span: Box) -> bool:
    return node.box.left < span.right and node.box.right > span.left


def _is_like(node: Node, subject: Node) -> bool:
    is_aligned = abs(node.box.left - subject.box.left) < _ALIGNED or abs(node.box.center[0] - subject.box.center[0]) < 2
    return is_aligned and node.role == subject.role and bool(node.text or node.value)


def _widest_space(upper: Node, lower: Node, column: Sequence[Node]) -> int:
    """Return the tallest empty band between two nodes."""
    between = [
        node for node in column if upper.box.top < node.box.top <= lower.box.top and node.box.bottom <= lower.box.bottom
    ]
    widest, bottom = 0, upper.box.bottom
    for node in sorted(between, key=_top):
        widest, bottom = max(widest, node.box.top - bottom), max(bottom, node.box.bottom)
    return widest
