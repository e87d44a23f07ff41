"""What a browser has on top at a point. Native toolkits answer with the first child there, so they aren't asked."""

import asyncio
from collections.abc import Iterator, Mapping

from mio_cua.desktop.common.tree_access import Hit
from mio_cua.desktop.linux.atspi.branches import element_of
from mio_cua.desktop.linux.atspi.bus import Bus, Ref, optional
from mio_cua.desktop.linux.atspi.walk import Raw
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import Element

_DEEPEST = 80
_GUESS_S, _MOST_ASKS = 0.012, 8
_NOBODY = ("", "")


async def hit_test(bus: Bus, known: Mapping[Ref, Raw], target: Raw, point: Point, guesses_first: bool) -> Hit | None:
    """With `guesses_first`, the browser answers from its cache at once, and rightly when it is asked again."""
    ancestors = list(_ancestors(target))
    pages = [raw for raw in ancestors if raw.role == "document"]
    if not pages or pages[-1].surface != target.surface:  # an open drop-down is a window of its own
        return None
    page, (x, y) = pages[-1].ref, target.place.units.from_screen(*point)

    async def ask(holder: Ref) -> Ref:
        return Ref(*await optional(bus.call(holder, "Component.GetAccessibleAtPoint", "iiu", x, y, 0), _NOBODY))

    async def path_up(ref: Ref) -> list[Element]:
        path: list[Element] = []
        while ref not in known and ref.bus and not ref.path.endswith("/null") and len(path) < _DEEPEST:
            extents = await optional(bus.call(ref, "Component.GetExtents", "u", 0), (0, 0, 0, 0))
            path.append(Element(str(ref), "", "", target.place.units.to_screen(Box(*extents)), target.surface))
            ref = Ref(*await optional(bus.get(ref, "Accessible.Parent"), _NOBODY))
        return [*path, *map(element_of, (known[ref], *_ancestors(known[ref])))] if ref in known else []

    path = await path_up(await ask(page))
    for _ in range(_MOST_ASKS if guesses_first else 0):
        await asyncio.sleep(_GUESS_S)
        path = await path_up(await ask(page))
        if any(part.ref == str(target.ref) for part in path[:3]) or (path and path[0].ref == str(_parent(target))):
            break
    return Hit(path, frozenset(str(raw.ref) for raw in ancestors)) if path else None


def _parent(raw: Raw) -> Ref | None:
    return raw.place.parent.ref if raw.place.parent else None


def _ancestors(raw: Raw) -> Iterator[Raw]:
    while raw.place.parent:
        yield (raw := raw.place.parent)
