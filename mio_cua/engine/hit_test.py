"""Proves that a point belongs to the target, so that nothing over it is pressed in its place."""

from collections.abc import Callable, Sequence

from mio_cua.core.errors import ActionError
from mio_cua.core.messages import tr
from mio_cua.core.textmatch import same_caption
from mio_cua.core.trace import note
from mio_cua.desktop.common.tree_access import Hit
from mio_cua.engine.runtime import Runtime
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import CHECKABLES, CONTAINERS, CONTROLS, ROW_PARTS, TEXT_INPUTS, Element, Node, Scene
from mio_cua.scene.text import describe, quote

_TAKES_CLICKS = CONTROLS | CHECKABLES | TEXT_INPUTS
_MAX_POINTS = 9
_OVERHANG = 24  # pixels at scale 1, by which a control's own label or frame may reach beyond it
_MAX_LABEL_HEIGHT = 64


class Covered(ActionError):
    """Something lies over the target. It may go away by itself."""


def clear_point(runtime: Runtime, node: Node, points: Sequence[Point], reaches: Callable[[Point], bool]) -> Point:
    """Return the first point that the pointer reaches and at which the node gets the click, or raise Covered."""
    # The points come row by row, so a sample of them takes in the edges too.
    sample = (*points[:3], *points[:: max(1, len(points) // _MAX_POINTS)], points[-1])
    cover, ruled_out = "", list[Box]()
    for point in filter(reaches, dict.fromkeys((*sample, next(filter(reaches, points))))):
        if not node.ref or node.role in CONTAINERS:  # what was read from pixels is on top
            note("check", "no hit test is needed: it is a container, or was read from the pixels")
            return point
        if any(box.contains(point) for box in ruled_out):
            continue
        if hit := runtime.desktop.tree.hit_test(node.ref, point):
            if not (over := _cover_in(hit, node, runtime.scale)):
                note("check", "the application's hit test finds the target at the point")
                return point
            cover = cover or _describe_cover(runtime.scene, over, node)
            ruled_out += [part.box for part in over[:1] if part.ref not in hit.ancestors and part.role != "link"]
        elif marked := runtime.scene.by_id.get(node.covered_by or 0):
            cover = cover or describe(marked)
        elif not cover:
            note("check", "the application has no hit test, and the scene shows no cover")
            return point
    raise Covered("{node} is covered by {cover}.", "Close or move that first.", node=describe(node), cover=cover)


def _cover_in(hit: Hit, node: Node, scale: float) -> Sequence[Element]:
    """Return what would get the click instead, innermost first; nothing if that is the node, or acts for it."""
    if any(part.ref == node.ref for part in hit.path):
        return ()
    foreign = [part for part in hit.path if part.ref not in hit.ancestors]
    if not foreign and node.role not in _TAKES_CLICKS:
        return ()  # a text or a row passes its clicks to its container
    if pressed := [part for part in foreign if part.role in _TAKES_CLICKS | ROW_PARTS]:
        is_its_control = pressed[0].role in CHECKABLES | {"button", "link"} and same_caption(pressed[0].name, node.name)
        return () if is_its_control and node.name and node.role not in _TAKES_CLICKS else foreign
    box = (foreign or hit.path[:1])[-1].box
    # Pages hide a tick or a drop-down under a label or a frame of their own drawing; a date holds its parts.
    overhang = round(_OVERHANG * scale)
    is_low = box.height <= max(_MAX_LABEL_HEIGHT * scale, node.box.height + overhang)
    is_label = (node.role in CHECKABLES or not foreign) and is_low
    return () if is_label or box.share_in(node.box.grown(overhang, overhang)) == 1 else foreign or hit.path[:1]


def _describe_cover(scene: Scene, cover: Sequence[Element], node: Node) -> str:
    by_ref = {node.ref: node for node in scene.nodes}
    if known := next((by_ref[part.ref] for part in cover if part.ref in by_ref and part.role not in CONTAINERS), None):
        return describe(known)
    box = cover[-1].box
    own = [n.text for n in scene.nodes if n.ink and n.text and n.id != node.id and n.box.share_in(box) == 1]
    is_backdrop = bool(scene.window and scene.window.box.share_in(box) > 0.5)
    return tr("a panel that shows {text}", text=quote(own[0], 60)) if own and not is_backdrop else tr("an overlay")
