"""Brings a tree that was read before up to date, asking only about the objects where the pixels changed."""

import asyncio
from collections.abc import Sequence

from mio_cua.desktop.linux.atspi.bus import Unanswered
from mio_cua.desktop.linux.atspi.constants import AtspiState
from mio_cua.desktop.linux.atspi.walk import Raw, Walk
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import fast_replace


async def patched(walk: Walk, top: Raw, changed: Sequence[Box]) -> Raw | None:
    """None where it must be read whole."""
    doubted: set[int] = set()
    _doubt(top, [area.grown(4, 4) for area in changed], doubted)
    patch = await _patch(walk, top, doubted)
    # The focus may have gone to an object that shows no sign of it.
    return patch if patch and _focused(patch) >= _focused(top) else None


def _doubt(raw: Raw, changed: Sequence[Box], doubted: set[int]) -> bool:
    below = [_doubt(child, changed, doubted) for child in raw.children]
    if any(below) or AtspiState.FOCUSED in raw.states or not raw.in_view or any(map(raw.box.touches, changed)):
        doubted.add(id(raw))
    return id(raw) in doubted


def _focused(raw: Raw) -> bool:
    return AtspiState.FOCUSED in raw.states or any(map(_focused, raw.children))


async def _patch(walk: Walk, raw: Raw, doubted: set[int]) -> Raw | None:
    """None if the object moved or went, which may have moved its neighbours too."""
    try:
        asked = [_patch(walk, child, doubted) for child in raw.children if id(child) in doubted]
        own, same_children, answers = await asyncio.gather(
            walk.in_place(raw), walk.has_same_children(raw), asyncio.gather(*asked)
        )
        if not own:
            return None
        if not same_children or not all(answers):
            return await walk.again(raw)
    except Unanswered:
        return None
    fresh = iter(answers)
    return fast_replace(own, children=[next(fresh) if id(child) in doubted else child for child in raw.children])
