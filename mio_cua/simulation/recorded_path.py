"""Matches a call to a scenario's recorded action. One that must have the same effect counts as the same."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mio_cua.core.errors import ActionError
from mio_cua.core.redaction import map_strings
from mio_cua.core.textmatch import literal, matches, normalize
from mio_cua.desktop.common.app_kinds import kind_of
from mio_cua.engine.selectors import ResolvedTarget, points_on
from mio_cua.engine.spec import Arg
from mio_cua.engine.tool import Catalog, NodeTool, Tool
from mio_cua.routines.partial_steps import completed
from mio_cua.scene.graph import CONTAINERS, PICTURES, Scene
from mio_cua.scene.surfaces import keyboard_surface
from mio_cua.scene.targets import find_window
from mio_cua.simulation.desktop import SimulatedDesktop
from mio_cua.simulation.format import Action
from mio_cua.tools.forms import Check, Select
from mio_cua.tools.keyboard import Key, Type
from mio_cua.tools.pointer import Click, Drag
from mio_cua.tools.windows import CloseWindow, FocusWindow, LaunchApp

_ENTER = Key(keys="enter")
_MAX_DISTANCE = 12  # pixels, on a canvas


@dataclass
class RecordedPath:
    _desktop: SimulatedDesktop
    _tools: Catalog
    _lacks_enter: Action | None = None  # a recorded text was typed, but not yet its Enter

    def follow(self, tool: Tool, target: ResolvedTarget | None, scene: Scene) -> list[Action] | None:
        """Return the actions that the call completes from the current screen, or None if it leaves the path."""
        at = self._desktop.screen_id
        lacks_enter, self._lacks_enter = self._lacks_enter, None
        if lacks_enter:
            return [lacks_enter] if tool == _ENTER else None
        if action := self._action(at, tool, target, scene):
            return [action]
        if not isinstance(tool, Type):
            return None
        if not tool.text.endswith("\n"):
            self._lacks_enter = self._action(at, tool.model_copy(update={"text": f"{tool.text}\n"}), target, scene)
            return [] if self._lacks_enter else None
        typed = self._action(at, tool.model_copy(update={"text": tool.text[:-1]}), target, scene)
        entered = typed and self._action(typed.to, _ENTER, None, scene)
        return [typed, entered] if typed and entered else None

    def _action(self, start: str, tool: Tool, target: ResolvedTarget | None, scene: Scene) -> Action | None:
        for shown in map(self._desktop.screen, self._desktop.without_action(start)):
            for action in shown.screen.actions:
                with contextlib.suppress(ActionError):  # its target, or its window, is not on that screen
                    if self._matches(action, shown.scene if shown.screen.elements else scene, tool, target, scene):
                        return action
        return None

    def _matches(self, action: Action, then: Scene, tool: Tool, target: ResolvedTarget | None, scene: Scene) -> bool:
        recorded = self._tools[action.do.tool].model_validate(action.do.args)
        if isinstance(tool, LaunchApp) and isinstance(recorded, LaunchApp):
            app = normalize(self._desktop.screen(action.to).screen.app)
            same = _opens(tool, self._desktop.options.path) == _opens(recorded, self._desktop.options.path)
            return same or (normalize(tool.command) == app and bool(kind_of(recorded.command)))
        if isinstance(tool, FocusWindow | CloseWindow) and isinstance(recorded, type(tool)):
            return self._window(tool.title, scene) == self._window(recorded.title, scene)
        expected = _recorded_target(action, recorded, then)
        if isinstance(tool, Select) and isinstance(recorded, Select) and expected:
            chosen = self._desktop.screen(action.to).scene.by_id.get(expected.node.id)
            if any(matches(name, tool.option) for name in (recorded.option, (chosen and chosen.value) or "")):
                tool = tool.model_copy(update={"option": recorded.option})
        if _gesture(tool, target) != _gesture(recorded, expected):
            return False
        if isinstance(tool, Type) and (target or expected):  # into a field, or at its caret
            target, expected = target or _at_focus(scene), expected or _at_focus(then)
        pairs = (target, expected), (target and target.end, expected and expected.end)
        return all(_hits(ours, scene, theirs, then) for ours, theirs in pairs)

    def _window(self, title: str | None, scene: Scene) -> str:
        return (find_window(self._desktop.windows(), title) if title else keyboard_surface(scene.surfaces)).id


def _at_focus(scene: Scene) -> ResolvedTarget | None:
    return ResolvedTarget(scene.focused) if scene.focused else None


def _opens(tool: LaunchApp, path: Callable[[str], Path]) -> str:
    return kind_of(tool.command) or normalize(str(path(tool.command)))


def _recorded_target(action: Action, tool: Tool, then: Scene) -> ResolvedTarget | None:
    if not action.element or not isinstance(tool, NodeTool) or tool.selector.point:
        return tool.model_copy(update=completed(tool.spec, action.do.args, then)).resolve(then, then)
    ids = {"element_id": action.element} | ({"to_element_id": action.to_element} if isinstance(tool, Drag) else {})
    return tool.model_copy(update=ids).resolve(then, then)


def _gesture(tool: Tool, target: ResolvedTarget | None) -> tuple[str, dict[str, Any]]:
    """Return what the call does, without its target."""
    if isinstance(tool, Check):
        return _gesture(Click(element_id=1), target)
    if isinstance(tool, Key):
        return tool.spec.name, {"keys": [set(str(chord).replace("cmd+", "ctrl+").split("+")) for chord in tool.chords]}
    if isinstance(tool, Type):
        replaces = tool.replaces(target.node if target else None)
        return tool.spec.name, {"text": tool.text, "replace": replaces and not (target and not target.node.value)}
    pointing = (name for mark in (Arg.NODE_ID, Arg.X, Arg.Y) for name in tool.arguments(mark))
    args = tool.model_dump(exclude={*NodeTool.model_fields, "to_target", *pointing})
    return tool.spec.name, map_strings(args, literal)


def _hits(target: ResolvedTarget | None, scene: Scene, expected: ResolvedTarget | None, then: Scene) -> bool:
    """Compare targets by where the pointer would land, since a scene that is read again has other ids."""
    if not (target and expected):
        return not (target or expected)
    point, node = next(iter(points_on(target, scene)), target.node.box.center), expected.node
    if expected.point and (node.role in PICTURES | CONTAINERS or node.role == "textarea"):
        return math.dist(point, expected.point) <= _MAX_DISTANCE
    if (target.node.role, target.node.text, target.node.box) == (node.role, node.text, node.box):
        return True
    return node.box.contains(point) and (node.role not in CONTAINERS or then.node_at(point) == node)
