"""Relations between the nodes of one surface: parent, region, row and label."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from mio_cua.scene.geometry import Box, Index
from mio_cua.scene.graph import (
    CHECKABLES,
    CONTAINERS,
    ICON,
    PARAGRAPH,
    STATIC,
    TEXT_INPUTS,
    Element,
    Node,
    fast_replace,
)

_TAKES_LABEL = TEXT_INPUTS | {"combo", "slider", "display", "progress", "list"}
_INLINE = {"text", "link"}
_WIDEST_SPACE = 8
_LONGEST_LABEL = 48
_FURTHEST_LABEL = 300
_TALLEST_FIELD = 64


def relate(nodes: Sequence[Node], elements: Sequence[Element], first_row: int = 0) -> list[Node]:
    """The nodes in reading order, with their relations."""
    element_of = {element.ref: element for element in elements}
    places = {ref: place for place, ref in enumerate(element_of)}
    node_of = {node.ref: node for node in nodes if node.ref}
    containers = [node for node in nodes if node.role in CONTAINERS]
    everything = Index(node for node in nodes if node.role not in CONTAINERS)

    def container_of(node: Node) -> Node | None:
        if not node.ref:
            around = [other for other in containers if other.box.contains(node.box.center)]
            around = [other for other in around if node.role not in CONTAINERS or other.box.area > node.box.area]
            return min(reversed(around), key=lambda other: other.box.area, default=None)
        ref = element_of[node.ref].parent
        while ref in element_of and not (ref in node_of and node_of[ref].role in CONTAINERS):
            ref = element_of[ref].parent
        return node_of.get(ref or "")

    children: dict[int | None, list[Node]] = defaultdict(list)
    for node in nodes:
        parent = container_of(node)
        stated = node_of.get(element_of[node.ref].labelled_by or "") if node.ref else None
        label = stated or _label_beside(node, everything)
        children[parent.id if parent else None].append(
            fast_replace(
                node,
                parent=parent.id if parent else None,
                region=parent.role if parent else "",
                labelled_by=label.id if label else None,
                label=label.text if label else "",
            )
        )

    def rows_under(parent: int | None) -> Iterator[list[Node]]:
        for row in _read_in_order(children[parent], places):
            yield row
            if row[0].role in CONTAINERS:
                yield from rows_under(row[0].id)

    return [fast_replace(node, row=number) for number, row in enumerate(rows_under(None), first_row) for node in row]


def _read_in_order(siblings: Sequence[Node], places: Mapping[str, int]) -> Iterator[list[Node]]:
    """A text that wraps has a box around all its lines, so only the tree knows the order of a paragraph's pieces."""
    runs: list[list[Node]] = []
    for node in sorted((node for node in siblings if node.ref), key=lambda node: places[node.ref or ""]):
        if runs and _flows_on(runs[-1][-1], node):
            runs[-1].append(node)
        else:
            runs.append([node])
    wrapped = {run[0].id: run for run in runs if any(_overlap(*pair) for pair in pairwise(run))}
    within = {node.id for run in wrapped.values() for node in run[1:]}
    for row in rows_of([node for node in siblings if node.id not in within]):
        yield [piece for node in row for piece in wrapped.get(node.id, [node])]


def _flows_on(first: Node, second: Node) -> bool:
    side_by_side = first.box.grown(_WIDEST_SPACE, -2).touches(second.box)
    return {first.role, second.role} <= _INLINE and side_by_side


def _overlap(first: Node, second: Node) -> bool:
    return max(first.box.share_in(second.box), second.box.share_in(first.box)) > 0.5


def rows_of(siblings: Sequence[Node]) -> list[list[Node]]:
    rows: list[list[Node]] = []
    for node in sorted(siblings, key=lambda node: (node.box.top, node.box.left)):
        fitting = (
            row
            for row in reversed(rows[-4:])
            if not {node.role, row[0].role} & CONTAINERS and row[0].box.same_row(node.box)
        )
        if row := next(fitting, None):
            row.append(node)
        else:
            rows.append([node])
    return [sorted(row, key=lambda node: node.box.left) for row in rows]


def _label_beside(node: Node, nodes: Index[Node]) -> Node | None:
    """The text that a person would read as the label of a control that the tree doesn't label."""
    box = node.box
    if node.role in CHECKABLES and not node.text:
        beside = _by_tick(node, nodes)
    elif node.role in _TAKES_LABEL and (node.ref or node.role != "list") and PARAGRAPH not in node.states:
        # The name of a field that was seen in pixels is its placeholder, and says nothing about its label.
        name = node.text if node.ref else ""
        around = nodes.touching(box.grown(_FURTHEST_LABEL, 60))
        texts = [text for text in around if text.role in STATIC and name in ("", text.text.rstrip(":： "), text.text)]
        texts = [text for text in texts if name or len(text.text) <= _LONGEST_LABEL]
        lines = [box]
        if not node.ref and (node.role == "textarea" or box.height > _TALLEST_FIELD):
            # A page sets a label on the baseline of its text area.
            lines = [Box(*box.corner, box.width, 32), Box(box.left, box.bottom - 20, box.width, 24)]
        others = around if not node.ref else ()
        beside = [text for text in texts if any(_stands_before(text, line, others) for line in lines)] or [
            text
            for text in texts
            if 0 <= box.top + 4 - text.box.bottom < text.box.height + (4 if node.ref else 14)
            and abs(text.box.left - box.left) < 16
            and text.box.width < max(box.width + 16, 300)
        ]
    else:
        return None
    return min(beside, key=lambda text: text.box.distance(box), default=None)


def _stands_before(text: Node, box: Box, others: Sequence[Node]) -> bool:
    if not text.box.same_row(box) or not 0 <= box.left + 4 - text.box.right < _FURTHEST_LABEL:
        return False
    between = Box.from_edges(text.box.right, text.box.top, box.left, text.box.bottom)
    return not any(other.role in _TAKES_LABEL and between.contains(other.box.center) for other in others)


def _by_tick(tick: Node, nodes: Index[Node]) -> list[Node]:
    """A box stands just before its label. A switch may stand at the far end of its label's row."""
    box = tick.box
    row = [node for node in nodes.in_row(box) if node.text and ICON not in node.states]
    texts = [node for node in row if node.role in STATIC or (not tick.ref and node.role in ("item", "link"))]
    near = [text for text in texts if text.box.distance(box) < (2 if tick.ref else 2.5) * box.height]
    after = [text for text in near if text.box.left >= box.left]
    if tick.role == "toggle":
        return [] if tick.ref else after or [text for text in texts if text.box.left < box.left]
    return after or near
