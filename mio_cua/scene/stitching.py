"""Joins the views of a scrolled list into one. Lines are known by their place in the list, since their text repeats."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from mio_cua.scene.geometry import Box, Index
from mio_cua.scene.graph import CONTAINERS, HIDDEN, ICON, PICTURES, Node

SLACK = 4  # pixels by which the box of one line differs between two views
_INDENT = 16  # pixels to a space


class Line(NamedTuple):
    text: str
    box: Box


View = Sequence[Line]


@dataclass(frozen=True)
class Fit:
    """A distance by which the lines of one view may have moved up to make the next."""

    shift: int
    pairs: Sequence[tuple[Line, Line]] = ()  # the same line in both
    misses: int = 0  # lines between those that are in only one


def lines_of(nodes: Sequence[Node], area: Box) -> list[Line]:
    inside = [n for n in nodes if area.contains(n.box.center) and not n.states & {ICON, HIDDEN}]
    parents = {node.parent for node in inside if node.text or node.value}
    return [
        Line(text, node.box)
        for node in inside
        if node.role not in CONTAINERS | PICTURES | {"scrollbar", "password"} and node.id not in parents
        if (text := node.value or node.text)
    ]


def _is_same(upper: Line, lower: Line, shift: int) -> bool:
    """An edge of the view may cut a tall one short."""
    moved = lower.box.moved(0, shift)
    in_place = abs(upper.box.center[1] - moved.center[1]) <= SLACK
    cut = (
        abs(upper.box.height - moved.height) > 2 * SLACK
        and max(upper.box.share_in(moved), moved.share_in(upper.box)) > 0.3
    )
    return upper.text == lower.text and upper.box.touches(moved) and (in_place or cut)


def _pairs(upper: View, lower: Index[Line], shift: int) -> list[tuple[Line, Line]]:
    return [(a, b) for a in upper for b in lower.touching(a.box.moved(0, -shift)) if _is_same(a, b, shift)]


def fits(upper: View, lower: View, changed: Box) -> list[Fit]:
    """The best ones; several where all that the views share repeats. `changed` holds the pixels that differ."""
    upper, lower = ([line for line in view if line.box.touches(changed)] for view in (upper, lower))
    alike = defaultdict(list)
    for line in lower:
        alike[line.text].append(line.box)
    votes = Counter(
        line.box.center[1] - box.center[1]
        for line in upper
        for box in alike[line.text]
        if abs(line.box.left - box.left) <= 2 * SLACK and line.box.center[1] - box.center[1] > SLACK
    )
    found: list[Fit] = []
    index = Index(lower)
    still = {line for pair in _pairs(upper, index, 0) for line in pair}
    for shift, _ in votes.most_common():
        if all(abs(shift - fit.shift) > SLACK for fit in found) and (pairs := _pairs(upper, index, shift)):
            paired = {line for pair in pairs for line in pair} | still
            shared = Box.from_edges(changed.left, changed.top + shift, changed.right, changed.bottom).grown(0, -SLACK)
            lone = [a.box for a in upper if a not in paired] + [b.box.moved(0, shift) for b in lower if b not in paired]
            middle = round(statistics.median(a.box.center[1] - b.box.center[1] for a, b in pairs))
            found.append(Fit(middle, pairs, sum(shared.top <= box.top and box.bottom <= shared.bottom for box in lone)))
    return sorted((fit for fit in found if fit.misses < 2 * len(fit.pairs)), key=lambda fit: -worth(fit))


def worth(fit: Fit) -> float:
    """From 0 to 1. A line that is misread in one view makes two misses."""
    return 2 * len(fit.pairs) / (2 * len(fit.pairs) + fit.misses or 1)


def stitch(views: Sequence[View], joints: Sequence[Fit], area: Box) -> list[Line]:
    """The lines of the whole list, with boxes as if it were all in view. Each stretch is taken from one view alone."""
    if len(views) == 1:
        return list(views[0])
    moving = [line.box for fit in joints for pair in fit.pairs for line in pair]
    span = Box.around(moving) if moving else area
    cuts = [_cut(fit, span) for fit in joints]
    fixed, whole, offset = _fixed(views, joints), [], 0
    last: list[Line] = []
    for place, view in enumerate(views):
        shift = joints[place - 1].shift if place else 0
        offset += shift
        top, bottom = cuts[place - 1] - shift if place else area.top, cuts[place] if place < len(cuts) else area.bottom
        own = [line for line in view if top <= line.box.center[1] < bottom and line not in fixed[place]]
        placed = [Line(line.text, line.box.moved(0, offset)) for line in own]
        taken = Index(last)
        last = [line for line in placed if not any(_is_same(old, line, 0) for old in taken.touching(line.box))]
        whole += last
        last = placed or whole[-1:]
    return whole


def _cut(fit: Fit, span: Box) -> int:
    """Just above the shared line that is farthest from both views' edges, in the upper view."""
    middle = span.center[1] + fit.shift // 2
    return min((upper.box.top for upper, _ in fit.pairs), key=lambda top: abs(top - middle), default=middle)


def _fixed(views: Sequence[View], joints: Sequence[Fit]) -> list[set[Line]]:
    """For each view, the lines that belong to the window around the list: they stay in place, and never move along."""
    moving = {line for fit in joints for pair in fit.pairs for line in pair}
    places = [line.box for line in moving]
    span = Box.around(places) if places else Box(0, 0, 0, 0)
    stays = [{a for a, _ in _pairs(one, Index(other), 0)} for one, other in pairwise([*views, views[-2]])]
    everywhere = set(views[0])
    for view in views[1:]:
        everywhere = {a for a, _ in _pairs(list(everywhere), Index(view), 0)}
    always = Index(everywhere - moving)
    columns = {(line.text, line.box.left) for line in moving}
    return [
        {
            line
            for line in stayed - moving
            if any(_is_same(other, line, 0) for other in always.touching(line.box))
            or not (span.touches(line.box) or (line.text, line.box.left) in columns or _in_column(line.box, span))
        }
        for stayed in stays
    ]


def _in_column(box: Box, span: Box) -> bool:
    return box.left < span.right and span.left < box.right


def as_text(lines: Sequence[Line], indent: bool = False) -> str:
    """A line for each row, with a tab between its parts."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.center[1]):
        if rows and rows[-1][0].box.same_row(line.box):
            rows[-1].append(line)
        else:
            rows.append([line])
    margin = min((line.box.left for line in lines), default=0)
    ordered = [sorted(row, key=lambda line: line.box.left) for row in rows]
    return "\n".join(
        " " * ((row[0].box.left - margin) // _INDENT * indent) + "\t".join(line.text for line in row) for row in ordered
    )
