"""Observes a simulated desktop, by its recorded scenes or by its images, and lets its time pass."""

import time
from collections.abc import Sequence
from typing import Any

from mio_cua.core.cancellation import CancelScope
from mio_cua.engine.observer import Observer
from mio_cua.perception.capture import Capture
from mio_cua.perception.scene_builder import Observation
from mio_cua.perception.window_reader import WindowReader
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Scene, fast_replace
from mio_cua.simulation.desktop import SimulatedDesktop


class SimulatedClock(CancelScope):
    """Its waits take no time, and bring the screen that comes by itself. Stops and the time limit stay real."""

    def __init__(self, real: CancelScope, desktop: SimulatedDesktop) -> None:
        super().__init__()
        self._real, self._desktop, self._skipped_s = real, desktop, 0.0

    def now(self) -> float:
        return time.monotonic() + self._skipped_s

    def check(self) -> None:
        self._real.check()

    def sleep(self, seconds: float) -> None:
        self.check()
        self._skipped_s += max(seconds, 0 if self._desktop.shown.screen.then else 1)
        self._desktop.let_time_pass()


class SimulatedObserver(Observer):
    def refresh(self) -> Scene:
        """Observe the screen that is shown, whose main window is always the target."""
        assert isinstance(self._desktop, SimulatedDesktop)
        self._target.clear()
        for window in self._desktop.shown.surfaces[:1]:
            self._target.select(window, opened_by_us=True)
        return super().refresh()

    def settle(self, touched: Sequence[Box] = ()) -> Scene:
        return self.refresh()


class SimulatedWindowReader(WindowReader):
    def __init__(self, simulated: SimulatedDesktop, perceives: bool, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._simulated = simulated
        self._perceives = perceives

    def observe(self, target: str | None) -> Observation:
        shown, redactor = self._simulated.shown, self._redactor
        if shown.screen.image and (self._perceives or not shown.screen.elements):
            self.trees.forget()
            return super().observe(target)
        listed = self.listed(target)
        own = {surface.id for surface in listed.surfaces}
        nodes = [
            fast_replace(node, text=redactor(node.text), value=node.value and redactor(node.value))
            for node in shown.scene.nodes
            if node.surface in own
        ]
        scene = Scene(listed.window, listed.surfaces, tuple(nodes), listed.others)
        return Observation(scene, Capture(), shown.frame if own else None)  # no pixels are compared
