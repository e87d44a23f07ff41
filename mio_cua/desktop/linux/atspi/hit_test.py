"""Asks a browser what is on top at a point. Native toolkits only give the first child there, so they aren't asked."""

import asyncio
from collections.abc import Iterator
from functools import lru_cache

from mio_cua.desktop.common.tree_access import Hit
from mio_cua.desktop.linux.atspi.branches import element_of
from mio_cua.desktop.linux.atspi.bus import Bus, Ref, box_or_empty, ref_or_null
from mio_cua.desktop.linux.atspi.raw import Raw
from mio_cua.desktop.linux.atspi.walk import MAX_DEPTH
from mio_cua.scene.geometry import Point
from mio_cua.scene.graph import Element

_RETRY_S, _MAX_RETRIES = 0.012, 8


async def hit_test(bus: Bus, tops: list[Raw], ref: Ref, point: Point, guesses_first: bool) -> Hit | None:
    """Test a point of `ref`. With `guesses_first`, the first answer is a cached guess, and is discarded."""
    known = _index(*tops)
    if not (target := known.get(ref)):
        return None
    ancestors, units = list(_ancestors(target)), target.context.units
    pages = [raw for raw in ancestors if raw.role == "document"]
    if not pages or pages[-1].surface != target.surface:  # an open drop-down is a window of its own
        return None
    request = pages[-1].ref, "Component.GetAccessibleAtPoint", "iiu", *units.from_screen(*point), 0

    async def path_at_point() -> list[Element]:
        hit = await ref_or_null(bus.call(*request))
        path: list[Element] = []
        while hit not in known and not hit.is_null and len(path) < MAX_DEPTH:
            box = units.to_screen(await box_or_empty(bus.call(hit, "Component.GetExtents", "u", 0)))
            path.append(Element(str(hit), "", "", box, target.surface))
            hit = await ref_or_null(bus.get(hit, "Accessible.Parent"))
        return [*path, *map(element_of, (known[hit], *_ancestors(known[hit])))] if hit in known else []

    if guesses_first:
        await ref_or_null(bus.call(*request))
        for _ in range(_MAX_RETRIES):
            await asyncio.sleep(_RETRY_S)
            path = await path_at_point()
            if any(part.ref == str(ref) for part in path[:3]) or (path and path[0].ref == str(ancestors[0].ref)):
                break
    else:
        path = await path_at_point()
    return Hit(path, frozenset(str(raw.ref) for raw in ancestors)) if path else None


@lru_cache(maxsize=1)  # a tree never changes once it is read: a patch makes copies
def _index(*tops: Raw) -> dict[Ref, Raw]:
    return {raw.ref: raw for top in tops for raw in (top, *top.descendants())}


def _ancestors(raw: Raw) -> Iterator[Raw]:
    while raw.context.parent:
        yield (raw := raw.context.parent)
