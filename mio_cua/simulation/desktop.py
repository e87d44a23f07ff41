"""Shows one of a scenario's screens at a time. It takes no input itself: simulation/runner.py moves it on."""

import functools
import math
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NoReturn

import psutil

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError
from mio_cua.core.keys import Chord
from mio_cua.desktop.common.launching import Launch, Launcher
from mio_cua.desktop.common.tree_access import Tree, TreeAccess
from mio_cua.desktop.protocols import CaptureError, Desktop, Monitor, WindowDriver
from mio_cua.scene.graph import Window
from mio_cua.simulation.format import Scenario
from mio_cua.simulation.sandbox import SimulatedOptions
from mio_cua.simulation.screens import SimulatedScreen
from mio_cua.vision.images import Frame


def _no_input(*arguments: object, **named: object) -> NoReturn:
    raise ActionError("The scenario has no recording of this action.")


class SimulatedDesktop(Desktop):
    shared_as = ""

    def __init__(self, scenario: Scenario, file: Path, options: SimulatedOptions, scope: CancelScope) -> None:
        self.scenario = scenario
        self.options = options
        self.screen = functools.lru_cache(8)(lambda id_: SimulatedScreen(scenario.whole(id_), file.parent))
        self.screen_id = next(iter(scenario.by_id))
        super().__init__(_StoredWindows(self), _StoredTree(self), _NoLauncher({}, options, scope, self.windows))
        self._clipboard = scenario.clipboard

    @property
    def shown(self) -> SimulatedScreen:
        return self.screen(self.screen_id)

    def without_action(self, start: str) -> list[str]:
        """Return the screen, and those that follow it with no action."""
        chain = [start]
        while (then := self.scenario.by_id[chain[-1]].then) and then not in chain:
            chain.append(then)
        return chain

    def let_time_pass(self) -> None:
        self.screen_id = self.shown.screen.then or self.screen_id

    def monitors(self) -> list[Monitor]:
        return [Monitor("simulated", window.box, True) for window in self.shown.surfaces[:1]]

    def processes(self) -> list[psutil.Process]:
        return []

    def idle_s(self) -> float:
        return math.inf

    def clipboard_get(self) -> str:
        return self._clipboard

    def clipboard_set(self, text: str) -> None:
        self._clipboard = text

    def watch_key(self, chord: Chord, pressed: Callable[[], None]) -> None:
        """There is no keyboard; Ctrl+C and the stop switch work."""


class _StoredWindows(WindowDriver):
    def __init__(self, desktop: SimulatedDesktop) -> None:
        self._desktop = desktop

    def windows(self) -> list[Window]:
        return self._desktop.shown.windows

    def capture(self, window: Window) -> Frame:
        whole = self._desktop.shown.frame
        if not whole or window not in self._desktop.shown.surfaces or not (box := window.box.clip(whole.box)).area:
            raise CaptureError("The scenario has no image of this window.")
        return Frame(whole.crop(box).copy(), box)

    def is_off_limits(self, window: Window) -> bool:
        return False


class _StoredTree(TreeAccess):
    def __init__(self, desktop: SimulatedDesktop) -> None:
        self._desktop = desktop

    def read(self, surfaces: Sequence[Window], out_of_view: bool = False) -> Tree:
        return Tree(self._desktop.shown.tree)

    def value(self, ref: str) -> str:
        return next((element.value or "" for element in self._desktop.shown.tree if element.ref == ref), "")


class _NoLauncher(Launcher):
    """Takes any name for an application, without looking at those of this machine."""

    for_url = for_file = _start = _no_input

    def for_name(self, name: str, arguments: Sequence[str]) -> Launch:
        return Launch(name, (name, *arguments))

    def known_names(self) -> Iterable[str]:
        return ()

    def owns(self, launch: Launch, pid: int, started: float, window: Window) -> bool:
        return False
