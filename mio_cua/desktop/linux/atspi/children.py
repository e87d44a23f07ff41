"""Chooses which children to read, where there are too many."""

import asyncio
from dataclasses import dataclass

from mio_cua.desktop.linux.atspi.bus import Bus, Ref, box_or_empty, optional, ref_or_null
from mio_cua.desktop.linux.atspi.constants import Units
from mio_cua.scene.geometry import Box, Point

MAX_CHILDREN = 1500
_MARGIN = 16  # children, at each end of the list and of the part in view


@dataclass
class Children:
    """Lists the children of one object that fills `box`."""

    bus: Bus
    parent: Ref
    count: int
    box: Box
    units: Units
    coord_type: int
    truncated: bool = False

    async def in_view(self, managed: bool) -> list[Ref]:
        """List the children in view. `managed` ones are made on demand, as a table's are."""
        first, last = (not managed and await self._span_by_bisection()) or await self._span_by_hits()
        self.truncated = last - first >= MAX_CHILDREN
        # Column headers come first, wherever the rows are scrolled to; a page puts its dialogs and bars last.
        indexes = [*range(min(first, _MARGIN)), *range(first, min(last + 1, first + MAX_CHILDREN))]
        indexes += () if managed else range(self.count - _MARGIN, self.count)
        return await asyncio.gather(*map(self._child, dict.fromkeys(indexes)))

    async def _child(self, index: int) -> Ref:
        return await ref_or_null(self.bus.call(self.parent, "Accessible.GetChildAtIndex", "i", index))

    async def _span_by_bisection(self) -> tuple[int, int] | None:
        """Find the first and last child in view, if the children run down a page."""

        async def box_at(index: int) -> Box:
            asked = self.bus.call(await self._child(index), "Component.GetExtents", "u", self.coord_type)
            return self.units.to_screen(await box_or_empty(asked))

        async def first_below(y: int) -> int:
            low, high = 0, self.count
            while low < high:
                middle = (low + high) // 2
                low, high = (low, middle) if (await box_at(middle)).center[1] > y else (middle + 1, high)
            return low

        tops = [box.top for box in await asyncio.gather(*(box_at(self.count * n // 8) for n in range(1, 8)))]
        if tops != sorted(set(tops)):
            return None
        first, last = await asyncio.gather(first_below(self.box.top), first_below(self.box.bottom))
        return max(0, first - _MARGIN), min(self.count - 1, last + _MARGIN)

    async def _span_by_hits(self) -> tuple[int, int]:
        box, count = self.box, self.count
        heights = [box.top + min(box.height - 2, 2 + n * box.height // 12) for n in range(13)]
        points = [(box.left + box.width * across // 16, y) for y in heights for across in (1, 8, 15)]
        indexes = [index for index in await asyncio.gather(*map(self._index_at, points)) if 0 <= index < count]
        if not indexes:
            return 0, min(count, MAX_CHILDREN + 1) - 1
        rows = [index for index in indexes if index >= _MARGIN] or indexes
        first, last = min(rows), max(rows)
        slack = (last - first) // 5 + _MARGIN
        return max(0, first - slack), min(count - 1, last + slack)

    async def _index_at(self, point: Point) -> int:
        bus, (x, y) = self.bus, self.units.from_screen(*point)
        hit = await ref_or_null(bus.call(self.parent, "Component.GetAccessibleAtPoint", "iiu", x, y, self.coord_type))
        for _ in range(8):
            if (above := await ref_or_null(bus.get(hit, "Accessible.Parent"))) == self.parent:
                return int(await optional(bus.call(hit, "Accessible.GetIndexInParent"), -1))
            hit = above
        return -1
