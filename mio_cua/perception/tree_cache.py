"""Keeps a window's tree, and reads it again only as far as the pixels give cause."""

import time
from collections.abc import Callable, Sequence

from mio_cua.core.messages import tr
from mio_cua.desktop.common.tree_access import Tree, TreeAccess
from mio_cua.perception.capture import Capture
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Window
from mio_cua.vision.changes import changed_areas, changed_regions

_PING_S = 0.05
_SHORTEST_KEEP_S = 0.3
_LONGEST_KEEP_S = 30.0
_MOST_PATCHES = 8
_LARGEST_PATCH = 0.4  # of the window


class TreeCache:
    """A tree may lag behind the pixels, so it is trusted only for as long again as it has been seen to stand."""

    def __init__(self, access: TreeAccess, answers: Callable[[Window, float], bool]) -> None:
        self._access, self._answers = access, answers
        self.suspect = False  # the application has stopped answering, and may not have come back
        self._kept: tuple[Capture, Tree] | None = None
        self._read_at = self._standing_since = 0.0
        self._patches = 0
        self._had_input = False

    def forget(self) -> None:
        self._kept = None

    def distrust(self) -> None:
        """Before input: the focus can move with hardly a pixel changed."""
        self._standing_since = self._read_at

    def note_input(self) -> None:
        self._had_input = True

    def read(self, capture: Capture) -> Tree:
        if self.suspect and not self._answers(capture.surfaces[0], _PING_S):
            self._kept = None
            return Tree(problem=tr("the application's accessibility tree didn't answer in time"))
        self.suspect = False
        now, kept, had_input = time.monotonic(), self._kept, self._had_input
        self._kept, self._had_input = None, False
        # A window that is covered or in the background may not be painted as it changes.
        shown = not capture.unseen and any(s.active or not s.capabilities.on_screen for s in capture.surfaces)
        same_windows = kept and _places(kept[0]) == _places(capture)
        still = kept and same_windows and not had_input and not _moved(kept[0], capture)
        stood = min(self._read_at - self._standing_since, _LONGEST_KEEP_S) if shown else 0
        if kept and still and now - self._read_at < max(_SHORTEST_KEEP_S, stood):
            self._kept = kept
            return kept[1]
        changed = _changed(kept[0], capture) if kept and same_windows and shown and not still else None
        small = changed is not None and sum(a.area for a in changed) < _LARGEST_PATCH * capture.surfaces[0].box.area
        if changed is not None and small and self._patches < _MOST_PATCHES:
            tree, self._patches = self._access.read_changed(capture.surfaces, changed), self._patches + 1
        else:
            tree, self._patches = self._access.read(capture.surfaces), 0
        if not (kept and still and tree == kept[1]):
            self._standing_since = now
        self._kept, self._read_at = (capture, tree), time.monotonic()
        return tree

    @property
    def is_patched(self) -> bool:
        return self._patches > 0


def _places(capture: Capture) -> Sequence[tuple[str, Box, bool]]:
    return [(s.id, frame.box, s.active) for s, frame in zip(capture.surfaces, capture.frames, strict=True)]


def _moved(before: Capture, after: Capture) -> bool:
    titles = ([surface.title for surface in capture.surfaces] for capture in (before, after))
    pairs = zip(before.frames, after.frames, strict=True)
    return next(titles) != next(titles) or any(changed_regions(old, new, 0) for old, new in pairs)


def _changed(before: Capture, after: Capture) -> list[Box]:
    pairs = zip(before.frames, after.frames, strict=True)
    return [area.moved(*new.box.corner) for old, new in pairs for area in changed_areas(old.image, new.image)]
