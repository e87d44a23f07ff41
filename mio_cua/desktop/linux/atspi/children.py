"""Which children of an object to read, where there are too many to read them all."""

import asyncio

from mio_cua.desktop.linux.atspi.bus import Bus, Ref, optional
from mio_cua.desktop.linux.atspi.units import Units
from mio_cua.scene.geometry import Box, Point

MOST_CHILDREN = 1500
SHEET_CELLS = 1 << 24  # a table with more is a spreadsheet, most of which is empty
_ENDS = 16
_NOBODY = ("", "")


class Children:
    """Of one object that fills `box`. `kind` is the coordinate type that its toolkit takes."""

    def __init__(self, bus: Bus, parent: Ref, count: int, box: Box, units: Units, kind: int) -> None:
        self._bus, self._parent, self._count, self._box, self._units, self._kind = bus, parent, count, box, units, kind
        self.truncated = False

    async def in_view(self, managed: bool) -> list[Ref]:
        """`managed` children are made on demand, as a table's are."""
        if self._count > SHEET_CELLS and (cells := await self._filled_cells()) is not None:
            return cells
        first, last = (not managed and await self._span_by_place()) or await self._span_by_hits()
        self.truncated = last - first >= MOST_CHILDREN
        # Column headers come first, wherever the rows are scrolled to; a page puts its dialogs and bars last.
        indexes = [*range(min(first, _ENDS)), *range(first, min(last + 1, first + MOST_CHILDREN))]
        indexes += range(self._count - _ENDS * (not managed), self._count)
        return await asyncio.gather(*map(self._child, dict.fromkeys(indexes)))

    async def _child(self, index: int) -> Ref:
        return Ref(*await optional(self._bus.call(self._parent, "Accessible.GetChildAtIndex", "i", index), _NOBODY))

    async def _filled_cells(self) -> list[Ref] | None:
        bus, box = self._bus, self._box.grown(-3, -3)
        columns = await optional(bus.get(self._parent, "Table.NColumns"), 0)
        first, last = await asyncio.gather(self._index_at(box.corner), self._index_at((box.right, box.bottom)))
        if columns < 256 or not 0 <= first <= last:
            return None
        (top, left), (bottom, right) = divmod(first, columns), divmod(last, columns)
        indexes = [row * columns + column for row in range(top, bottom + 1) for column in range(left, right + 1)]
        self.truncated = len(indexes) > MOST_CHILDREN
        asked = [bus.call(self._parent, "Accessible.GetChildAtIndex", "i", index) for index in indexes[:MOST_CHILDREN]]
        cells = [Ref(*await optional(reply, _NOBODY)) for reply in asked]
        lengths = [bus.get(cell, "Text.CharacterCount") for cell in cells]
        return [cell for cell, length in zip(cells, lengths, strict=True) if await optional(length, 0)]

    async def _span_by_place(self) -> tuple[int, int] | None:
        """The first and last child in view, by bisection, where the children run down a page."""

        async def place(index: int) -> Box:
            asked = self._bus.call(await self._child(index), "Component.GetExtents", "u", self._kind)
            return self._units.to_screen(Box(*await optional(asked, (0, 0, 0, 0))))

        async def first_below(y: int) -> int:
            low, high = 0, self._count
            while low < high:
                middle = (low + high) // 2
                low, high = (low, middle) if (await place(middle)).center[1] > y else (middle + 1, high)
            return low

        tops = [box.top for box in await asyncio.gather(*(place(self._count * n // 8) for n in range(1, 8)))]
        if tops != sorted(set(tops)):
            return None
        first, last = await asyncio.gather(first_below(self._box.top), first_below(self._box.bottom))
        return max(0, first - _ENDS), min(self._count - 1, last + _ENDS)

    async def _span_by_hits(self) -> tuple[int, int]:
        box, count = self._box, self._count
        heights = [box.top + min(box.height - 2, 2 + n * box.height // 12) for n in range(13)]
        points = [(box.left + box.width * across // 16, y) for y in heights for across in (1, 8, 15)]
        indexes = [index for index in await asyncio.gather(*map(self._index_at, points)) if 0 <= index < count]
        if not indexes:
            return 0, min(count, MOST_CHILDREN + 1) - 1
        rows = [index for index in indexes if index >= _ENDS] or indexes
        first, last = min(rows), max(rows)
        slack = (last - first) // 5 + _ENDS
        return max(0, first - slack), min(count - 1, last + slack)

    async def _index_at(self, point: Point) -> int:
        bus, (x, y) = self._bus, self._units.from_screen(*point)
        asked = bus.call(self._parent, "Component.GetAccessibleAtPoint", "iiu", x, y, self._kind)
        hit = Ref(*await optional(asked, _NOBODY))
        for _ in range(8):
            above = Ref(*await optional(bus.get(hit, "Accessible.Parent"), _NOBODY))
            if above == self._parent:
                return int(await optional(bus.call(hit, "Accessible.GetIndexInParent"), -1))
            hit = above
        return -1
