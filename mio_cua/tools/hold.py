"""Holding keys or a mouse button down."""

from typing import Literal, Self

from pydantic import Field, model_validator

from mio_cua.core.errors import ActionError
from mio_cua.core.keys import Chord, parse_chord
from mio_cua.core.messages import tr
from mio_cua.desktop.common.gestures import Button
from mio_cua.desktop.common.routes import Route
from mio_cua.engine.driver import InputDriver
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.tool import MAX_WAIT_S, Keys, PointTool, ToolResult

_NEVER_BLIND = ("enter", "tab", "delete")  # as they repeat, they reach controls that were not judged


class Hold(PointTool):
    """Hold keys or a mouse button: for some seconds, or from action down until action up. \
Meanwhile click, key, scroll and move_mouse work with them held."""

    tool, kind, required_action, said = "hold", "input", "drag", ("keys", "button", "action", "seconds")
    needs_target, for_models = False, False

    keys: Keys | None = None
    button: Button | None = None
    action: Literal["down", "up"] = Field("down", description="up with no keys or button lets go of all")
    seconds: float | None = Field(None, gt=0, le=MAX_WAIT_S)

    @model_validator(mode="after")
    def _one_thing(self) -> Self:
        if self.action == "down" and bool(self.keys) == bool(self.button):
            raise ValueError(tr("give one of these: {ways}", ways="keys; button"))
        return self

    @property
    def _chord(self) -> Chord:
        return parse_chord(self.keys or "")

    def risk(self, work: Runtime, target: ResolvedTarget | None) -> str | None:
        if self.action == "up":
            return None
        if not (self.seconds or work.held.is_watched):
            raise ActionError("Nothing can stay down after this call.", "Give seconds.")
        return self._risk_of_keys(work) if self.keys else None

    def _risk_of_keys(self, work: Runtime) -> str | None:
        repeats = tr("a key that is held repeats") if self._chord.key in _NEVER_BLIND else None
        return work.risk_of_key(self._chord) or repeats

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        hands.checks.needs_real = True
        if self.action == "down":
            self._press(work, hands, target)
            if not self.seconds:
                return ToolResult()
            work.scope.sleep(self.seconds)
        elif target:
            hands.hover(target)
        return self._release(work, hands)

    def _press(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> None:
        if self.button:
            hands.button_down(target or _under_pointer(work), self.button)
            return
        if target:
            hands.hover(target)
            hands.settle()
        hands.keys_down(self._chord, lambda: self._risk_of_keys(work))

    def _release(self, work: Runtime, hands: InputDriver) -> ToolResult:
        held, everything = work.held, not (self.keys or self.button)
        held.check_not_released()
        keys = [key for key in held.keys if everything or (self.keys and key in self._chord.keys)]
        press = held.press if everything or self.button else None
        if not (keys or press):
            return ToolResult(True, tr("it was so already"))
        route: Route = "background" if work.in_tab else "real"
        if press:
            hands.settle()
            if (drop := _under_pointer(work)).node.id != press.node_id:
                hands.checks.require(work.risks.of_drop(drop.node, drop.point))
            hands.send(route, held.button_up)
        if keys:
            hands.send(route, lambda: held.key_up(keys))
        return ToolResult()


def _under_pointer(work: Runtime) -> ResolvedTarget:
    point = work.pointed_at or work.desktop.pointer.position()
    if not (surface := work.scene.surface_at(point)):
        raise ActionError("The point is outside the part of the window that takes input.")
    return ResolvedTarget(work.scene.node_at(point) or surface.as_node("canvas"), point)
