"""Relates the nodes of one surface by parent, region, row and label."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import pairwise

from mio_cua.scene.geometry import Box, Index
from mio_cua.scene.graph import CHECKABLES, CONTAINERS, ICON, PARENTS, STATIC, TEXT_INPUTS, Element, Node, fast_replace
from mio_cua.scene.thresholds import LAYOUT, Layout, scaled

_TAKES_LABEL = TEXT_INPUTS | {"combo", "slider", "display", "progress", "list"}
_INLINE = {"text", "link"}


def relate(nodes: Sequence[Node], elements: Sequence[Element], first_row: int = 0, scale: float = 1) -> list[Node]:
    layout = scaled(LAYOUT, scale)
    element_of = {element.ref: element for element in elements}
    indices = {ref: index for index, ref in enumerate(element_of)}
    node_of = {node.ref: node for node in nodes if node.ref}
    containers = [node for node in nodes if node.role in PARENTS]
    everything = Index(node for node in nodes if node.role not in CONTAINERS)

    def container_of(node: Node) -> Node | None:
        if not node.ref:
            around = [other for other in containers if other.box.contains(node.box.center)]
            around = [other for other in around if node.role not in CONTAINERS or other.box.area > node.box.area]
            return min(reversed(around), key=lambda other: other.box.area, default=None)
        ref = element_of[node.ref].parent
        while ref in element_of and not (ref in node_of and node_of[ref].role in PARENTS):
            ref = element_of[ref].parent
        return node_of.get(ref or "")

    parents = {node.id: container_of(node) for node in nodes}
    holders = {node.id for node in nodes if node.role in CONTAINERS} | {p.id for p in parents.values() if p}
    children: dict[int | None, list[Node]] = defaultdict(list)
    for node in nodes:
        parent = parents[node.id]
        stated = node_of.get(element_of[node.ref].labelled_by or "") if node.ref else None
        label = stated or _label_beside(node, everything, parents, layout)
        key, region = (parent.id, parent.role) if parent else (None, "")
        label_id, name = (label.id, label.text or label.shown_as) if label else (None, "")
        # A label says it better than a tooltip, unless it is a mere letter, such as "W:".
        text = "" if _is_described(node) and len(name) > 2 else node.text
        children[key].append(fast_replace(node, text=text, parent=key, region=region, labelled_by=label_id, label=name))

    def rows_under(parent: int | None) -> Iterator[list[Node]]:
        for row in _read_in_order(children[parent], indices, holders, layout):
            yield row
            if row[0].id in holders:
                yield from rows_under(row[0].id)

    return [fast_replace(node, row=number) for number, row in enumerate(rows_under(None), first_row) for node in row]


def _read_in_order(
    siblings: Sequence[Node], indices: Mapping[str, int], holders: Container[int], layout: Layout
) -> Iterator[list[Node]]:
    # A text that wraps has a box around all its lines, so only the tree knows the order of a paragraph's pieces.
    runs: list[list[Node]] = []
    for node in sorted((node for node in siblings if node.in_tree), key=lambda node: indices[node.ref or ""]):
        is_inline = runs and {runs[-1][-1].role, node.role} <= _INLINE
        if is_inline and runs[-1][-1].box.grown(layout.space_px, -layout.margin_px).touches(node.box):
            runs[-1].append(node)
        else:
            runs.append([node])
    wrapped = {run[0].id: run for run in runs if any(a.box.overlap(b.box) > 0.5 for a, b in pairwise(run))}
    within = {node.id for run in wrapped.values() for node in run[1:]}
    for row in rows_of([node for node in siblings if node.id not in within], holders):
        yield [piece for node in row for piece in wrapped.get(node.id, [node])]


def rows_of(siblings: Sequence[Node], holders: Container[int] = ()) -> list[list[Node]]:
    """Group the nodes into rows. A container, and any other node with an id in `holders`, has one of its own."""

    def stands_alone(node: Node) -> bool:
        return node.role in CONTAINERS or node.id in holders

    rows: list[list[Node]] = []
    for node in sorted(siblings, key=lambda node: (node.box.top, node.box.left)):
        fitting = (row for row in reversed(rows[-4:]) if not (stands_alone(node) or stands_alone(row[0])))
        if row := next((row for row in fitting if row[0].box.same_row(node.box)), None):
            row.append(node)
        else:
            rows.append([node])
    return [sorted(row, key=lambda node: node.box.left) for row in rows]


def _is_described(node: Node) -> bool:
    """Return whether the node's text was cut from its tooltip."""
    return bool(node.text) and node.tooltip.startswith(node.text)


