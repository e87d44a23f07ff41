"""Marks the nodes that something else in their own window lies over."""

from collections.abc import Sequence

from mio_cua.scene.geometry import Index
from mio_cua.scene.graph import (
    CHECKABLES,
    CONTAINERS,
    CONTROLS,
    COVERED,
    PICTURES,
    ROW_PARTS,
    STATIC,
    Node,
    fast_replace,
)
from mio_cua.scene.surfaces import free_points

_OPAQUE = CONTROLS | CHECKABLES | ROW_PARTS


def with_covers(nodes: Sequence[Node], order: Sequence[str]) -> list[Node]:
    """`order` has the tree's refs as it lists them. Of two that overlap, toolkits draw the later one on top."""
    places = {ref: place for place, ref in enumerate(order)}
    leaves = Index(node for node in nodes if node.ref and node.role not in CONTAINERS)

    def cover_of(node: Node) -> Node | None:
        if node.source != "tree" or node.role in CONTAINERS | PICTURES | STATIC:
            return None  # its own caption shows, or it takes no input
        others = [
            other
            for other in leaves.touching(node.box)
            if other is not node and other.name != node.name and other.box.share_in(node.box.grown(-1, -1)) < 1
        ]
        if not others:
            return None
        drawn = [other for other in others if _is_drawn_on(other, node)]
        later = [o for o in others if o.role in _OPAQUE and places[o.ref or ""] > places[node.ref or ""]]
        if free_points(node.box, [other.box for other in (*drawn, *later)]):
            return None
        return max((*drawn, *later), key=lambda other: other.box.clip(node.box).area)

    covers = map(cover_of, nodes)
    return [
        fast_replace(node, states=node.states | {COVERED}, covered_by=cover.id) if cover else node
        for node, cover in zip(nodes, covers, strict=True)
    ]


def _is_drawn_on(other: Node, node: Node) -> bool:
    return other.ink is not None and max(other.ink.share_in(node.box), node.box.share_in(other.ink)) > 0.5
