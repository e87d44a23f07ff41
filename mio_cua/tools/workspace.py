"""What the tools work on: a desktop, its target window, and the latest look at it."""

from collections.abc import Sequence

from mio_cua.desktop.interface import Desktop
from mio_cua.desktop.options import DesktopOptions
from mio_cua.guard.paths import Paths
from mio_cua.perception.eyes import Eyes, timed
from mio_cua.perception.glance import Glance
from mio_cua.perception.rest import Rest, differences
from mio_cua.perception.sight import Look
from mio_cua.scene.diff import diff
from mio_cua.scene.fusion import out_of_step
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Scene, Window
from mio_cua.scene.masking import Mask
from mio_cua.scene.surfaces import blocked, keyboard_surface, main_window
from mio_cua.scene.targets import find_window
from mio_cua.settings.config import Settings
from mio_cua.settings.errors import ActionError
from mio_cua.settings.waiting import Waiter

_TREE_LAG_S = 1.0
_FOCUS_S = 2.0


class Workspace:
    def __init__(
        self, desktop: Desktop, options: DesktopOptions, settings: Settings, waiter: Waiter, mask: Mask
    ) -> None:
        self.desktop, self.settings, self.waiter, self.mask = desktop, settings, waiter, mask
        self.paths = Paths(options, settings.artifact_dir)
        self.eyes = Eyes(desktop, waiter, settings, mask)
        self.rest = Rest(desktop, self.eyes, waiter)
        self.variables: dict[str, str] = {}
        self.look = Look(Scene(), Glance(), None)
        self.timings: dict[str, float] = {}
        self.answering = True
        self._targets: list[str] = []  # when the last closes, the one before it is the target again
        self._by_chance: str | None = None  # merely active at the start, so input never falls back to it
        self._there_before = {window.id for window in desktop.windows()}
        self._opened: set[str] = set()

    @property
    def scene(self) -> Scene:
        return self.look.scene

    @property
    def target(self) -> str | None:
        return self._targets[-1] if self._targets else None

    def windows(self) -> list[Window]:
        """The windows that may be a target, lowest first."""
        found = [window for window in self.desktop.windows() if window.kind in ("window", "dialog")]
        return [window for window in found if not self.desktop.is_own_terminal(window)]

    def start_in(self, title: str | None) -> None:
        """Targets the window with this title, or else the one that the person was last in."""
        windows = self.windows()
        shown = sorted((window for window in windows if not window.minimized), key=lambda window: window.active)
        if title or shown:
            self.retarget(find_window(windows, title) if title else shown[-1])
            self._by_chance = None if title else self.target

    def retarget(self, window: Window, opened_by_us: bool = False) -> None:
        id_ = main_window(window, self.desktop.windows()).id
        self._targets = [*(other for other in self._targets if other not in (id_, self._by_chance)), id_]
        self._by_chance = None
        if opened_by_us and id_ not in self._there_before:
            self._opened.add(id_)

    def is_ours(self, window: Window) -> bool:
        return window.id in self._opened or (window.kind == "dialog" and window.id not in self._there_before)

    def refresh(self) -> Scene:
        with timed(self.timings, "look"):
            self.look = self.eyes.look(self.target)
            while self._targets and not self.scene.window:  # it has closed
                self._targets.pop()
                self.look = self.eyes.look(self.target)
        alive = {self.target, *(window.id for window in (*self.scene.surfaces, *self.scene.others))}
        self._targets = [id_ for id_ in self._targets if id_ in alive]
        return self.scene

    def look_anew(self) -> Scene:
        """With the whole tree read again, whatever the pixels say."""
        self.eyes.trees.forget()
        return self.refresh()

    def require_window(self) -> Window:
        if not self.scene.window:
            raise ActionError("No window is the target.", "Open an application, or focus a window.")
        return self.scene.window

    def settle(self, touched: Sequence[Box] = ()) -> Scene:
        """After input: waits for rest, follows the application into a window that it opened, and looks."""
        before, self._by_chance = self.look, None
        self._rest_and_look(touched)
        stirred = differences(before.glance, self.look.glance, but=self.rest.restless)
        if self.answering and stirred and not diff(before.scene, self.scene):
            self._rest_and_look()  # only a pressed button shows so far, and its effect may follow
        if out_of_step(self.scene.nodes) and not out_of_step(before.scene.nodes):
            self.waiter.until(lambda: not out_of_step(self.look_anew().nodes), _TREE_LAG_S, 0.1)
        return self.scene

    def _rest_and_look(self, touched: Sequence[Box] = ()) -> None:
        before = self.look.glance
        with timed(self.timings, "rest"):
            self.answering = self.rest.wait(self.target, before, touched)
            known = {window.id for window in (*before.surfaces, *before.others)}
            windows = self.windows()
            for window in windows:
                # Never into another application's window: it may have come up by itself.
                same_app = before.window and window.pid == before.window.pid
                if same_app and window.active and window.id not in known and window.kind == "window":
                    self.retarget(window, opened_by_us=True)
                    self.rest.wait(self.target, before)
        self.eyes.trees.note_input()
        self.refresh()

    def bring_forward(self, window: Window | None = None) -> bool:
        """Raises and focuses a surface of the target, by default the one for keys. Returns whether that worked."""
        surfaces = self.scene.surfaces
        if surfaces and (not window or window.id in blocked(surfaces)):
            window = keyboard_surface(surfaces)
        self.desktop.activate(window or self.require_window())

        def has_focus() -> bool:
            return any(surface.active for surface in self.eyes.glance(self.target).surfaces)

        focused = self.waiter.until(has_focus, _FOCUS_S, 0.02)
        self.settle()
        return focused
