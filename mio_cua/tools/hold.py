"""Holding keys or a mouse button down."""

from typing import Literal, Self

from pydantic import Field, model_validator

from mio_cua.config.timeouts import TIMEOUTS
from mio_cua.core.errors import ActionError
from mio_cua.core.keys import Chord, parse_chord
from mio_cua.core.messages import tr
from mio_cua.desktop.common.gestures import Button
from mio_cua.desktop.common.routes import Route
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.spec import input_spec
from mio_cua.engine.tool import Keys, PointTool, ToolContext, ToolResult

_RISKY_WHEN_HELD = ("enter", "tab", "delete")  # as they repeat, they reach controls that the guard has not checked


class Hold(PointTool):
    """Hold keys or a mouse button: for some seconds, or from action down until action up. \
Meanwhile click, key, scroll and move_mouse work with them held."""

    spec = input_spec(
        name="hold",
        audiences=("mcp", "act"),
        required_action="drag",
        needs_target=False,
        summary_args=("keys", "button", "action", "seconds"),
        holds_input=True,
    )

    keys: Keys | None = None
    button: Button | None = None
    action: Literal["down", "up"] = Field("down", description="up with no keys or button lets go of all")
    seconds: float | None = Field(None, gt=0, le=TIMEOUTS.max_wait)

    @model_validator(mode="after")
    def _has_keys_or_button(self) -> Self:
        if self.action == "down" and bool(self.keys) == bool(self.button):
            raise ValueError(tr("give one of these: {ways}", ways="keys; button"))
        return self

    @property
    def _chord(self) -> Chord:
        return parse_chord(self.keys or "")

    def risk(self, ctx: ToolContext) -> str | None:
        if self.action == "up":
            return None
        if not (self.seconds or ctx.options.can_hold):
            raise ActionError("A one-off call can't leave a key held.", "Pass `seconds`, or start `mio-cua serve`.")
        return self._risk_of_keys(ctx) if self.keys else None

    def _risk_of_keys(self, ctx: ToolContext) -> str | None:
        repeats = tr("a key that is held repeats") if self._chord.key in _RISKY_WHEN_HELD else None
        return ctx.risk_of_key(self._chord) or repeats

    def run(self, ctx: ToolContext) -> ToolResult:
        ctx.input.checks.needs_real = True
        if self.action == "down":
            self._press(ctx)
            if not self.seconds:
                return ToolResult()
            ctx.scope.sleep(self.seconds)
        elif ctx.target:
            ctx.input.hover(ctx.target)
        return self._release(ctx)

    def _press(self, ctx: ToolContext) -> None:
        if self.button:
            ctx.input.button_down(ctx.target or _under_pointer(ctx), self.button)
            return
        if ctx.target:
            ctx.input.hover(ctx.target)
            ctx.input.settle()
        ctx.input.keys_down(self._chord, lambda: self._risk_of_keys(ctx))

    def _release(self, ctx: ToolContext) -> ToolResult:
        held, everything = ctx.held, not (self.keys or self.button)
        held.check_not_released()
        keys = [key for key in held.keys if everything or (self.keys and key in self._chord.keys)]
        press = held.press if everything or self.button else None
        if not (keys or press):
            return ToolResult(True, tr("it was so already"))
        route: Route = "real" if ctx.capabilities.real_input else "background"
        if press:
            ctx.input.settle()
            if (drop := _under_pointer(ctx)).node.id != press.node_id:
                ctx.input.checks.confirm(ctx.risks.of_drop(drop.node, drop.point))
            ctx.input.send("button up", route, held.button_up)
        if keys:
            ctx.input.send(f"{'+'.join(keys)} up", route, lambda: held.key_up(keys))
        return ToolResult()


def _under_pointer(ctx: ToolContext) -> ResolvedTarget:
    point = ctx.input_state.pointer_at or ctx.desktop.pointer.position()
    if not (surface := ctx.scene.surface_at(point)):
        raise ActionError("The point is outside the part of the window that takes input.")
    return ResolvedTarget(ctx.scene.node_at(point) or surface.as_node("canvas"), point)
