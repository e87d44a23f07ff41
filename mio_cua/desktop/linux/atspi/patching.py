"""Brings a tree that was read before up to date, where its window's pixels have changed."""

import asyncio
from collections.abc import Sequence

from mio_cua.desktop.linux.atspi.bus import ErrorReply
from mio_cua.desktop.linux.atspi.constants import AtspiState
from mio_cua.desktop.linux.atspi.raw import Raw
from mio_cua.desktop.linux.atspi.walk import Walk
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import fast_replace


async def patched(walk: Walk, top: Raw, changed: Sequence[Box]) -> Raw | None:
    """Update a cached tree where the pixels changed. Return None if it must be read whole."""
    stale: set[int] = set()
    walk.changed = [area.grown(4, 4) for area in changed]
    _mark_stale(top, walk.changed, stale)
    patch = await _patch(walk, top, stale)
    # The focus may have gone to an object that shows no sign of it.
    return patch if patch and _focused(patch) >= _focused(top) else None


def _mark_stale(raw: Raw, changed: Sequence[Box], stale: set[int]) -> bool:
    below = [_mark_stale(child, changed, stale) for child in raw.children]
    if any(below) or AtspiState.FOCUSED in raw.states or not raw.in_view or any(map(raw.box.touches, changed)):
        stale.add(id(raw))
    return id(raw) in stale


def _focused(raw: Raw) -> bool:
    return AtspiState.FOCUSED in raw.states or any(map(_focused, raw.children))


async def _patch(walk: Walk, raw: Raw, stale: set[int]) -> Raw | None:
    """Return None if the object has moved or gone, which may have moved its neighbours too."""
    try:
        if raw.is_sheet:  # its cells are patched as it is read
            own = await walk.reread(raw)
            return own if own and own.extents == raw.extents else None
        asked = [_patch(walk, child, stale) for child in raw.children if id(child) in stale]
        own, same_children, answers = await asyncio.gather(
            walk.refresh(raw), walk.has_same_children(raw), asyncio.gather(*asked)
        )
        if not own:
            return None
        if not same_children or not all(answers):
            return await walk.reread(raw)
    except ErrorReply:
        return None
    fresh = iter(answers)
    return fast_replace(own, children=[next(fresh) if id(child) in stale else child for child in raw.children])
