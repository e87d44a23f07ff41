"""Mends the detector's lines of text: parts a label from the field that it touches, and joins the pieces of a line."""

from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar

from mio_cua.scene.geometry import Box, Index
from mio_cua.vision import ink
from mio_cua.vision.images import Image

_WIDEST_SPACE = 0.68  # in heights of the line
_NARROWEST = 4


class TextLine(Protocol):
    @property
    def box(self) -> Box: ...

    @property
    def crop(self) -> Image: ...


L = TypeVar("L", bound=TextLine)


def walls_by(line: Box, walls: Sequence[Box]) -> list[Box]:
    near = line.grown(ink.MOST_REACH, 0)
    return sorted(w for w in walls if near.left < w.left < near.right and w.top < line.center[1] < w.bottom)


def parted(line: Box, walls: Sequence[Box], whole: Box) -> Iterator[tuple[Box, Box]]:
    """The pieces of a line between the walls of fields, each with the part of the picture that is its own."""
    edges = [whole.left, *(x for wall in walls_by(line, walls) for x in (wall.left, wall.right)), whole.right]
    for left, right in zip(edges[::2], edges[1::2], strict=True):
        room = Box.from_edges(left, whole.top, right, whole.bottom)
        if (piece := line.clip(room)).width >= min(line.width, _NARROWEST):
            yield piece, room


def runs(lines: Sequence[L], walls: Sequence[Box]) -> list[list[L]]:
    """Pieces in one colour with no more than a space between them belong together."""
    index = Index(lines)
    run_of: dict[int, list[L]] = {}
    for line in sorted(lines, key=lambda line: line.box.left):
        near = index.touching(line.box.grown(line.box.height, 0))
        before = (other for other in near if id(other) in run_of and _runs_on(other, line, walls))
        run_of[id(line)] = next((run_of[id(other)] for other in before), [])
        run_of[id(line)].append(line)
    return list({id(run): run for run in run_of.values()}.values())


def _runs_on(first: TextLine, second: TextLine, walls: Sequence[Box]) -> bool:
    low, high = sorted((first.box.height, second.box.height))
    near = first.box.same_row(second.box) and second.box.left - first.box.right <= _WIDEST_SPACE * high
    walled = any(first.box.left < wall.left < second.box.right for wall in walls_by(second.box, walls))
    return near and not walled and high < 1.6 * low and ink.in_same_colours(first.crop, second.crop)
