"""Caches a window's tree, and reads it again only where the pixels changed."""

import time
from collections.abc import Callable, Sequence

from mio_cua.desktop.common.tree_access import Tree, TreeAccess
from mio_cua.perception.capture import Capture
from mio_cua.scene.geometry import Box, merged
from mio_cua.scene.graph import Window
from mio_cua.vision.changes import changed_areas, changed_regions

_PING_S = 0.05
_MIN_AGE_S, _MAX_AGE_S = 0.3, 30.0
_MAX_PATCHES, _MAX_PATCHES_OF_WIDGETS = 8, 40
_MAX_PATCH = 0.4  # of the window
_PASSING = ("popup", "tooltip")


class TreeCache:
    """Caches the tree for as long as it has already been stable (0.3 s to 30 s): it can lag behind the pixels."""

    def __init__(self, access: TreeAccess, answers: Callable[[Window, float], bool]) -> None:
        self._access = access
        self._answers = answers
        self.suspect = False  # the application has stopped answering, and may not have come back
        self._cache: tuple[Capture, Tree] | None = None
        self._read_at = self._stable_since = 0.0
        self._patches = 0
        self._had_input = self._is_before_input = False
        self._read_once: list[Box] | None = None  # what was read only just after it changed; None for everything

    def forget(self) -> None:
        self._cache = None

    def distrust(self) -> None:
        """Shorten the cache's life before input: the focus can move with hardly a pixel changed."""
        self._stable_since, self._is_before_input = self._read_at, True

    def note_input(self) -> None:
        self._had_input = True

    def read(self, capture: Capture) -> Tree:
        if self.suspect and not self._answers(capture.surfaces[0], _PING_S):
            self._cache = None
            return Tree.of_timeout()
        self.suspect = False
        now, cached, had_input, is_before_input = time.monotonic(), self._cache, self._had_input, self._is_before_input
        self._cache, self._had_input, self._is_before_input = None, False, False
        # A window that is covered or in the background may not be painted as it changes.
        shown = not capture.unseen and any(s.active or not s.capabilities.on_screen for s in capture.surfaces)
        still = cached and _layout(cached[0]) == _layout(capture) and not had_input and not _moved(cached[0], capture)
        stable_s = min(self._read_at - self._stable_since, _MAX_AGE_S) if shown else 0
        if cached and still and now - self._read_at < max(_MIN_AGE_S, stable_s):
            self._cache = cached
            return cached[1]
        changed = _changed(*cached, capture) if cached and shown else None
        if still:  # a patch always includes the controls' states
            is_enough = cached and is_before_input and not cached[1].may_lag
            stale, self._read_once = _joined(changed, self._read_once) if is_enough else None, []
        else:
            stale, self._read_once = changed, _joined(changed, self._read_once)
        tree = self._patch(capture, cached[1], stale) if cached and stale is not None else None
        if not tree:
            tree, self._patches = self._access.read(capture.surfaces), 0
        if not (cached and still and tree == cached[1]):
            self._stable_since = now
        self._cache, self._read_at = (capture, tree), time.monotonic()
        return tree

    def _patch(self, capture: Capture, last: Tree, stale: Sequence[Box]) -> Tree | None:
        is_small = sum(area.area for area in stale) < _MAX_PATCH * capture.surfaces[0].box.area
        if not is_small or self._patches >= (_MAX_PATCHES if last.may_lag else _MAX_PATCHES_OF_WIDGETS):
            return None
        self._patches += 1
        return self._access.read_changed(capture.surfaces, stale)

    @property
    def may_lag(self) -> bool:
        return not self._cache or self._cache[1].may_lag

    @property
    def is_patched(self) -> bool:
        return self._patches > 0


def _layout(capture: Capture, but: Sequence[str] = ()) -> Sequence[tuple[str, Box, bool]]:
    pairs = zip(capture.surfaces, capture.frames, strict=True)
    return [(surface.id, frame.box, surface.active) for surface, frame in pairs if surface.kind not in but]


def _moved(before: Capture, after: Capture) -> bool:
    retitled = [s.title for s in before.surfaces] != [s.title for s in after.surfaces]
    pairs = zip(before.frames, after.frames, strict=True)
    return retitled or any(changed_regions(old, new, 0) for old, new in pairs)


def _changed(before: Capture, tree: Tree, after: Capture) -> list[Box] | None:
    """Return where the pixels differ, or None if the windows do."""
    ignored = () if tree.may_lag else _PASSING
    if _layout(before, ignored) != _layout(after, ignored):
        return None
    old, new = ({(s.id, f.box): f for s, f in zip(c.surfaces, c.frames, strict=True)} for c in (before, after))
    areas = [box for _, box in old.keys() ^ new.keys()]
    for key in old.keys() & new.keys():
        areas += (area.moved(*new[key].box.corner) for area in changed_areas(old[key].image, new[key].image))
    return areas


def _joined(areas: Sequence[Box] | None, others: Sequence[Box] | None) -> list[Box] | None:
    return None if areas is None or others is None else merged((*areas, *others), lambda a, b: a.overlap(b) > 0.5)
