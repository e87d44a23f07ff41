"""A scenario's screen as windows, a tree and a scene."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import cast

from mio_cua.scene.candidates import candidates
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import HIDDEN, ICON, Element, Node, Scene, State, Window, fast_replace
from mio_cua.scene.relations import relate
from mio_cua.scene.surfaces import blocked, covers, uncovered
from mio_cua.simulation.format import Screen, ScreenElement, ScreenWindow
from mio_cua.vision.images import Frame, load_image

_DEFAULT_BOX = Box(0, 0, 800, 600)
_LINE = 32  # pixels for each element that has no box


@dataclass(frozen=True)
class SimulatedScreen:
    screen: Screen  # whole
    folder: Path  # where its image's path starts

    @cached_property
    def frame(self) -> Frame | None:
        if not self.screen.image:
            return None
        image = load_image(self.folder / self.screen.image)
        boxes = [Box(*box) for box in (self.screen.bbox, *(dialog.bbox for dialog in self.screen.dialogs)) if box]
        corner = Box.around(boxes).corner if self.screen.bbox else (0, 0)
        return Frame(image, Box(*corner, image.shape[1], image.shape[0]))

    @cached_property
    def _placed(self) -> list[tuple[ScreenElement, Box]]:
        elements = self.screen.elements
        top = max((Box(*element.bbox).bottom for element in elements if element.bbox), default=0)
        lines = (Box(8, top + 8 + index * _LINE, 240, _LINE - 8) for index in range(len(elements)))
        return [(element, Box(*element.bbox or line)) for element, line in zip(elements, lines, strict=True)]

    @cached_property
    def surfaces(self) -> tuple[Window, ...]:
        screen = self.screen
        if not (screen.window or screen.active_window or screen.elements or screen.image):
            return ()
        around = Box.around([self.frame.box if self.frame else _DEFAULT_BOX, *(box for _, box in self._placed)])
        main = Window(screen.window or "main", screen.active_window, Box(*screen.bbox or around), screen.app)
        surfaces = [main, *(fast_replace(_window(dialog, main.box), owner=main.id) for dialog in screen.dialogs)]
        front = [surface for surface in surfaces if surface.kind in ("window", "dialog")][-1]
        return tuple(fast_replace(surface, active=surface is front) for surface in surfaces)

    @property
    def windows(self) -> list[Window]:
        return [*(_window(other, _DEFAULT_BOX) for other in reversed(self.screen.others)), *self.surfaces]

    @cached_property
    def _nodes(self) -> list[tuple[Node, Element]]:
        ids = [surface.id for surface in self.surfaces]
        pairs = []
        for given, box in self._placed:
            surface, ref = given.surface if given.surface in ids else ids[0], str(given.id)
            states = cast(frozenset[State], frozenset(given.states))  # a file's unknown states are kept
            common = given.role, given.text, box, surface
            node = Node(*common, given.id or 0, given.value, states, shown_as=given.shown_as)
            parent, label = (str(id_) if id_ and id_ != given.id else None for id_ in (given.parent, given.labelled_by))
            element = Element(ref, *common, parent, given.value, states - {ICON, HIDDEN}, label)
            node = fast_replace(node, source=given.source, ref=None if given.source == "vision" else ref)
            pairs.append((node, element))
        return pairs

    @property
    def tree(self) -> list[Element]:
        return [element for node, element in self._nodes if node.ref]

    @cached_property
    def scene(self) -> Scene:
        """The scene as it was recorded."""
        nodes: list[Node] = []
        for surface in reversed(self.surfaces):
            above = covers(surface.id, self.surfaces)
            added = {"blocked"} if surface.id in blocked(self.surfaces) else set()
            own = [node for node, _ in self._nodes if node.surface == surface.id and uncovered(node.box, above)]
            for node in relate(own, _without_cycles(self.tree), nodes[-1].row + 1 if nodes else 0):
                marked = fast_replace(node, states=node.states | added)
                nodes.append(fast_replace(marked, actions=candidates(marked)))
        return Scene(next(iter(self.surfaces), None), self.surfaces, tuple(nodes))


def _window(given: ScreenWindow, default: Box) -> Window:
    return Window(given.id, given.title, Box(*given.bbox or default), given.app, kind=given.kind, modal=given.modal)


def _without_cycles(elements: list[Element]) -> list[Element]:
    """Break the cycles of parents that a hand-written file can have."""
    parents = {element.ref: element.parent for element in elements}
    for ref in parents:
        seen, at = {ref}, parents[ref]
        while at in parents and at not in seen:
            seen.add(at)
            at = parents[at]
        parents[ref] = None if at == ref else parents[ref]
    return [fast_replace(element, parent=parents[element.ref]) for element in elements]
