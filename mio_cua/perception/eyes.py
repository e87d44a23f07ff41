"""Looks at a window: captures it, reads its tree and its pixels side by side, and makes a Scene."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from mio_cua.desktop.interface import Desktop
from mio_cua.desktop.tree_access import Tree
from mio_cua.perception.glance import Glance, list_windows, with_pixels
from mio_cua.perception.sight import Look, Sight, load_models
from mio_cua.perception.trees import TreeKeeper
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Element, Scene, Window
from mio_cua.scene.masking import Mask
from mio_cua.settings.config import Settings
from mio_cua.settings.errors import ActionError
from mio_cua.settings.waiting import Waiter
from mio_cua.vision.images import Frame, Image, load_image

_CAPTURE_TRIES = 5
_TORN_TRIES = 3
_beside = ThreadPoolExecutor(thread_name_prefix="pixels")


@contextmanager
def timed(timings: dict[str, float], phase: str) -> Iterator[None]:
    start = time.perf_counter()
    try:
        yield
    finally:
        timings[phase] = round(timings.get(phase, 0) + (time.perf_counter() - start) * 1000, 1)


class Eyes:
    def __init__(
        self,
        desktop: Desktop,
        waiter: Waiter,
        settings: Settings,
        mask: Mask,
        barred: Callable[[Window], object] = lambda window: False,
    ) -> None:
        self._barred = barred
        self._desktop, self._waiter, self._settings, self._mask = desktop, waiter, settings, mask
        self._sight = Sight(settings, mask, waiter.check)
        self.identities = self._sight.identities
        self.trees = TreeKeeper(desktop.tree, desktop.answers)
        self._last: Look | None = None
        self._other_sight: Sight | None = None

    def listed(self, target: str | None) -> Glance:
        return list_windows(self._desktop, target, self._mask, self._barred)

    def glance(self, target: str | None) -> Glance:
        for _ in range(_CAPTURE_TRIES - 1):
            try:
                return with_pixels(self._desktop, self.listed(target))
            except ActionError:  # a surface went between the listing and its capture
                self._waiter.sleep(0.03)
        return with_pixels(self._desktop, self.listed(target))

    def look(self, target: str | None) -> Look:
        if target:
            load_models(self._settings)
        timings: dict[str, float] = {}
        with timed(timings, "total"):
            look = self._look(target, timings)
            if self.trees.is_patched and self._last and _has_new_strays(self._last.scene, look.scene):
                self.trees.forget()  # the tree may have them, in a branch that was not read
                look = self._look(target, timings)
        self._last = look = replace(look, scene=replace(look.scene, timings_ms=timings))
        return look

    def _look(self, target: str | None, timings: dict[str, float]) -> Look:
        for _ in range(_TORN_TRIES):
            with timed(timings, "capture"):
                glance = self.glance(target)
            if not (self._settings.tree and glance.surfaces):
                with timed(timings, "detect"):
                    tree, spots = Tree(), self._sight.spot(glance)
                break
            spotting = _beside.submit(self._sight.spot, glance)
            try:
                with timed(timings, "tree"):
                    tree = self.trees.read(glance)
            finally:
                with timed(timings, "detect"):
                    spots = spotting.result()
            # If a dialog came, went or moved meanwhile, the tree and the pixels are of different moments.
            if self._sight.has_seen(tree) or _places(glance) == _places(self.listed(target)):
                break
        with timed(timings, "read"):
            return self._sight.look(glance, spots, tree)

    def without_tree(self, glance: Glance) -> Scene:
        """Its ids are not those of a look."""
        self._other_sight = sight = self._other_sight or Sight(self._settings, self._mask, self._waiter.check)
        return sight.look(glance, sight.spot(glance), Tree()).scene

    def out_of_view(self, scene: Scene) -> Sequence[Element]:
        """What the tree knows to be scrolled away."""
        tree = self._desktop.tree.read(scene.surfaces, out_of_view=True) if self._settings.tree else Tree()
        return [element for element in tree.elements if "offscreen" in element.states]


def _places(glance: Glance) -> list[tuple[str, Box]]:
    return [(surface.id, surface.box) for surface in glance.surfaces]


def _has_new_strays(before: Scene, after: Scene) -> bool:
    with_tree = {node.surface for node in after.nodes if node.ref}
    return any(not node.ref and node.surface in with_tree and node.id not in before.by_id for node in after.nodes)


def look_at_image(path: Path, settings: Settings | None = None) -> Look:
    image, settings = load_image(path), settings or Settings()
    load_models(settings)
    timings: dict[str, float] = {}
    with timed(timings, "total"):
        look = look_at_pixels(image, Sight(settings, Mask(), lambda: None), path.name)
    return replace(look, scene=replace(look.scene, timings_ms=timings))


def look_at_pixels(image: Image, sight: Sight, title: str = "") -> Look:
    window = Window("image", title, Box(0, 0, image.shape[1], image.shape[0]))
    glance = Glance(window, (window,), (), (Frame(image, window.box),))
    return sight.look(glance, sight.spot(glance), Tree())
