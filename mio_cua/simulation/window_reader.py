"""Looks at a simulated desktop: its scenes as they were recorded, or its images anew."""

from collections.abc import Callable

from mio_cua.config.settings import Settings
from mio_cua.core.cancellation import CancelScope
from mio_cua.core.redaction import Redactor
from mio_cua.perception.capture import Capture
from mio_cua.perception.scene_builder import Observation
from mio_cua.perception.window_reader import WindowReader
from mio_cua.scene.graph import Scene, Window, fast_replace
from mio_cua.simulation.desktop import SimulatedDesktop


class SimulatedWindowReader(WindowReader):
    def __init__(
        self,
        desktop: SimulatedDesktop,
        scope: CancelScope,
        settings: Settings,
        redactor: Redactor,
        barred: Callable[[Window], object],
        perceives: bool,
    ) -> None:
        super().__init__(desktop, scope, settings, redactor, barred)
        self._simulated, self._perceives = desktop, perceives

    def look(self, target: str | None) -> Observation:
        shown, redactor = self._simulated.shown, self._redactor
        if shown.screen.image and (self._perceives or not shown.screen.elements):
            self.trees.forget()
            return super().look(target)
        listed = self.listed(target)
        own = {surface.id for surface in listed.surfaces}
        nodes = [
            fast_replace(node, text=redactor(node.text), value=node.value and redactor(node.value))
            for node in shown.scene.nodes
            if node.surface in own
        ]
        scene = Scene(listed.window, listed.surfaces, tuple(nodes), listed.others)
        return Observation(scene, Capture(), shown.frame if own else None)  # no pixels are compared
