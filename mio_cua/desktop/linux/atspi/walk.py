"""Reads the visible part of one window's AT-SPI tree, with the calls pipelined."""

import asyncio
import re
from collections.abc import Awaitable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from mio_cua.desktop.common.tree_access import MOST_OBJECTS
from mio_cua.desktop.common.tree_shape import is_bare
from mio_cua.desktop.linux.atspi import constants as terms
from mio_cua.desktop.linux.atspi.bus import Bus, Ref, Unanswered, optional, together
from mio_cua.desktop.linux.atspi.children import MOST_CHILDREN, SHEET_CELLS, Children
from mio_cua.desktop.linux.atspi.constants import ROLES, AtspiState, Quirks
from mio_cua.desktop.linux.atspi.text_access import read_rich_text, read_text
from mio_cua.desktop.linux.atspi.units import Units
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import MAX_VALUE_CHARS, SCROLLERS, Role, Window, fast_replace

_FEW_CHILDREN = 60
_DEEPEST = 80
_LOWEST_PANE = 60
_NOWHERE = -(2**30)  # GTK puts hidden things at -2^31
_SCREEN, _WINDOW = 0, 1


class ObjectPlace(NamedTuple):
    """Where in a walk an object was come upon."""

    parent: "Raw | None"
    surface: Window
    view: Box
    depth: int
    units: Units


@dataclass(eq=False)
class Raw:
    """An object as the toolkit reports it."""

    ref: Ref
    number: int
    states: frozenset[AtspiState]
    box: Box
    surface: str
    in_view: bool
    place: ObjectPlace
    extents: Box  # as reported
    count: int  # of its children, in view or not
    name: str = ""
    value: str | None = None
    labelled_by: str | None = None
    takes_clicks: bool = False
    runs_on: bool = False  # a child of it is beyond the edge
    children: list["Raw"] = field(default_factory=list)
    listed: list[Ref] = field(default_factory=list)
    unshown: list[Ref] = field(default_factory=list)

    @property
    def role(self) -> Role:
        return ROLES.get(self.number, "")

    def all_below(self) -> Iterator["Raw"]:
        for child in self.children:
            yield child
            yield from child.all_below()

    def hides_some(self, scrolls: bool = False) -> bool:
        if self.number in (*terms.MENUS, terms.TAB_LIST) or self.role == "combo":
            return any(part.hides_some() for part in self.children)
        scrolls = scrolls or self.role in SCROLLERS
        return (scrolls and self.runs_on) or any(part.hides_some(scrolls) for part in self.children)

    def count_left_out(self, scrolls: bool = False) -> int:
        """How many objects are known to lie beyond the edge of something that scrolls."""
        if self.number in terms.MENUS or self.role == "combo":
            return 0
        scrolls = scrolls or self.role in SCROLLERS
        return scrolls * (self.count - len(self.children)) + sum(part.count_left_out(scrolls) for part in self.children)


@lru_cache(maxsize=512)
def _states(low: int, high: int) -> frozenset[AtspiState]:
    return frozenset(state for state in AtspiState if (low | high << 32) >> state & 1)


