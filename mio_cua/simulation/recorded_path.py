"""Whether a call is the action that a scenario holds. One that must have the same effect counts as the same."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from mio_cua.core.errors import ActionError
from mio_cua.core.redaction import map_strings
from mio_cua.core.textmatch import literal, matches, normalize
from mio_cua.desktop.common.app_kinds import kind_of
from mio_cua.engine.selectors import ResolvedTarget, points_on
from mio_cua.engine.spec import Arg
from mio_cua.engine.tool import NodeTool, Tool
from mio_cua.routines.partial_steps import completed
from mio_cua.scene.graph import CONTAINERS, PICTURES, Node, Scene
from mio_cua.scene.surfaces import keyboard_surface
from mio_cua.scene.targets import find_window
from mio_cua.simulation.desktop import SimulatedDesktop
from mio_cua.simulation.format import Action
from mio_cua.tools.forms import Check, Select
from mio_cua.tools.keyboard import Key, Type
from mio_cua.tools.pointer import Click, Drag
from mio_cua.tools.windows import CloseWindow, FocusWindow, LaunchApp

_ENTER = Key(keys="enter")
_SAME_SPOT = 12  # pixels, on a canvas


class RecordedPath:
    def __init__(self, desktop: SimulatedDesktop, tools: Mapping[str, type[Tool]]) -> None:
        self._desktop, self._tools = desktop, tools
        self._lacks_enter: Action | None = None

    def follow(self, tool: Tool, target: ResolvedTarget | None, scene: Scene) -> list[Action] | None:
        """The actions that the call completes, from the screen that is shown. None if it leaves the path."""
        at, lacks_enter, self._lacks_enter = self._desktop.at, self._lacks_enter, None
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
        for shown in map(self._desktop.screen, self._desktop.by_itself(start)):
            for action in shown.screen.actions:
                try:
                    if self._is(action, shown.scene if shown.screen.elements else scene, tool, target, scene):
                        return action
                except ActionError:  # its target, or its window, is not on that screen
                    continue
        return None

    def _is(self, action: Action, then: Scene, tool: Tool, target: ResolvedTarget | None, scene: Scene) -> bool:
        recorded = self._tools[action.do.tool].model_validate(action.do.args)
        if isinstance(tool, LaunchApp) and isinstance(recorded, LaunchApp):
            app = normalize(self._desktop.screen(action.to).screen.app)
            same = _opens(tool, self._desktop.options.path) == _opens(recorded, self._desktop.options.path)
            return same or (normalize(tool.command) == app and bool(kind_of(recorded.command)))
        if isinstance(tool, FocusWindow | CloseWindow) and isinstance(recorded, type(tool)):
            return self._window(tool.title, scene) == self._window(recorded.title, scene)
        meant = _recorded_aim(action, recorded, then)
        if isinstance(tool, Select) and isinstance(recorded, Select) and meant:
            chosen = self._desktop.screen(action.to).scene.by_id.get(meant.node.id)
            if any(matches(name, tool.option) for name in (recorded.option, (chosen and chosen.value) or "")):
                tool = tool.model_copy(update={"option": recorded.option})
        if _gesture(tool, target) != _gesture(recorded, meant):
            return False
        if isinstance(tool, Type) and (target or meant):  # into a field, or at its caret
            target, meant = target or _at_focus(scene), meant or _at_focus(then)
        return _hits(target, scene, meant, then) and _hits(target and target.end, scene, meant and meant.end, then)

    def _window(self, title: str | None, scene: Scene) -> str:
        return (find_window(self._desktop.windows(), title) if title else keyboard_surface(scene.surfaces)).id


def _at_focus(scene: Scene) -> ResolvedTarget | None:
    return ResolvedTarget(scene.focused) if scene.focused else None


def _opens(tool: LaunchApp, path: Callable[[str], Path]) -> str:
    return kind_of(tool.command) or normalize(str(path(tool.command)))


def _recorded_aim(action: Action, tool: Tool, then: Scene) -> ResolvedTarget | None:
    if not action.element or not isinstance(tool, NodeTool) or tool.selector.point:
        return tool.model_copy(update=completed(tool.spec.name, action.do.args, then)).resolve(then, then)
    ids = {"element_id": action.element} | ({"to_element_id": action.to_element} if isinstance(tool, Drag) else {})
    return tool.model_copy(update=ids).resolve(then, then)


def _gesture(tool: Tool, target: ResolvedTarget | None) -> tuple[str, dict[str, Any]]:
    """What it does, wherever that is."""
    if isinstance(tool, Check):
        return _gesture(Click(element_id=1), target)
    if isinstance(tool, Key):
        return tool.spec.name, {"keys": set(tool.keys.replace("cmd+", "ctrl+").split("+"))}
    if isinstance(tool, Type):
        replaces = tool.replaces(target.node if target else None)
        return tool.spec.name, {"text": tool.text, "replace": replaces and not (target and not target.node.value)}
    pointing = (name for mark in (Arg.NODE_ID, Arg.X, Arg.Y) for name in tool.arguments(mark))
    return tool.spec.name, map_strings(
        tool.model_dump(exclude={*NodeTool.model_fields, "to_target", *pointing}), literal
    )


def _hits(target: ResolvedTarget | None, scene: Scene, meant: ResolvedTarget | None, then: Scene) -> bool:
    """By where the pointer would land, since a scene that is perceived anew has other ids."""
    if not (target and meant):
        return not (target or meant)
    point, node = next(iter(points_on(target, scene)), target.node.box.center), meant.node
    if meant.point and (node.role in PICTURES | CONTAINERS or node.role == "textarea"):
        return math.dist(point, meant.point) <= _SAME_SPOT
    if _outline(target.node) == _outline(node):
        return True
    return node.box.contains(point) and (node.role not in CONTAINERS or then.node_at(point) == node)


def _outline(node: Node) -> tuple[object, ...]:
    return node.role, node.text, node.box
