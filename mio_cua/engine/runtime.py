"""What the tools work on: a desktop, its target window, and the latest look at it."""

import contextlib
import time
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from pathlib import Path

from mio_cua.config.settings import Settings
from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError
from mio_cua.core.folders import real
from mio_cua.core.keys import Chord
from mio_cua.core.redaction import Redactor, without_passwords
from mio_cua.desktop.common.background import Background
from mio_cua.desktop.protocols import Desktop
from mio_cua.engine.held_input import HeldInput
from mio_cua.engine.routing import Router
from mio_cua.engine.window_claims import WindowClaims
from mio_cua.guard.guard import Guard
from mio_cua.guard.limits import check_regions
from mio_cua.guard.paths import Paths
from mio_cua.guard.risk import Risks
from mio_cua.perception.capture import Capture, all_windows
from mio_cua.perception.pictures import ImageRedactor, Picture
from mio_cua.perception.scene_builder import Observation
from mio_cua.perception.settling import Settler, differences
from mio_cua.perception.window_reader import WindowReader, timed
from mio_cua.scene.diff import diff
from mio_cua.scene.geometry import Box, Point, Viewport
from mio_cua.scene.graph import Scene, Window
from mio_cua.scene.surfaces import blocked, keyboard_surface, main_window
from mio_cua.scene.targets import NotFound, find_window

_TREE_LAG_S = 1.0
_FOCUS_S = 2.0
_FROZEN_S = 2.0
_SWITCH_S = 1.0
_GAP_S = 30.0


