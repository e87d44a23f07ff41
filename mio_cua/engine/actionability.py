"""What comes before any input: the route, the person's yes, the person's pause, and a last look at the target."""

import contextlib
from collections.abc import Callable

from mio_cua.core.errors import ActionError, PartialInputError
from mio_cua.core.messages import tr
from mio_cua.desktop.common.routes import Gesture, Route
from mio_cua.desktop.common.tree_access import NotInBackground
from mio_cua.engine.hit_test import Covered, clear_point
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.selectors import ResolvedTarget, points_on, resolve_again, surface_of
from mio_cua.scene.diff import diff
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import Node, Scene, Window
from mio_cua.scene.text import describe, quote

_MOST_ROUNDS = 6
_COVER_PAUSES_S = (0.2, 0.4, 0.8, 1.6)


def _verbs() -> dict[str, str]:
    """The tools that may ask, in the person's language."""
    return {
        "click": tr("click"),
        "type": tr("type"),
        "key": tr("press"),
        "drag": tr("drag"),
        "check": tr("check"),
        "select": tr("select"),
        "launch": tr("open"),
        "close_window": tr("close"),
        "find": tr("find"),
        "hold": tr("hold"),
        "kill_process": tr("end the process"),
        **dict.fromkeys(("read_file", "read_value", "list_dir", "search_files"), tr("read")),
        **dict.fromkeys(("move_file", "move_files"), tr("move")),
        "write_file": tr("write"),
        "make_dir": tr("make the folder"),
        "delete_file": tr("delete"),
    }


