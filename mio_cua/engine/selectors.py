"""What a call points at, and where on it the pointer lands."""

from dataclasses import dataclass

from mio_cua.core.errors import ActionError
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import CHECKABLES, CONTROLS, ICON, STATIC, Node, NodeAction, Scene, Window
from mio_cua.scene.surfaces import blocked, covers, free_points
from mio_cua.scene.targets import Query, find, in_another_row, suggestions
from mio_cua.scene.text import describe

_MAX_TICK_HEIGHT = 80  # pixels


@dataclass(frozen=True)
class ResolvedTarget:
    node: Node
    point: Point | None = None  # only where the call gave coordinates
    end: "ResolvedTarget | None" = None  # of a drag


@dataclass(frozen=True)
class Selector:
    """One way of pointing: an id, a text, or coordinates."""

    element_id: int | None = None
    query: Query | None = None
    point: Point | None = None

    @classmethod
    def of(cls, element_id: int | None, query: Query | None, x: int | None, y: int | None) -> "Selector":
        return cls(element_id or None, query, None if x is None or y is None else (x, y))

    @property
    def is_given(self) -> bool:
        return any(way is not None for way in (self.element_id, self.query, self.point))

    def __str__(self) -> str:
        return f"[{self.element_id}]" if self.element_id is not None else str(self.query or self.point or "")

    def resolve(self, scene: Scene, shown: Scene, action: NodeAction | None) -> ResolvedTarget | None:
        if self.element_id is not None:
            return ResolvedTarget(_same_node(self.element_id, scene, shown, action))
        if self.query:
            return ResolvedTarget(find(scene, self.query, action))
        return _at_point(self.point, scene, shown) if self.point else None


def _same_node(id_: int, scene: Scene, shown: Scene, action: NodeAction | None) -> Node:
    meant, node = shown.by_id.get(id_), scene.by_id.get(id_)
    if not meant:
        raise ActionError("There is no node {id}.", "Nearest: {nodes}", id=id_, nodes=suggestions(scene, "", action))
    if node and action and in_another_row(meant, shown, scene):
        raise ActionError("{node} is now in another row.", "Look again.", node=describe(meant))
    if not node or (action and _caption(node) != _caption(meant)):
        near = suggestions(scene, meant.name, action)
        raise ActionError("{node} is no longer on screen.", "Nearest: {nodes}", node=describe(meant), nodes=near)
    if action and action not in node.actions:
        why = ", ".join(node.actions or node.states & {"disabled", "blocked"})
        fields = {"node": describe(node), "action": action, "why": why, "nodes": suggestions(scene, meant.name, action)}
        raise ActionError("{node} doesn't offer {action} ({why}).", "Nearest: {nodes}", **fields)
    return node


def _caption(node: Node) -> str:
    """Return its text, but for our guess at the picture of a control that the tree knows."""
    return "" if node.in_tree and ICON in node.states else node.text


def _at_point(point: Point, scene: Scene, shown: Scene) -> ResolvedTarget:
    surface, node = scene.surface_at(point), scene.node_at(point)
    if not surface or surface.id in blocked(scene.surfaces):
        raise ActionError("The point is outside the part of the window that takes input.")
    was, meant = shown.surface_at(point), shown.node_at(point)
    if not was or (was.id, was.box) != (surface.id, surface.box) or (meant and meant.id) != (node and node.id):
        raise ActionError("What lies at that point has changed since the last look.")
    if node and not node.actions:
        raise ActionError("{node} is disabled.", node=describe(node))
    return ResolvedTarget(node or surface.as_node("canvas"), point)


def resolve_again(target: ResolvedTarget, scene: Scene, before: Scene) -> ResolvedTarget:
    """Return the same target in a later scene. Raise ActionError if it is no longer what it was."""
    selector = Selector(point=target.point) if target.point else Selector(target.node.id or None)
    seen = scene.by_id.get(target.node.id)
    # A cursor beside it can add a letter to what is read from pixels.
    old = target.node.text
    reread = seen and not seen.ref and (seen.text.startswith(old) or old.startswith(seen.text))
    now = selector.resolve(scene, before, None if reread else "hover") or target
    return ResolvedTarget(now.node, now.point, target.end and resolve_again(target.end, scene, before))


def surface_of(node: Node, scene: Scene) -> Window:
    if not (surface := scene.surface_of(node)):
        raise ActionError("{node} is no longer on screen.", node=describe(node))
    return surface


def points_on(target: ResolvedTarget, scene: Scene) -> list[Point]:
    """Return points that hit this node, if possible clear of the nodes inside it and the controls across it."""
    node = target.node
    if target.point:
        return [target.point]
    near = [other for other in scene.nodes if other.surface == node.surface and other.box.touches(node.box)]
    inner = [other.box for other in near if other.box.area < node.box.area]
    across = [other.box for other in near if other.role in CONTROLS and node.box.share_in(other.box) < 0.9]
    above = covers(node.surface, scene.surfaces)
    for obstacles in (above + inner + across, above + inner, above):
        if points := [point for box in _clickable_parts(node) for point in free_points(box, obstacles)]:
            return points
    return []


def _clickable_parts(node: Node) -> list[Box]:
    """Return where a click works: the box of a heading, link, expander or row may be far wider than that."""
    box, ink = node.box, node.ink if node.ink and node.ink.area else None
    if node.role in ("checkbox", "radio") and box.height > _MAX_TICK_HEIGHT:  # a group, whose title has the tick
        return [Box(box.left, box.top, _MAX_TICK_HEIGHT // 2, _MAX_TICK_HEIGHT // 4), box]
    if ink and node.role in STATIC | {"link"}:
        return [ink]
    if ink and node.role in CHECKABLES | {"button", "item"} and box.width > 2 * ink.width + 2 * box.height:
        return [ink, box]
    if node.role == "field" and node.in_tree and 2 * box.height < box.width <= 6 * box.height:
        return [Box(*box.corner, box.width * 2 // 5, box.height), box]  # a spin box's buttons may reach its middle
    if not ink and node.role in ("checkbox", "radio"):
        return [Box(*box.corner, min(box.width, box.height), box.height), box]
    return [box]
