"""Looks at a simulated desktop: its scenes as they were recorded, or its images anew."""

from collections.abc import Callable

from mio_cua.desktop.simulated.backend import SimulatedDesktop
from mio_cua.perception.eyes import Eyes
from mio_cua.perception.glance import Glance
from mio_cua.perception.sight import Look
from mio_cua.scene.graph import Scene, Window, altered
from mio_cua.scene.masking import Mask
from mio_cua.settings.config import Settings
from mio_cua.settings.waiting import Waiter


class SimulatedEyes(Eyes):
    def __init__(
        self,
        desktop: SimulatedDesktop,
        waiter: Waiter,
        settings: Settings,
        mask: Mask,
        barred: Callable[[Window], object],
        perceives: bool,
    ) -> None:
        super().__init__(desktop, waiter, settings, mask, barred)
        self._simulated, self._perceives = desktop, perceives

    def look(self, target: str | None) -> Look:
        shown, mask = self._simulated.shown, self._mask
        if shown.screen.image and (self._perceives or not shown.screen.elements):
            self.trees.forget()
            return super().look(target)
        listed = self.listed(target)
        own = {surface.id for surface in listed.surfaces}
        nodes = [
            altered(node, text=mask(node.text), value=node.value and mask(node.value))
            for node in shown.scene.nodes
            if node.surface in own
        ]
        scene = Scene(listed.window, listed.surfaces, tuple(nodes), listed.others)
        return Look(scene, Glance(), shown.frame if own else None)  # no pixels are compared