class Actionability:
    """Each wait, question or raise lets the screen change, so it is followed by a look and the checks over again."""

    def __init__(self, work: Runtime, words: Callable[[], str], remarks: list[str]) -> None:
        self._work, self._words, self._remarks = work, words, remarks
        self._allowed: set[str] = set()
        self._raised = False
        self.prefers_real = self.needs_real = False

    def require(self, risk: str | None, in_window: bool = True) -> bool:
        """Asks the person, once for each risk. Returns whether it did."""
        work = self._work
        if not risk or risk in self._allowed or work.settings.confirm_off:
            return False
        if work.held.names:  # the person needs the mouse and keyboard to answer
            work.held.release_all()
            raise PartialInputError(
                "This needs a person's yes ({risk}), so what was held down has been let go.",
                "Use key, click or drag, which ask first.",
                risk=risk,
            )
        tool, space, rest = self._words().partition(" ")
        action = _verbs().get(tool, tool) + space + rest
        if in_window and work.scene.window:
            action = tr("{action} in {window}", action=action, window=quote(work.scene.window.title))
        work.desktop.background.shield(())
        work.guard.confirmation.require(work.redact(action), work.redact(risk), work.settings.confirm_timeout_s)
        self._allowed.add(risk)
        self._raised = False
        return True

    def route(self, gesture: Gesture, surface: Window, node: Node | None) -> Route:
        work, mode = self._work, self._work.settings.input
        if surface.is_tab:
            return "background"
        needs_real = self.needs_real or bool(work.held.names)
        if needs_real and mode == "background":
            raise NotInBackground(tr("only real keys and buttons can be held"))
        if mode == "real" or needs_real or (mode == "auto" and self.prefers_real):
            return "real"
        try:
            return work.router.choose(gesture, work.scene, surface, node, only_sure=mode == "auto")
        except NotInBackground:
            if mode == "background":
                raise
        return "real"

    def to_node(
        self,
        gesture: Gesture,
        target: ResolvedTarget,
        risk: Callable[[ResolvedTarget, Point | None], str | None] = lambda target, at: None,
        by_tree: bool = True,
    ) -> tuple[Route, ResolvedTarget, Point]:
        work, pauses = self._work, iter(_COVER_PAUSES_S)
        for _ in range(_MOST_ROUNDS + len(_COVER_PAUSES_S)):
            scene, surface = work.scene, surface_of(target.node, work.scene)
            node = target.node if by_tree and (not target.point or gesture == "scroll") else None
            route = self.route(gesture, surface, node)
            if not (self.require(risk(target, target.point)) or (route == "real" and self.take_front(surface, target))):
                bound = self.needs_real or work.held.names
                if route == "real" and gesture == "click" and not (bound or self._reachable(target, route)):
                    route = self._round_the_cover(surface, node)
                try:
                    point = (
                        target.node.box.center if route == "accessibility" else self.point_for(target, route, gesture)
                    )
                except Covered:
                    if not (pause_s := next(pauses, 0)):
                        raise
                    work.scope.sleep(pause_s)  # a toast or a spinner's veil goes by itself
                    target = resolve_again(target, self._look_again(scene), scene)
                    continue
                work.check_regions([target.node.box if route == "accessibility" else Box(*point, 1, 1)])
                if not self.require(risk(target, None if route == "accessibility" else point)):
                    return route, target, point
            target = resolve_again(target, self._look_again(scene), scene)
        raise ActionError("The screen changed since the last look: {changes}.", changes=tr("the focus moved"))

    def to_keys(self, gesture: Gesture, risk: Callable[[], str | None]) -> tuple[Route, Window]:
        work, focus_tracker = self._work, self._work.guard.focus_tracker
        for _ in range(_MOST_ROUNDS):
            if not (scene := work.scene).surfaces:
                raise ActionError("No window is the target.", "Open an application, or focus a window.")
            surface, focus = focus_tracker.surface(scene), focus_tracker.focus(scene)
            route = self.route(gesture, surface, None)
            if not ((route == "real" and self.take_front(surface)) or self.require(risk())):
                work.check_regions([focus.box if focus and focus.role != "document" else surface.box])
                return route, surface
            now = focus_tracker.focus(self._look_again(scene))
            if focus and now and focus.id != now.id and "focused" in focus.states:
                break
        raise ActionError("The screen changed since the last look: {changes}.", changes=tr("the focus moved"))

    def require_foreground(self) -> None:
        """Before changing what the person sees."""
        if self._work.settings.input == "background":
            raise NotInBackground(tr("it would change what the person sees"))
        self._work.guard.lease.take()

    def take_front(self, surface: Window | None = None, target: ResolvedTarget | None = None) -> bool:
        """Gets the real input, and raises the target if it needs that. Returns whether it had to wait or raise."""
        work = self._work
        waited = work.guard.lease.take()
        surfaces = work.scene.surfaces
        has_focus = any(other.active and (target or other == surface) for other in surfaces)
        in_menu = target and surface and surface.kind == "popup"  # raising a window would close its open menu
        if waited:
            self._raised = False
            self.remark(tr("it waited for the person to pause"))
        elif not (in_menu or self._raised or (has_focus and (not target or self._reachable(target, "real")))):
            self._raised = True
            work.bring_forward(surface)
            self.remark(tr("the window was brought to the front first"))
            return True
        return waited

    def point_for(self, target: ResolvedTarget, route: Route, gesture: Gesture) -> Point:
        if not (first := self._reachable(target, route)):
            raise ActionError("Another window covers {node}, or it is off the screen.", node=describe(target.node))
        if target.point or gesture == "scroll":
            return first
        return clear_point(
            self._work, target.node, points_on(target, self._work.scene), self._reach_test(target, route)
        )

    def _reachable(self, target: ResolvedTarget, route: Route) -> Point | None:
        return next(filter(self._reach_test(target, route), points_on(target, self._work.scene)), None)

    def _reach_test(self, target: ResolvedTarget, route: Route) -> Callable[[Point], bool]:
        surface = surface_of(target.node, self._work.scene)
        return lambda point: route != "real" or self._work.desktop.pointer.reaches(point, surface)

    def _round_the_cover(self, surface: Window, node: Node | None) -> Route:
        with contextlib.suppress(NotInBackground):
            if self._work.settings.input == "auto":
                route = self._work.router.choose("click", self._work.scene, surface, node, only_sure=False)
                self.remark(tr("the pointer can't reach it, so it was clicked in the background"))
                return route
        return "real"

    def _look_again(self, before: Scene) -> Scene:
        self._work.lend_focus()
        now = self._work.refresh_uncached()
        if now.layout != before.layout:
            raise ActionError(
                "The screen changed since the last look: {changes}.", changes="; ".join(diff(before, now))
            )
        return now

    def remark(self, text: str) -> None:
        self._remarks += [text] * (text not in self._remarks)