class Walk:
    """Of one top-level object. The walks of one application share `seen`."""

    def __init__(
        self, bus: Bus, quirks: Quirks, surfaces: tuple[Window, ...], out_of_view: bool, seen: set[Ref]
    ) -> None:
        self._bus, self._quirks, self._surfaces, self._out_of_view = bus, quirks, surfaces, out_of_view
        self._seen, self._kind = seen, _WINDOW if quirks.window_relative else _SCREEN
        self.truncated = False

    async def extents(self, ref: Ref) -> Box:
        return Box(*await optional(self._ask_extents(ref), (0, 0, 0, 0)))

    def _ask_extents(self, ref: Ref) -> Awaitable[Any]:
        return self._bus.call(ref, "Component.GetExtents", "u", self._kind)

    async def window(self, top: Ref, surface: Window) -> Raw | None:
        reported = await self.extents(top)
        # Under display scaling some toolkits report logical pixels.
        ratio = surface.box.width / reported.width if reported.width > 0 else 1
        units = Units(round(ratio * 4) / 4 if ratio > 1.2 else 1)
        if self._quirks.window_relative:
            border = round((surface.box.width - reported.width * units.scale) / 2)
            units = Units(units.scale, (surface.box.left + border, surface.box.top + border))
        return await self._visit(top, ObjectPlace(None, surface, surface.box, 0, units))

    def is_of(self, surfaces: Sequence[Window]) -> bool:
        return {(own.id, own.box) for own in self._surfaces} <= {(other.id, other.box) for other in surfaces}

    async def again(self, raw: Raw) -> Raw | None:
        self._seen -= {raw.ref, *(part.ref for part in raw.all_below())}
        return await self._visit(raw.ref, raw.place)

    async def in_place(self, raw: Raw) -> Raw | None:
        """The object as it is now, with its old children; None if it has moved or is hidden."""
        fresh = fast_replace(raw)

        async def contents() -> None:
            told = _states(*await self._bus.call(raw.ref, "Accessible.GetState"))
            fresh.states = self._quirks.true_states(raw.number, told)
            if raw.role or AtspiState.EDITABLE in fresh.states:
                fresh.name = (await self._bus.get(raw.ref, "Accessible.Name")).strip()
                await self._details(fresh)

        extents, _ = await asyncio.gather(self.extents(raw.ref), contents())
        hidden = AtspiState.DEFUNCT in fresh.states or self._quirks.shown_by in raw.states ^ fresh.states
        return None if hidden or extents != raw.extents else fresh

    async def has_same_children(self, raw: Raw) -> bool:
        async def shows(ref: Ref) -> bool:
            return self._quirks.shown_by in _states(*await self._bus.call(ref, "Accessible.GetState"))

        async def listed_alike() -> bool:
            if raw.count != len(raw.listed) or raw.count > _FEW_CHILDREN or not raw.count:
                return bool(raw.count == await optional(self._bus.get(raw.ref, "Accessible.ChildCount"), 0))
            return raw.listed == [Ref(*child) for child in await self._bus.call(raw.ref, "Accessible.GetChildren")]

        hidden = [optional(shows(ref), False) for ref in raw.unshown[:_FEW_CHILDREN]]
        alike, *shown = await asyncio.gather(listed_alike(), *hidden)
        return alike and not any(shown)

    async def _visit(self, ref: Ref, place: ObjectPlace) -> Raw | None:
        if ref in self._seen:
            return None
        self._seen.add(ref)
        try:
            return await self._read(ref, place)
        except Unanswered:  # it vanished; the rest of the tree stands
            return None

    async def _read(self, ref: Ref, place: ObjectPlace) -> Raw | None:
        bus, (parent, surface, view, depth, units) = self._bus, place
        states = _states(*await bus.call(ref, "Accessible.GetState"))
        # GTK 3 says that a viewport is not showing once it has scrolled by more than its own height.
        fills_pane = bool(
            parent and parent.number == terms.SCROLL_PANE and parent.in_view and AtspiState.VISIBLE in states
        )
        shown = self._quirks.shown_by in states or fills_pane
        # GTK keeps a page under its tab, and the page shows even when the tab is hidden.
        holds_page = bool(parent and parent.number == terms.TAB_LIST and AtspiState.SELECTED in states)
        if AtspiState.DEFUNCT in states or not (
            shown or holds_page or (self._out_of_view and AtspiState.VISIBLE in states)
        ):
            self._seen.discard(ref)
            if parent:
                parent.unshown.append(ref)
            return None
        if len(self._seen) > MOST_OBJECTS or depth > _DEEPEST:
            self.truncated = True
            return None
        asked = bus.call(ref, "Accessible.GetRole"), self._ask_extents(ref), bus.get(ref, "Accessible.Name")
        count = await optional(bus.get(ref, "Accessible.ChildCount"), 0)  # replies come in order
        number, extents, name = await asked[0], Box(*await optional(asked[1], (0, 0, 0, 0))), await asked[2]
        units = units.inside(parent.extents, number, extents) if parent else units
        box = units.to_screen(extents)
        placed = extents.left > _NOWHERE and extents.width > 0 and extents.height > 0
        if placed and parent and (other := self._own_surface(box, parent, surface)):
            surface, view = other, other.box
        in_view = shown and placed and min(box.clip(view)[2:]) > 1
        if holds_page and not in_view:
            number = terms.TAB_LIST
        # A closed menu's items are out of view too, but no scrolling brings them.
        may_scroll_in = self._out_of_view and not (parent and parent.role in ("menu", "combo", "menuitem"))
        if number in terms.SKIPPED or (number in ROLES and not (in_view or may_scroll_in)):
            return None
        box_in_view, states = box.clip(view) if in_view else box, self._quirks.true_states(number, states)
        raw = Raw(ref, number, states, box_in_view, surface.id, in_view, place, extents, count, name.strip())
        if placed and (raw.role in SCROLLERS or number == terms.VIEWPORT) and number != terms.PLAIN_LIST:
            view = box.clip(view)
        if self._quirks.builds_on_demand and depth < 2:
            await optional(bus.call(ref, "Accessible.GetAttributes"), None)
            await optional(bus.call(ref, "Accessible.GetRelationSet"), None)
        raw.listed = await self._children(raw, units)
        await self._details(raw)
        below = ObjectPlace(raw, surface, view, depth + 1, units)
        raw.children = [child for child in await together(self._visit(child, below) for child in raw.listed) if child]
        raw.runs_on = self._quirks.bare_controls and await self._runs_on(raw, units, view)
        # In a page, only what it cuts off shows that a box scrolls.
        may_be_pane = not raw.role or number == terms.PLAIN_LIST
        if raw.runs_on and may_be_pane and box.height >= _LOWEST_PANE and box.grown(0, 1).share_in(view) == 1:
            raw.number = terms.SCROLL_PANE
        may_be_control = self._quirks.bare_controls and in_view and is_bare(raw.role, raw.name, box)
        if may_be_control and sum(bool(part.name) for part in raw.all_below()) <= 1:
            action = await optional(bus.call(ref, "Action.GetName", "i", 0), "")
            raw.takes_clicks = action == "click" or (AtspiState.FOCUSABLE in states and not raw.children)
        return raw

    async def _runs_on(self, raw: Raw, units: Units, view: Box) -> bool:
        """What a page hides is not shown either, but has no size or no place."""
        for ref in dict.fromkeys(raw.unshown[:1] + raw.unshown[-1:]):
            box = units.to_screen(await self.extents(ref))
            if min(box.width, box.height) > 4 and box.right > view.left and not box.touches(raw.box):
                return True
        return False

    def _own_surface(self, box: Box, parent: Raw, current: Window) -> Window | None:
        """The popup or dialog that an object is drawn in, where the tree lists it under the main window."""
        in_menu = parent.number in terms.MENUS or parent.role in ("combo", "menuitem")
        for surface in reversed(self._surfaces):
            if surface.id == current.id:
                break
            inside = box.share_in(surface.box) > 0.9
            if inside and (surface.box.share_in(box) > 0.8 or (in_menu and surface.kind == "popup")):
                return surface
        return None

    async def _children(self, raw: Raw, units: Units) -> list[Ref]:
        if (count := raw.count) <= 0:
            return []
        managed = AtspiState.MANAGES_DESCENDANTS in raw.states
        if count <= (_FEW_CHILDREN if managed and not self._out_of_view else MOST_CHILDREN):
            return [Ref(*child) for child in await self._bus.call(raw.ref, "Accessible.GetChildren")]
        children = Children(self._bus, raw.ref, count, raw.box, units, self._kind)
        listed = await children.in_view(managed)
        self.truncated |= children.truncated
        return listed

    async def _details(self, raw: Raw) -> None:
        bus, ref, role = self._bus, raw.ref, raw.role
        if self._quirks.made_up_names:
            raw.name = re.sub(r"^(?:(.+) \1|(?:Gtk|Adw)[A-Z]\w+)$", r"\1", raw.name)
        # A spreadsheet's cell is named after its address.
        in_sheet = role == "cell" and raw.place.parent and raw.place.parent.count > SHEET_CELLS
        if (
            {AtspiState.EDITABLE, AtspiState.FOCUSABLE} <= raw.states
            and raw.count
            and role in ("", "field", "document")
        ):
            is_paragraph = raw.number in terms.PARAGRAPHS  # what it holds are pictures and notes
            raw.value = await optional((read_text if is_paragraph else read_rich_text)(bus, ref, MAX_VALUE_CHARS), None)
        elif in_sheet or role in ("field", "terminal") or (AtspiState.EDITABLE in raw.states and role != "password"):
            raw.value = await optional(read_text(bus, ref, MAX_VALUE_CHARS, from_end=role == "terminal"), None)
            if raw.number == terms.SPIN_BUTTON and self._quirks.understates and not raw.value:
                attributes: dict[str, str] = await optional(bus.call(ref, "Accessible.GetAttributes"), {})
                raw.value = attributes.get("valuetext", "")  # a part of a date
        elif role == "combo":
            raw.value = await optional(self._chosen(ref), None)
        elif role in ("slider", "progress"):
            number = await optional(bus.get(ref, "Value.CurrentValue"), None)
            raw.value = None if number is None else f"{number:g}"
        elif role in ("text", "cell", "statusbar") and not raw.name:
            raw.name = (await optional(read_text(bus, ref, 2000), "")).strip()
        if role in ("field", "password", "combo", "slider", "list", "toggle", "checkbox"):
            relations: list[Any] = await optional(bus.call(ref, "Accessible.GetRelationSet"), [])
            labels = [targets[0] for kind, targets in relations if kind == terms.LABELLED_BY and targets]
            raw.labelled_by = str(Ref(*labels[0])) if labels else None
        if role in ("button", "toggle", "field") and not (raw.name or raw.labelled_by):
            raw.name = (await optional(bus.get(ref, "Accessible.Description"), "")).strip()

    async def _chosen(self, combo: Ref) -> str:
        """The chosen option's name, which the drop-down holds itself or through its list."""
        try:
            option = await self._bus.call(combo, "Selection.GetSelectedChild", "i", 0)
        except Unanswered:
            options = Ref(*await self._bus.call(combo, "Accessible.GetChildAtIndex", "i", 0))
            option = await self._bus.call(options, "Selection.GetSelectedChild", "i", 0)
        return str(await self._bus.get(Ref(*option), "Accessible.Name"))
