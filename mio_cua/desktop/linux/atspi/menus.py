"""Reads the menus of a window, the closed ones too, and those of a hidden menu bar."""

import re

from mio_cua.desktop.common.tree_access import MenuItem
from mio_cua.desktop.linux.atspi.bus import Bus, Ref, optional, together
from mio_cua.desktop.linux.atspi.constants import ROLES, AtspiState

_MAX_BAR_DEPTH = 5  # below its window
_MAX_SIBLINGS = 60  # of a menu bar
_MAX_LEVELS = 8
_MAX_ITEMS = 150  # in one menu; more are fonts or files


async def _children(bus: Bus, ref: Ref, limit: int) -> list[Ref]:
    count = await optional(bus.get(ref, "Accessible.ChildCount"), 0)
    return [Ref(*child) for child in await bus.call(ref, "Accessible.GetChildren")] if 0 < count <= limit else []


async def find_bar(bus: Bus, window: Ref) -> Ref | None:
    """Return the window's menu bar. Only scaffolding and toolbars are searched for it."""
    level = [window]
    for _ in range(_MAX_BAR_DEPTH):
        lists = await together(optional(_children(bus, ref, _MAX_SIBLINGS), []) for ref in level)
        refs = [ref for listed in lists for ref in listed]
        numbers = await together(optional(bus.call(ref, "Accessible.GetRole"), 0) for ref in refs)
        roles = [(ref, ROLES.get(number, "")) for ref, number in zip(refs, numbers, strict=True)]
        if bar := next((ref for ref, role in roles if role == "menubar"), None):
            return bar
        level = [ref for ref, role in roles if role in ("", "toolbar")]
    return None


async def read_items(bus: Bus, menu: Ref, levels: int = _MAX_LEVELS) -> list[MenuItem]:
    """Return a menu's items, with their own down to so many levels."""
    if not levels:
        return []
    children = await _children(bus, menu, _MAX_ITEMS)
    return [
        item for items in await together(optional(_item(bus, ref, levels), []) for ref in children) for item in items
    ]


async def _item(bus: Bus, ref: Ref, levels: int) -> list[MenuItem]:
    asked = bus.call(ref, "Accessible.GetRole"), bus.get(ref, "Accessible.Name"), bus.call(ref, "Accessible.GetState")
    number, name, (states, _) = [await reply for reply in asked]
    role = ROLES.get(number, "")
    if role in ("", "menu") and (not name or not role):  # a separator, or the popup that holds the items
        return await read_items(bus, ref, levels)
    keys = bus.call(ref, "Action.GetKeyBinding", "i", 0)
    items = await read_items(bus, ref, levels - 1)
    if role not in ("menu", "menuitem") or not name.strip():
        return []
    is_enabled = bool(states >> AtspiState.ENABLED & 1 or states >> AtspiState.SENSITIVE & 1)
    shortcut = _shortcut(await optional(keys, ""))
    return [MenuItem(name.strip(), shortcut, is_enabled, bool(states >> AtspiState.CHECKED & 1), tuple(items))]


def _shortcut(binding: str) -> str:
    """Return the last part of "s;<Alt>f:s;<Primary>s" as "ctrl+s". The others are access keys."""
    keys = binding.split(";", 2)[-1]
    return re.sub(r"<(\w+)>", r"\1+", keys).lower().replace("primary", "ctrl").replace("control", "ctrl")


async def is_checked(bus: Bus, ref: Ref) -> bool | None:
    states, _ = await bus.call(ref, "Accessible.GetState")
    return None if states >> AtspiState.DEFUNCT & 1 else bool(states >> AtspiState.CHECKED & 1)