class Runtime:
    def __init__(self, desktop: Desktop, guard: Guard, scope: CancelScope, redactor: Redactor) -> None:
        self.desktop, self.guard, self.scope, self.redactor = desktop, guard, scope, redactor
        self.eyes = WindowReader(desktop, scope, guard.settings, redactor, guard.objection)
        self.rest = Settler(desktop, self.eyes, scope)
        self.router = Router(desktop, guard, self.is_ours)
        desktop.vet_file = self._vetted
        self.held = HeldInput(desktop, guard.lease, scope)
        self.claims = WindowClaims(desktop, guard.lease.claims, scope)
        self.image_redactor = ImageRedactor(guard.settings, redactor)
        self.picture: Picture | None = None  # made by the last action, for whoever called it
        self.viewport = Viewport()  # in whose pixels the caller gives and reads places
        self.all_read: tuple[str | None, str] = None, ""  # a window, and what read_all last found in it
        self.all_read_doubts: tuple[str, ...] = ()  # why that may not be all
        self.report: Callable[[str], None] = lambda progress: None  # of an action that takes long
        self.variables: dict[str, str] = {}
        self.passwords: set[str] = set()  # typed into password fields as plain text
        self.look = Observation(Scene(), Capture(), None)
        self.timings: dict[str, float] = {}
        self.answering = True
        self.pointed_at: Point | None = None
        self.pointer_left: Point | None = None  # where the real pointer was until it was put back
        self.new_nodes: tuple[float, Set[int]] = 0, set()  # when the last action's new nodes were there, and their ids
        self._lent: str | None = None
        self._targets: list[str] = []  # when the last closes, the one before it is the target again
        self._by_chance: str | None = None  # merely active at the start, so input never falls back to it
        self._before_gap = Scene()  # the last look at a target that was a dialog, once it has closed
        self._gap_ends = 0.0
        self._there_before = {window.id for window in all_windows(desktop)}
        self._opened: set[str] = set()

    @property
    def settings(self) -> Settings:
        return self.guard.settings

    @property
    def paths(self) -> Paths:
        return self.guard.paths

    @property
    def risks(self) -> Risks:
        return Risks(self.scene, self.guard.focus_tracker, self.settings.risky_words, self.is_ours)

    def _vetted(self, name: str) -> Path:
        if why := self.paths.risk(name):
            raise ActionError("A page doesn't get this file: {why}.", why=why)
        return real(self.paths.locate(name))

    @property
    def in_tab(self) -> bool:
        return bool(self.scene.window and self.scene.window.is_tab)

    @property
    def background(self) -> Background:
        """For the target."""
        return self.desktop.background_of(self.scene.window)

    def check_regions(self, touched: Iterable[Box]) -> None:
        if not self.in_tab:
            check_regions(touched, self.settings)

    def risk_of_key(self, chord: Chord) -> str | None:
        return next(filter(None, map(self.risks.of_key, self.held.with_keys(chord))), None)

    def redact(self, text: str) -> str:
        """For what is said about an action."""
        return without_passwords(self.redactor(text), self.passwords)

    @property
    def scene(self) -> Scene:
        return self.look.scene

    @property
    def target(self) -> str | None:
        return self._targets[-1] if self._targets else None

    @property
    def has_chosen(self) -> bool:
        """Whether the target was named, opened or acted on."""
        return self.target not in (None, self._by_chance)

    def windows(self) -> list[Window]:
        """The windows that may be a target, lowest first."""
        found = [window for window in all_windows(self.desktop) if window.kind in ("window", "dialog")]
        return [window for window in found if not self.guard.objection(window)]

    def find_window(self, title: str) -> Window:
        windows, disclosure = self.windows(), self.guard.disclosure
        try:
            found = find_window(windows, title)
        except NotFound:
            with contextlib.suppress(NotFound):
                self.check_allowed(find_window(self.desktop.windows(), title))
            return find_window(disclosure.with_near_misses(windows, title), title)  # raises, with fewer titles
        disclosure.disclose([found])
        return found

    def check_allowed(self, window: Window) -> None:
        if why := self.guard.objection(window):
            raise ActionError("That window is off limits: {why}.", why=why)

    def start_in(self, title: str | None) -> None:
        """Targets the window with this title, or else the one that the person was last in."""
        if window := self.find_window(title) if title else self.front_window():
            self.retarget(window)
            self._by_chance = None if title else self.target

    def start_by_chance(self, window: Window) -> None:
        self.retarget(window)
        self._by_chance = self.target

    def front_window(self) -> Window | None:
        """None if that is a private one: what was meant for it must not go to the window behind it."""
        guard = self.guard
        shown = [w for w in self.desktop.windows() if w.kind in ("window", "dialog") and not (w.minimized or w.is_tab)]
        shown = [window for window in shown if guard.is_private(window) or not guard.objection(window)]
        front = max(reversed(shown), key=lambda window: window.active, default=None)
        return None if front and guard.is_private(front) else front

    def start_nowhere(self) -> None:
        self._targets, self._by_chance, self._before_gap = [], None, Scene()

    def retarget(self, window: Window, opened_by_us: bool = False) -> None:
        id_ = main_window(window, self.desktop.windows()).id
        self._targets = [*(other for other in self._targets if other not in (id_, self._by_chance)), id_]
        self._by_chance, self._before_gap = None, Scene()
        if opened_by_us and id_ not in self._there_before:
            self._opened.add(id_)

    @contextlib.contextmanager
    def in_action(self) -> Iterator[None]:
        with self.held.in_use(), self.claims.action(may_idle=not self.held.is_watched):
            yield

    def claim(self, window: Window) -> None:
        """Waits until no other run works this window, or the one that it is a dialog of, and keeps them out."""
        if self.desktop.shared_as:
            self.claims.claim(main_window(window, self.desktop.windows()))

    def follow_focus(self) -> None:
        """After a system chord, keys are meant for the window that it brought up, and not for the one that it left."""

        def has_lost_focus() -> bool:
            return not any(surface.active for surface in self.eyes.listed(self.target).surfaces)

        if self.scope.until(has_lost_focus, _SWITCH_S, 0.05) and self.eyes.listed(self.target).window:
            if front := self.scope.until(lambda: next((w for w in self.windows() if w.active), None), _SWITCH_S, 0.05):
                self.retarget(front)
            else:
                self.start_nowhere()

    def is_new(self, window: Window) -> bool:
        return window.id not in self._there_before

    def is_ours(self, window: Window) -> bool:
        return window.id in self._opened or (window.kind == "dialog" and self.is_new(window))

    def refresh(self) -> Scene:
        with timed(self.timings, "look"):
            before, self.look = self.scene, self.eyes.look(self.target)
            if before.window and before.window.kind == "dialog" and self.target and not self.scene.window:
                self._before_gap, self._gap_ends = before, time.monotonic() + _GAP_S
            while self._targets and not self.scene.window:  # it has closed
                self._targets.pop()
                self.look = self.eyes.look(self.target)
            if heir := self._heir():
                self.retarget(heir, opened_by_us=self._before_gap.layout <= self._opened)
                self.look = self.eyes.look(self.target)
        self.look = replace(self.look, scene=self.guard.disclosure.applied_to(self.scene))
        alive = {self.target, *(window.id for window in (*self.scene.surfaces, *self.scene.others))}
        self._targets = [id_ for id_ in self._targets if id_ in alive]
        return self.scene

    def _heir(self) -> Window | None:
        """An application that starts with a dialog may show nothing for a while before its main window comes."""
        dialog, known = self._before_gap.window, {window.id for window in self._before_gap.others}
        if not (dialog and dialog.pid) or time.monotonic() > self._gap_ends:
            return None
        return next((w for w in self.scene.others if w.pid == dialog.pid and w.id not in known), None)

    def refresh_uncached(self) -> Scene:
        """With the whole tree read again, whatever the pixels say."""
        self.eyes.trees.forget()
        return self.refresh()

    def require_window(self) -> Window:
        if not self.scene.window:
            raise ActionError("No window is the target.", "Open an application, or focus a window.")
        return self.scene.window

    def settle(self, touched: Sequence[Box] = ()) -> Scene:
        """After input: waits for rest, follows the application into a window that it opened, and looks."""
        before, self._by_chance, self._before_gap = self.look, None, Scene()
        self._rest_and_look(touched)
        stirred = differences(before.capture, self.look.capture, but=self.rest.animated)
        if self.answering and stirred and not diff(before.scene, self.scene):
            self._rest_and_look()  # only a pressed button shows so far, and its effect may follow
        self.new_nodes = time.monotonic(), self.scene.by_id.keys() - before.scene.by_id.keys()
        if not before.tree_lags:
            self.await_tree()
        return self.scene

    def await_tree(self) -> None:
        if self.look.tree_lags:
            self.scope.until(lambda: self.refresh_uncached() and not self.look.tree_lags, _TREE_LAG_S, 0.1)

    def _rest_and_look(self, touched: Sequence[Box] = ()) -> None:
        before = self.look.capture
        with timed(self.timings, "rest"):
            self.answering = self.rest.wait(self.target, before, touched)
            self.eyes.trees.suspect = not self.answering
            behind = not any(surface.active for surface in before.surfaces)
            known = {window.id for window in (*before.surfaces, *before.others)}
            windows = self.windows()
            for window in windows:
                # Never into another application's window: it may have come up by itself.
                same_app = before.window and window.pid == before.window.pid
                if same_app and (window.active or behind) and window.id not in known and window.kind == "window":
                    self.retarget(window, opened_by_us=True)
                    self.rest.wait(self.target, before)
        self.eyes.trees.note_input()
        self.refresh()

    def check_answering(self) -> None:
        """Input to a frozen application would wait in its queue, and take effect whenever it thaws."""
        surfaces = self.eyes.listed(self.target).surfaces
        if surfaces and not self.desktop.answers(keyboard_surface(surfaces), _FROZEN_S):
            self.eyes.trees.suspect = True
            raise ActionError("The application is not answering.")

    def lend_focus(self, anew: bool = False) -> None:
        """Has a window in the background act as if it had the focus, so that it shows where keys would go."""
        listed = self.eyes.listed(self.target)
        scene = Scene(listed.window, listed.surfaces, others=listed.others)
        surface = self.guard.focus_tracker.surface(scene) if scene.surfaces else None
        if not surface or surface.is_tab or surface.active or not self.router.takes_focus_on_loan(scene, surface):
            surface = None
        self.desktop.background.lend_focus(surface)
        if surface and (anew or surface.id != self._lent):
            self.desktop.wait_idle(surface, _FOCUS_S)
            self.rest.expect_fading()
            self.eyes.trees.forget()
        self._lent = surface.id if surface else None

    def put_pointer_back(self) -> None:
        if self.settings.input == "auto" and (left := self.guard.lease.restore_pointer()):
            self.pointer_left = left
            self.rest.expect_fading()

    def bring_forward(self, window: Window | None = None) -> bool:
        """Raises and focuses a surface of the target, by default the one for keys. Returns whether that worked."""
        surfaces = self.scene.surfaces
        if surfaces and (not window or window.id in blocked(surfaces)):
            window = keyboard_surface(surfaces)
        self.desktop.background.shield(())
        with self.guard.lease.acting():
            self.desktop.activate(window or self.require_window())

        def has_focus() -> bool:
            return any(surface.active for surface in self.eyes.capture(self.target).surfaces)

        focused = self.scope.until(has_focus, _FOCUS_S, 0.02)
        self.settle()
        return focused