def _label_beside(node: Node, nodes: Index[Node], parents: Mapping[int, Node | None], layout: Layout) -> Node | None:
    """Return the text that a person would read as the label of a control that the tree doesn't label."""
    beside = []
    if node.role in CHECKABLES and not node.text:
        beside = _by_tick(node, nodes)
    elif node.shown_as and node.value and not node.value_is_read:
        return None  # it draws its label in itself
    elif node.role in _TAKES_LABEL and (node.in_tree or node.role != "list") and "paragraph" not in node.states:
        beside = _by_field(node, nodes, layout)
        if node.in_tree:  # a text in another toolbar or pane belongs to something there
            own = parents[node.id]
            beside = [t for t in beside if not t.in_tree or parents[t.id] is own or t.box.same_row(node.box)]
    return min(beside, key=lambda text: text.box.distance(node.box), default=None)


def _by_field(field: Node, nodes: Index[Node], layout: Layout) -> list[Node]:
    box, slack, reach = field.box, layout.slack_px, layout.label_left_px
    # The name of a field that was seen in pixels is its placeholder, and says nothing about its label.
    name = field.text if field.in_tree and not _is_described(field) else ""
    around = nodes.touching(box.grown(reach, layout.label_above_px))
    texts = [text for text in around if text.role in STATIC and name in ("", text.text.rstrip(":： "), text.text)]
    texts = [text for text in texts if name or len(text.text) <= layout.label_chars]
    joined = [other for other in around if _is_joined(other, field, layout)]
    if not name and (sliders := [n for n in joined if n.role == "slider" and n.shown_as]):
        return sliders
    others = [n for n in around if n not in joined and (n.role in _TAKES_LABEL or _is_wide_button(n))]
    lines = [box]
    if not field.in_tree and (field.role == "textarea" or box.height > layout.field_px):
        # A page sets a label on the baseline of its text area.
        last = Box.from_edges(box.left, box.bottom - layout.last_line_px, box.right, box.bottom + slack)
        lines = [box._replace(height=layout.first_line_px), last]

    def is_before(text: Box) -> bool:
        if not any(map(text.same_row, lines)) or not 0 <= box.left + slack - text.right < reach:
            return False
        between = Box.from_edges(text.right, text.top, box.left, text.bottom)
        return bool(name) or not any(between.grown(0, slack).contains(other.box.center) for other in others)

    def is_above(text: Box) -> bool:
        near = 0 <= box.top + slack - text.bottom < text.height + (slack if field.in_tree else layout.label_gap_px)
        indent = layout.label_indent_px
        return near and abs(text.left - box.left) < indent and text.width < max(box.width + indent, reach)

    return [text for text in texts if is_before(text.box)] or [text for text in texts if is_above(text.box)]


def _is_joined(first: Node, second: Node, layout: Layout) -> bool:
    """Return whether they are one control to a person: a slider and its number, or an entry and its arrow."""
    gaps = {("slider", "field"): layout.space_px, ("field", "combo"): 0}
    reach = gaps.get((first.role, second.role))
    is_next = reach is not None and -layout.slack_px <= second.box.left - first.box.right <= reach
    return is_next and second.in_tree and first.box.same_row(second.box)


def _is_wide_button(node: Node) -> bool:
    # A small one, between a label and its field, offers help.
    return node.in_tree and node.role in ("button", "toggle") and node.box.width > 2 * node.box.height


def _by_tick(tick: Node, nodes: Index[Node]) -> list[Node]:
    # A box stands just before its label. A switch may stand at the far end of its label's row.
    box = tick.box
    row = [node for node in nodes.in_row(box) if node.text and ICON not in node.states]
    texts = [node for node in row if node.role in STATIC or (not tick.in_tree and node.role in ("item", "link"))]
    near = [text for text in texts if text.box.distance(box) < (2 if tick.in_tree else 2.5) * box.height]
    after = [text for text in near if text.box.left >= box.left]
    if tick.role == "toggle":
        return [] if tick.in_tree else after or [text for text in texts if text.box.left < box.left]
    return after or near
