"""Brings a tree that was read before up to date, where its window's pixels have changed."""

import asyncio
from collections.abc import Sequence

from mio_cua.desktop.linux.atspi.bus import ErrorReply, optional
from mio_cua.desktop.linux.atspi.constants import AtspiState
from mio_cua.desktop.linux.atspi.raw import Raw, states_of
from mio_cua.desktop.linux.atspi.walk import Walk
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import PICTURES, STATIC, fast_replace


async def patched(walk: Walk, top: Raw, changed: Sequence[Box]) -> Raw | None:
    """Update a cached tree where the pixels or the states changed. Return None if it must be read whole."""
    stale = await _with_other_states(walk, top)
    walk.changed = [area.grown(4, 4) for area in changed]
    _mark_stale(top, walk.changed, stale)
    patch = await _patch(walk, top, stale)
    # The focus may have gone to a new object that shows no sign of it. An open menu has it only on loan.
    has_menu = any(surface.kind == "popup" for surface in walk.surfaces)
    return patch if patch and (has_menu or _focused(patch) >= _focused(top)) else None


async def _with_other_states(walk: Walk, top: Raw) -> set[int]:
    """Ask each control for its states, since it can take the focus, or be disabled, with no pixel changed."""
    controls = [raw for raw in top.descendants() if _is_control(raw)]
    asked = [walk.bus.call(raw.ref, "Accessible.GetState") for raw in controls]
    now = [states_of(*await optional(reply, (0, 0))) for reply in asked]
    pairs = zip(controls, now, strict=True)
    return {id(raw) for raw, states in pairs if walk.quirks.corrected_states(raw.number, states) != raw.states}


def _is_control(raw: Raw) -> bool:
    in_sheet = raw.context.parent and raw.context.parent.is_sheet  # whose cells are patched as it is read
    return not in_sheet and (AtspiState.FOCUSABLE in raw.states or raw.role not in ("", *STATIC, *PICTURES))


def _mark_stale(raw: Raw, changed: Sequence[Box], stale: set[int]) -> bool:
    below = [] if raw.is_sheet else [_mark_stale(child, changed, stale) for child in raw.children]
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
