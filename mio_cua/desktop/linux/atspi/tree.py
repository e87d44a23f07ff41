"""The accessibility tree of a window, and actions on its elements, over AT-SPI."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, PartialInputError
from mio_cua.core.messages import tr
from mio_cua.desktop.common.gestures import Direction
from mio_cua.desktop.common.tree_access import LONGEST_VALUE, FieldState, Hit, Tree, TreeAccess
from mio_cua.desktop.common.tree_shape import shape
from mio_cua.desktop.linux.atspi import text_access
from mio_cua.desktop.linux.atspi.branches import branch_of
from mio_cua.desktop.linux.atspi.bus import Bus, BusLost, Ref, Unanswered, optional
from mio_cua.desktop.linux.atspi.constants import AtspiState, Quirks, quirks_of
from mio_cua.desktop.linux.atspi.hit_test import hit_test
from mio_cua.desktop.linux.atspi.patch import patched
from mio_cua.desktop.linux.atspi.scroll import scroll
from mio_cua.desktop.linux.atspi.walk import Raw, Walk
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import Window

T = TypeVar("T")
_ROOT = "/org/a11y/atspi/accessible/root"
_REGISTRY = Ref("org.a11y.atspi.Registry", _ROOT)
_DBUS = Ref("org.freedesktop.DBus", "/org/freedesktop/DBus")
_TIMEOUT_S = 2.5
_MUCH = 100  # objects
_ACTIVATING = ("click", "press", "activate", "jump", "toggle", "check", "uncheck", "select", "open", "showmenu")


class Accessibility(TreeAccess):
    def __init__(self, env: Mapping[str, str], scope: CancelScope) -> None:
        self._bus = Bus(env, scope)
        self._pids: dict[str, int] = {}
        self._quirks: dict[str, Quirks] = {}
        self._walked: list[tuple[Walk, Raw]] = []

    def read(self, surfaces: Sequence[Window], out_of_view: bool = False) -> Tree:
        return self._tree(lambda: self._read(tuple(surfaces), out_of_view))

    def read_changed(self, surfaces: Sequence[Window], changed: Sequence[Box]) -> Tree:
        async def patch() -> Tree:
            walked, self._walked = self._walked, []
            walked = walked if all(walk.is_of(surfaces) for walk, _ in walked) else []
            tops = await asyncio.gather(*(patched(walk, top, changed) for walk, top in walked))
            if not tops or not all(tops):
                return await self._read(tuple(surfaces), False)
            self._walked = [(walk, top) for (walk, _), top in zip(walked, tops, strict=True) if top]
            return _shaped(self._walked)

        return self._tree(patch)

    def _tree(self, read: Callable[[], Awaitable[Tree]]) -> Tree:
        try:
            return self._bus.run(read, _TIMEOUT_S)
        except TimeoutError:
            return Tree(problem=tr("the application's accessibility tree didn't answer in time"))
        except (BusLost, Unanswered):
            return Tree(problem=tr("there is no accessibility bus"))

    def problem(self) -> str:
        try:
            enabled = self._bus.run(self._bus.is_enabled, _TIMEOUT_S)
        except (BusLost, TimeoutError):
            return tr("There is no accessibility bus. Install at-spi2-core and log in again.")
        remedy = "gsettings set org.gnome.desktop.interface toolkit-accessibility true"
        return (
            ""
            if enabled
            else tr("Accessibility is off, so some applications give no tree. Run: {command}", command=remedy)
        )

    async def _read(self, surfaces: tuple[Window, ...], out_of_view: bool) -> Tree:
        self._walked = self._walked if out_of_view else []
        names = [name for name, _ in await self._bus.call(_REGISTRY, "Accessible.GetChildren")]
        self._pids = {name: self._pids.get(name) or await self._pid(name) for name in names}
        walked = []
        for name in names:
            own = tuple(surface for surface in surfaces if surface.pid == self._pids[name])
            if not own:
                continue
            seen: set[Ref] = set()
            new_walk = partial(Walk, self._bus, await self._quirks_of(name), own, out_of_view, seen)
            for top, surface in await optional(self._pairs(Ref(name, _ROOT), own, new_walk()), []):
                if raw := await (walk := new_walk()).window(top, surface):
                    walked.append((walk, raw))
        self._walked = self._walked if out_of_view else walked
        return _shaped(walked)

    async def _pid(self, name: str) -> int:
        return int(
            await optional(self._bus.call(_DBUS, "org.freedesktop.DBus.GetConnectionUnixProcessID", "s", name), -1)
        )

    async def _quirks_of(self, name: str) -> Quirks:
        if name not in self._quirks:
            facts = [
                optional(self._bus.get(Ref(name, _ROOT), f"Application.{fact}"), "")
                for fact in ("ToolkitName", "Version")
            ]
            self._quirks[name] = quirks_of(*await asyncio.gather(*facts))
        return self._quirks[name]

    async def _pairs(self, app: Ref, surfaces: tuple[Window, ...], walk: Walk) -> list[tuple[Ref, Window]]:
        """Each surface's top-level object, topmost surface first."""

        async def describe(top: Ref) -> tuple[Ref, str, Box] | None:
            low, _ = await self._bus.call(top, "Accessible.GetState")
            shown = low >> AtspiState.SHOWING & 1
            return (top, await self._bus.get(top, "Accessible.Name"), await walk.extents(top)) if shown else None

        tops = [Ref(*top) for top in await self._bus.call(app, "Accessible.GetChildren")]
        described = [top for top in await asyncio.gather(*(optional(describe(top), None) for top in tops)) if top]
        scored = sorted(
            ((_likeness(surface, name, box), top, surface) for top, name, box in described for surface in surfaces),
            key=lambda score: -score[0],
        )
        pairs: dict[Window, Ref] = {}
        for likeness, top, surface in scored:
            if likeness >= 0.7 and surface not in pairs and top not in pairs.values():
                pairs[surface] = top
        return [(pairs[surface], surface) for surface in reversed(surfaces) if surface in pairs]

    def value(self, ref: str) -> str:
        return self._act(lambda: text_access.read_rich_text(self._bus, Ref.parse(ref), LONGEST_VALUE))

    def invoke(self, ref: str) -> None:
        target = Ref.parse(ref)

        async def activate() -> None:
            count = await self._bus.get(target, "Action.NActions")
            names = [(await self._bus.call(target, "Action.GetName", "i", index)).lower() for index in range(count)]
            index = next((names.index(name) for name in _ACTIVATING if name in names), None)
            if index is None or not await self._bus.call(target, "Action.DoAction", "i", index):
                raise Unanswered

        self._act(activate)

    def insert_text(self, ref: str, text: str, replace: bool) -> None:
        target = Ref.parse(ref)

        async def insert() -> None:
            if replace:
                done = await self._bus.call(target, "EditableText.SetTextContents", "s", text)
            else:
                end = await self._bus.get(target, "Text.CharacterCount")
                done = await text_access.insert_text(self._bus, target, end, text, await self._quirks_of(target.bus))
            if not done:
                raise Unanswered

        self._act(insert)

    def scroll(self, ref: str, direction: Direction, notches: int) -> None:
        self._act(lambda: scroll(self._bus, Ref.parse(ref), direction, notches))

    def hit_test(self, ref: str, point: Point) -> Hit | None:
        target = Ref.parse(ref)
        if not (quirks := self._quirks.get(target.bus, Quirks())).hit_tests:
            return None
        known = {raw.ref: raw for _, top in self._walked for raw in (top, *top.all_below())}
        if target not in known:
            return None
        return self._try(lambda: hit_test(self._bus, known, known[target], point, quirks.guesses_hits), None)

    def field_state(self, ref: str) -> FieldState | None:
        async def ask() -> FieldState:
            # A browser puts its own dialog in the place of the whole window, and tells the page nothing.
            tops = [walk.has_same_children(top) for walk, top in self._walked]
            asked = text_access.field_state(self._bus, Ref.parse(ref))
            state, unchanged = await asyncio.gather(asked, asyncio.gather(*tops))
            return state._replace(focused=state.focused and all(unchanged))

        return self._try(ask, FieldState(focused=False))

    def select_text(self, ref: str, whole: bool) -> bool:
        return self._try(lambda: text_access.select_text(self._bus, Ref.parse(ref), whole), False)

    def replace_text(self, ref: str, start: int, end: int, text: str) -> bool:
        target = Ref.parse(ref)
        quirks = self._quirks.get(target.bus, Quirks())
        return self._try(lambda: text_access.replace_text(self._bus, target, start, end, text, quirks), False)

    def _try(self, work: Callable[[], Awaitable[T]], otherwise: T) -> T:
        try:
            return self._bus.run(work, _TIMEOUT_S)
        except (BusLost, Unanswered, TimeoutError):
            return otherwise

    def _act(self, work: Callable[[], Awaitable[T]]) -> T:
        try:
            return self._bus.run(work, _TIMEOUT_S)
        except (BusLost, Unanswered):
            raise ActionError("The application doesn't offer this through its accessibility tree.") from None
        except TimeoutError:
            raise PartialInputError("The application didn't answer, so the outcome is unknown.") from None

    def close(self) -> None:
        self._bus.close()


def _shaped(walked: Sequence[tuple[Walk, Raw]]) -> Tree:
    elements = [element for _, top in walked for element in shape(branch_of(top))]
    truncated = any(walk.truncated for walk, _ in walked)
    problem = "" if elements else tr("this window has no accessibility tree")
    much = sum(top.count_left_out() for _, top in walked) >= _MUCH
    return Tree(elements, truncated, problem, much, any(top.hides_some() for _, top in walked))


def _likeness(surface: Window, name: str, box: Box) -> float:
    """From 0 to 2: how well a top-level object's name and box fit a window."""
    named = bool(name and surface.title) and (name in surface.title or surface.title in name)
    fits = [
        min(scaled.share_in(surface.box), surface.box.share_in(scaled))
        for scaled in (Box(*(number * scale for number in box)) for scale in (1, 2, 3))
    ]
    return (1.0 if name == surface.title != "" else 0.7 * named) + max(fits)
