"""Marks the nodes that something else in their own window lies over."""

from collections.abc import Sequence

from mio_cua.scene.geometry import Index
from mio_cua.scene.graph import (
    CHECKABLES,
    CONTAINERS,
    CONTROLS,
    PICTURES,
    ROW_PARTS,
    STATIC,
    Element,
    Node,
    fast_replace,
)
from mio_cua.scene.surfaces import free_points

_OPAQUE = CONTROLS | CHECKABLES | ROW_PARTS


def without_overlaid(elements: Sequence[Element]) -> list[Element]:
    """Drop what lies under a list that hangs out of a toolbar, as an address bar's suggestions may."""
    toolbars = {element.ref: element.box for element in elements if element.role == "toolbar"}
    kept = list(elements)
    for hanging in (e for e in elements if e.role == "list" and e.parent in toolbars):
        if hanging.box.share_in(toolbars[hanging.parent or ""]) < 0.5:
            own = hanging.ref, hanging.parent
            kept = [e for e in kept if e.parent in own or e.role in CONTAINERS or e.box.share_in(hanging.box) < 0.5]
    return kept


def with_covers(nodes: Sequence[Node], order: Sequence[str]) -> list[Node]:
    """Mark covered nodes. Of two that overlap, toolkits draw on top the later in `order`, the tree's refs."""
    indices = {ref: index for index, ref in enumerate(order)}
    leaves = Index(node for node in nodes if node.in_tree and node.role not in CONTAINERS)

    def cover_of(node: Node) -> Node | None:
        if node.source != "tree" or node.role in CONTAINERS | PICTURES | STATIC:
            return None  # its own caption shows, or it takes no input
        near = leaves.touching(node.box)
        others = [other for other in near if other.name != node.name and other.box.share_in(node.box.grown(-1)) < 1]
        index = indices[node.ref or ""]
        rows = [
            o for o in others if o.role in ROW_PARTS and indices[o.ref or ""] < index and node.box.share_in(o.box) == 1
        ]
        if not (others := [other for other in others if other not in rows]):  # a row's text may be its control's
            return None
        drawn = [other for other in others if other.ink and other.ink.overlap(node.box) > 0.5]
        later = [o for o in others if o.role in _OPAQUE and indices[o.ref or ""] > index]
        if free_points(node.box, [other.box for other in (*drawn, *later)]):
            return None
        return max((*drawn, *later), key=lambda other: other.box.clip(node.box).area)

    return [
        fast_replace(node, states=node.states | {"covered"}, covered_by=cover.id) if (cover := cover_of(node)) else node
        for node in nodes
    ]
