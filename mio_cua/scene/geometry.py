"""Defines boxes and points, in physical screen pixels, which may be negative."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, Protocol, TypeVar

Point = tuple[int, int]
_BAND, _FAR = 32, 1 << 32  # pixels


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @classmethod
    def from_edges(cls, left: int, top: int, right: int, bottom: int) -> "Box":
        return cls(left, top, max(0, right - left), max(0, bottom - top))

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*((b.left, b.top, b.right, b.bottom) for b in boxes), strict=True)
        return cls.from_edges(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def center(self) -> Point:
        return self.left + self.width // 2, self.top + self.height // 2

    def contains(self, point: Point) -> bool:
        left, top, width, height = self
        return left <= point[0] < left + width and top <= point[1] < top + height

    def touches(self, other: "Box") -> bool:
        x, y, width, height = self
        other_x, other_y, other_width, other_height = other
        return -other_height < other_y - y < height and -other_width < other_x - x < width

    def clip(self, other: "Box") -> "Box":
        x, y, width, height = self
        other_x, other_y, other_width, other_height = other
        left, top = max(x, other_x), max(y, other_y)
        right, bottom = min(x + width, other_x + other_width), min(y + height, other_y + other_height)
        return Box(left, top, max(0, right - left), max(0, bottom - top))

    def share_in(self, other: "Box") -> float:
        """Return the share of this box that lies in the other."""
        x, y, width, height = self
        other_x, other_y, other_width, other_height = other
        across = min(x + width, other_x + other_width) - max(x, other_x)
        down = min(y + height, other_y + other_height) - max(y, other_y)
        return across * down / (width * height) if across > 0 and down > 0 else 0.0

    def overlap(self, other: "Box") -> float:
        """Return the larger of the shares that the two boxes have in each other."""
        return max(self.share_in(other), other.share_in(self))

    def moved(self, dx: int, dy: int) -> "Box":
        return Box(self.left + dx, self.top + dy, self.width, self.height)

    def grown(self, dx: int, dy: int | None = None) -> "Box":
        dy = dx if dy is None else dy
        left, top, width, height = self
        return Box(left - dx, top - dy, max(0, width + 2 * dx), max(0, height + 2 * dy))

    def relative_to(self, other: "Box") -> "Box":
        return self.moved(-other.left, -other.top)

    def same_row(self, other: "Box") -> bool:
        _, y, _, height = self
        _, other_y, _, other_height = other
        shared = min(y + height, other_y + other_height) - max(y, other_y)
        low, high = (height, other_height) if height < other_height else (other_height, height)
        return shared > 0.6 * low and high <= 4 * low

    def distance(self, other: "Box") -> float:
        """Return the gap between the nearest edges."""
        dx = max(self.left - other.right, other.left - self.right, 0)
        dy = max(self.top - other.bottom, other.top - self.bottom, 0)
        return float((dx * dx + dy * dy) ** 0.5)

    @property
    def corner(self) -> Point:
        return self.left, self.top

    @property
    def slices(self) -> tuple[slice, slice]:
        """Return the index into an image whose origin is 0, 0."""
        return slice(max(0, self.top), max(0, self.bottom)), slice(max(0, self.left), max(0, self.right))


def merged(boxes: Iterable[Box], should_merge: Callable[[Box, Box], bool]) -> list[Box]:
    kept: list[Box] = []
    for box in boxes:
        while other := next((other for other in kept if should_merge(box, other)), None):
            kept.remove(other)
            box = Box.around((other, box))
        kept.append(box)
    return kept


class Placed(Protocol):
    @property
    def box(self) -> Box: ...


P = TypeVar("P", bound=Placed)


class Index(Generic[P]):
    """Finds things by position, in the order in which they were given."""

    def __init__(self, things: Iterable[P]) -> None:
        self._things = list(things)
        self._bands: dict[int, list[tuple[int, int, int, int, int]]] = defaultdict(list)  # an index and four edges
        for index, thing in enumerate(self._things):
            left, top, width, height = thing.box
            entry = index, left, top, left + width, top + height
            for band in range(top // _BAND, (top + height) // _BAND + 1):
                self._bands[band].append(entry)

    def touching(self, box: Box) -> list[P]:
        # An observation asks this thousands of times, so Box.touches is spelled out.
        x, y, width, height = box
        far_x, far_y, bands = x + width, y + height, self._bands
        found = {
            index
            for band in range(y // _BAND, far_y // _BAND + 1)
            for index, left, top, right, bottom in bands.get(band, ())
            if left < far_x and x < right and top < far_y and y < bottom
        }
        return [self._things[index] for index in sorted(found)] if found else []

    def in_row(self, box: Box) -> list[P]:
        row = Box(-_FAR, box.top, 2 * _FAR, box.height)
        return [thing for thing in self.touching(row) if thing.box.same_row(box)]


class Viewport(NamedTuple):
    origin: Point = (0, 0)
    scale: float = 1.0

    def to_picture(self, box: Box) -> Box:
        return Box(*(round(number * self.scale) for number in box.moved(-self.origin[0], -self.origin[1])))

    def to_screen(self, x: float, y: float) -> Point:
        return self.origin[0] + round(x / self.scale), self.origin[1] + round(y / self.scale)
