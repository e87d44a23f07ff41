"""Brings a tree that was read before up to date, where its window's pixels have changed."""

import asyncio
from collections.abc import Sequence, Set

from mio_cua.desktop.linux.atspi.bus import ErrorReply, Ref
from mio_cua.desktop.linux.atspi.constants import AtspiState
from mio_cua.desktop.linux.atspi.raw import Raw
from mio_cua.desktop.linux.atspi.walk import Walk
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import fast_replace


async def patched(walk: Walk, top: Raw, changed: Sequence[Box]) -> Raw | None:
    """Update a cached tree where the pixels changed. Return None if it must be read whole."""
    stale: set[int] = set()
    walk.changed = [area.grown(4, 4) for area in changed]
    walk.last_focused = _focused(top) or walk.last_focused
    _mark_stale(top, walk.changed, walk.last_focused, stale)
    patch = await _patch(walk, top, stale)
    # The focus may have gone to an object that shows no sign of it. An open menu has it only on loan.
    has_menu = any(surface.kind == "popup" for surface in walk.surfaces)
    return patch if patch and (has_menu or not walk.last_focused or _focused(patch)) else None


def _mark_stale(raw: Raw, changed: Sequence[Box], focused: Set[Ref], stale: set[int]) -> bool:
    below = [] if raw.is_sheet else [_mark_stale(child, changed, focused, stale) for child in raw.children]
    if any(below) or raw.ref in focused or not raw.in_view or any(map(raw.box.touches, changed)):
        stale.add(id(raw))
    return id(raw) in stale


def _focused(top: Raw) -> set[Ref]:
    return {raw.ref for raw in (top, *top.descendants()) if AtspiState.FOCUSED in raw.states}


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
