"""Caches a window's tree, and reads it again only where the pixels changed."""

import time
from collections.abc import Callable, Sequence

from mio_cua.desktop.common.tree_access import Tree, TreeAccess
from mio_cua.perception.capture import Capture
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Window
from mio_cua.vision.changes import changed_areas, changed_regions

_PING_S = 0.05
_MIN_AGE_S, _MAX_AGE_S = 0.3, 30.0
_MAX_PATCHES = 8
_MAX_PATCH = 0.4  # of the window


class TreeCache:
    """Caches the tree for as long as it has already been stable (0.3 s to 30 s): it can lag behind the pixels."""

    def __init__(self, access: TreeAccess, answers: Callable[[Window, float], bool]) -> None:
        self._access = access
        self._answers = answers
        self.suspect = False  # the application has stopped answering, and may not have come back
        self._cache: tuple[Capture, Tree] | None = None
        self._read_at = self._stable_since = 0.0
        self._patches = 0
        self._had_input = False

    def forget(self) -> None:
        self._cache = None

    def distrust(self) -> None:
        """Shorten the cache's life before input: the focus can move with hardly a pixel changed."""
        self._stable_since = self._read_at

    def note_input(self) -> None:
        self._had_input = True

    def read(self, capture: Capture) -> Tree:
        if self.suspect and not self._answers(capture.surfaces[0], _PING_S):
            self._cache = None
            return Tree.of_timeout()
        self.suspect = False
        now, cached, had_input = time.monotonic(), self._cache, self._had_input
        self._cache, self._had_input = None, False
        # A window that is covered or in the background may not be painted as it changes.
        shown = not capture.unseen and any(s.active or not s.capabilities.on_screen for s in capture.surfaces)
        same_windows = cached and _layout(cached[0]) == _layout(capture)
        still = cached and same_windows and not had_input and not _moved(cached[0], capture)
        stable_s = min(self._read_at - self._stable_since, _MAX_AGE_S) if shown else 0
        if cached and still and now - self._read_at < max(_MIN_AGE_S, stable_s):
            self._cache = cached
            return cached[1]
        changed = _changed(cached[0], capture) if cached and same_windows and shown and not still else None
        small = changed is not None and sum(a.area for a in changed) < _MAX_PATCH * capture.surfaces[0].box.area
        if changed is not None and small and self._patches < _MAX_PATCHES:
            tree, self._patches = self._access.read_changed(capture.surfaces, changed), self._patches + 1
        else:
            tree, self._patches = self._access.read(capture.surfaces), 0
        if not (cached and still and tree == cached[1]):
            self._stable_since = now
        self._cache, self._read_at = (capture, tree), time.monotonic()
        return tree

    @property
    def is_patched(self) -> bool:
        return self._patches > 0


def _layout(capture: Capture) -> Sequence[tuple[str, Box, bool]]:
    return [(s.id, frame.box, s.active) for s, frame in zip(capture.surfaces, capture.frames, strict=True)]


def _moved(before: Capture, after: Capture) -> bool:
    retitled = [s.title for s in before.surfaces] != [s.title for s in after.surfaces]
    pairs = zip(before.frames, after.frames, strict=True)
    return retitled or any(changed_regions(old, new, 0) for old, new in pairs)


def _changed(before: Capture, after: Capture) -> list[Box]:
    pairs = zip(before.frames, after.frames, strict=True)
    return [area.moved(*new.box.corner) for old, new in pairs for area in changed_areas(old.image, new.image)]
