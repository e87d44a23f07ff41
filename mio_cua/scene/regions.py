"""Groups nodes that were seen in pixels alone into bars, tables, lists, sidebars and dialogs."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import ICON, Node, Role, Shape, Window, fast_replace
from mio_cua.scene.relations import rows_of
from mio_cua.scene.thresholds import LAYOUT, Layout, scaled

_Region = tuple[Role, Box]
_BARS: dict[Role, Role] = {"menubar": "menu", "tabs": "tab"}


def with_regions(surface: Window, nodes: Sequence[Node], shapes: Sequence[Shape]) -> list[Node]:
    """Add a container for each region. Plain text in a table becomes a cell, and in a list an item."""
    window, layout = surface.box, scaled(LAYOUT, surface.scale)
    buttons = [node.box.center for node in nodes if node.role == "button"]
    dialogs = [s.box for s in shapes if s.kind == "dialog" and any(map(s.box.contains, buttons))]
    panels: list[_Region] = [("dialog", box) for box in dialogs]
    panels += [("sidebar", box) for box in _sidebars(window, nodes, shapes, layout) if not panels]
    regions, left = list(panels), [node for node in nodes if node.role != "scrollbar"]
    for _, panel in [*panels, ("", window)]:
        rows = rows_of([node for node in left if panel.contains(node.box.center)])
        left = [node for node in left if not panel.contains(node.box.center)]
        tables = list(_tables(rows))
        rows = [row for row in rows if not any(box.contains(row[0].box.center) for box in tables)]
        regions += [("table", box) for box in tables] + [bar for row in rows for bar in _bars(row)]
        regions += [("list", box) for box in _lists(rows, layout)]
    regions = [(role, box.grown(layout.margin_px).clip(window)) for role, box in regions]
    parts = [("cell" if role == "table" else "item", box) for role, box in regions if role in ("table", "list")]

    def placed(node: Node) -> Node:
        role = node.role == "text" and next((part for part, box in parts if box.contains(node.box.center)), None)
        return fast_replace(node, role=role) if role else node

    return [*map(placed, nodes), *(Node(role, "", box, surface.id) for role, box in regions)]


def _sidebars(window: Box, nodes: Sequence[Node], shapes: Sequence[Shape], layout: Layout) -> Iterator[Box]:
    narrowest, widest = layout.sidebar_width
    edges = [shape.box for shape in shapes if shape.kind == "divider"]
    on_left = [Box.from_edges(window.left, edge.top, edge.left, edge.bottom) for edge in edges]
    on_right = [Box.from_edges(edge.right, edge.top, window.right, edge.bottom) for edge in edges]
    for sides in (on_left, on_right):
        narrow = [box for box in sides if narrowest < box.width / window.width < widest]
        yield from [box for box in sorted(narrow, key=lambda box: -box.area) if _stands_alone(box, nodes, layout)][:1]


def _stands_alone(side: Box, nodes: Sequence[Node], layout: Layout) -> bool:
    # A table's column has an edge too, but its rows run on beyond it.
    inside = [node.box for node in nodes if side.contains(node.box.center) and node.role != "scrollbar"]
    offsets = range(-layout.margin_px, layout.margin_px + 1)
    beyond = {n.box.center[1] + dy for n in nodes if not side.contains(n.box.center) for dy in offsets}
    running_on = sum(box.center[1] in beyond for box in inside)
    whole = all(box.share_in(side) > layout.in_sidebar for box in inside)
    return len(inside) >= layout.min_items and whole and running_on < layout.table_rows * len(inside)


def _bars(row: Sequence[Node]) -> Iterator[_Region]:
    for bar, role in _BARS.items():
        if len(members := [node.box for node in row if node.role == role]) >= 2:
            yield bar, Box.around(members)
            return
    tools = [node.box for node in row if node.role == "button" and ICON in node.states]
    if len(tools) >= max(LAYOUT.min_items, len(row) / 2):
        yield "toolbar", Box.around(node.box for node in row)


def _tables(rows: Sequence[Sequence[Node]]) -> Iterator[Box]:
    for index, head in enumerate(rows):
        if not _is_head(head):
            continue
        body, pitch = [head], LAYOUT.header_pitch * max(node.box.height for node in head)
        for row in rows[index + 1 :]:
            step = row[0].box.center[1] - body[-1][0].box.center[1]
            if _is_head(row) or step > pitch:
                break
            if len(body) == 2:
                pitch = LAYOUT.pitch_growth * step
            body.append(row)
        if len(body) > 1:
            yield Box.around(node.box for row in body for node in row)


def _is_head(row: Sequence[Node]) -> bool:
    return sum(node.role == "header" for node in row) >= max(2, len(row) / 2)


def _lists(rows: Sequence[Sequence[Node]], layout: Layout) -> Iterator[Box]:
    """Find lone lines of text under each other, evenly spaced, and further apart than a paragraph's."""
    run: list[Box] = []
    for row in [*rows, []]:
        words = [node for node in row if ICON not in node.states]
        box = words[0].box if len(words) == 1 and words[0].role == "text" else None
        if box and _continues(run, box, layout):
            run.append(box)
            continue
        if len(run) >= layout.min_items and _pitch(run) >= layout.list_pitch[0] * max(item.height for item in run):
            yield Box.around(run)
        run = [box] if box else []


def _pitch(run: Sequence[Box]) -> float:
    return median(b.center[1] - a.center[1] for a, b in pairwise(run))


def _continues(run: Sequence[Box], box: Box, layout: Layout) -> bool:
    if not run or abs(box.left - run[-1].left) > layout.indent_px:
        return False
    step = box.center[1] - run[-1].center[1]
    if len(run) == 1:
        return step < layout.list_pitch[1] * box.height
    return abs(step - _pitch(run)) <= layout.slack_px + step // 8
