"""The windows, monitors and desktops around the target."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from mio_cua.config.timeouts import TIMEOUTS
from mio_cua.core.errors import ActionError, PartialInputError
from mio_cua.core.messages import tr
from mio_cua.engine.spec import Arg, ToolSpec, window_spec
from mio_cua.engine.tool import Tool, ToolContext, ToolResult
from mio_cua.guard.disclosure import untitled
from mio_cua.scene.graph import Window
from mio_cua.tools.observe import listing


def _window_info(window: Window, ctx: ToolContext) -> dict[str, Any]:
    is_target = window.id == ctx.target_window.id
    states = {"target": is_target, "active": window.active, "minimized": window.minimized, "hidden": window.hidden}
    if ctx.guard.privacy.is_undecided(window, ctx.settings):
        window = untitled(window)
    facts = {"id": window.id, "title": ctx.redactor(window.title), "app": window.app, "pid": window.pid}
    return facts | {"bbox": list(window.box)} | {name: True for name, holds in states.items() if holds}


def _as_json(facts: object) -> ToolResult:
    return ToolResult(True, output=json.dumps(facts, ensure_ascii=False))


class ListWindows(Tool):
    """The windows, topmost first."""

    spec = ToolSpec(name="list_windows", group="Windows", kind="read", acts_on="desktop", audiences=("model", "mcp"))

    max_windows: int = Field(50, ge=1, le=1000)

    def run(self, ctx: ToolContext) -> ToolResult:
        return listing([_window_info(window, ctx) for window in reversed(ctx.windows.allowed())], self.max_windows)


class GetActiveWindow(Tool):
    """The window that has the focus; if that is the one you run in, the topmost of the others."""

    spec = ToolSpec(name="get_active_window", group="Windows", kind="read", acts_on="desktop", audiences=("mcp",))

    def run(self, ctx: ToolContext) -> ToolResult:
        if not (window := ctx.windows.front()):
            raise ActionError("No window is open, or the one in front is off limits.")
        return _as_json(_window_info(window, ctx))


class UseWindow(Tool):
    """Make a window the target, and leave it where it is."""

    spec = window_spec(name="use_window", audiences=(), chooses_target=True)

    title: Annotated[str, Arg.WINDOW] = Field(min_length=1)

    def run(self, ctx: ToolContext) -> ToolResult:
        ctx.target_window.select(ctx.windows.find(self.title))
        ctx.observer.refresh()
        return ToolResult(confirmed=True)


class GetCursor(Tool):
    """Where the pointer is, in screen pixels."""

    spec = ToolSpec(
        name="get_cursor", group="Input", kind="read", acts_on="machine", audiences=("mcp",), coordinates="screen"
    )

    def run(self, ctx: ToolContext) -> ToolResult:
        return _as_json(dict(zip("xy", ctx.desktop.pointer.position(), strict=True)))


class GetScreenInfo(Tool):
    """The monitors, each with its bbox in screen pixels and its scale."""

    spec = ToolSpec(name="get_screen_info", group="Seeing", kind="read", acts_on="machine", audiences=("mcp",))

    def run(self, ctx: ToolContext) -> ToolResult:
        monitors = ctx.desktop.monitors()
        found = [{"name": m.name, "bbox": list(m.box), "scale": m.scale, "primary": m.primary} for m in monitors]
        return _as_json(found)


class Vdesk(Tool):
    """Switch between the system's desktops. ensure goes to one of our own, made if need be; close removes that one, \
and keeps its windows; num goes to a number."""

    spec = window_spec(name="vdesk", audiences=("mcp",), destructive=False)

    action: Literal["ensure", "close", "left", "right", "num"]
    number: int | None = Field(None, ge=1)

    @model_validator(mode="after")
    def _has_its_number(self) -> Self:
        if self.action == "num" and not self.number:
            raise ValueError(tr("give number"))
        return self

    @classmethod
    def needs_server(cls, args: Mapping[str, Any]) -> str | None:
        return "vdesk" if args["action"] in ("ensure", "close") else None

    def run(self, ctx: ToolContext) -> ToolResult:
        if not (desktops := ctx.desktop.workspaces):
            raise ActionError("This system has no desktops that a program can switch.")
        ctx.input.checks.require_foreground()
        current, count = desktops.place()
        if self.action == "close":
            if not desktops.close():
                raise ActionError("There is no desktop of our own to close.")
            arrived = ctx.scope.until(lambda: desktops.place()[1] < count, TIMEOUTS.desktop_switch)
        else:
            wanted = {"left": current - 1, "right": current + 1, "num": self.number}.get(self.action)
            if wanted is None:
                wanted = desktops.ensure_own()
            elif 1 <= wanted <= count:
                desktops.go(wanted)
            else:
                raise ActionError("There is no desktop {number}; there are {count}.", number=wanted, count=count)
            arrived = ctx.scope.until(lambda: desktops.place()[0] == wanted, TIMEOUTS.desktop_switch)
        ctx.target_window.clear()
        ctx.observer.refresh()
        current, count = desktops.place()
        now = tr("desktop {number} of {count}", number=current, count=count)
        if not arrived:
            raise PartialInputError("The desktop didn't change as asked; it is {now}.", now=now)
        return ToolResult(True, now)
