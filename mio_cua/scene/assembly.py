"""Assembles a scene's nodes from what was read."""

from collections.abc import Mapping, Sequence

from mio_cua.scene.candidates import candidates
from mio_cua.scene.covering import with_covers
from mio_cua.scene.fusion import fuse
from mio_cua.scene.graph import Drawn, Element, Node, Shape, Window, fast_replace
from mio_cua.scene.identity import Identities
from mio_cua.scene.regions import with_regions
from mio_cua.scene.relations import relate
from mio_cua.scene.surfaces import blocked, covers, uncovered
from mio_cua.scene.thresholds import LAYOUT, scaled


def assemble(
    surfaces: Sequence[Window], elements: Sequence[Element], drawn: Mapping[str, Sequence[Drawn]], ids: Identities
) -> tuple[Node, ...]:
    """Return the nodes in reading order, the topmost surface first."""
    inert = blocked(surfaces)
    nodes: list[Node] = []
    for surface in reversed(surfaces):
        own, seen = [element for element in elements if element.surface == surface.id], drawn.get(surface.id, ())
        above = covers(surface.id, surfaces)
        fused = fuse(surface.id, surface.scale, own, seen)
        if not own and surface.kind in ("window", "dialog"):
            fused = with_regions(surface, fused, [part for part in seen if isinstance(part, Shape)])
        row_px = scaled(LAYOUT, surface.scale).row_px
        fused.sort(key=lambda node: (node.box.center[1] // row_px, node.box.left))
        # Covered nodes get their ids too, so that they have the same ones when the menu closes.
        visible = [node for node in ids.assign(surface, fused) if uncovered(node.box, above)]
        visible = with_covers(visible, [element.ref for element in own]) if own else visible
        for node in relate(visible, own, nodes[-1].row + 1 if nodes else 0, surface.scale):
            marked = fast_replace(node, states=node.states | {"blocked"}) if surface.id in inert else node
            nodes.append(fast_replace(marked, actions=candidates(marked)))
    return tuple(nodes)
