"""The windows, monitors and desktops around the target."""

import json
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from mio_cua.core.errors import ActionError, PartialInputError
from mio_cua.core.messages import tr
from mio_cua.engine.driver import InputDriver
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.tool import Tool, ToolResult
from mio_cua.guard.disclosure import untitled
from mio_cua.scene.graph import Window
from mio_cua.tools.observe import listing

_SWITCH_S = 3.0


def _about(window: Window, work: Runtime) -> dict[str, Any]:
    states = {"target": window.id == work.target} | {n: getattr(window, n) for n in ("active", "minimized", "hidden")}
    if work.guard.privacy.is_undecided(window, work.settings):
        window = untitled(window)
    facts = {"id": window.id, "title": work.redactor(window.title), "app": window.app, "pid": window.pid}
    return facts | {"bbox": list(window.box)} | {name: True for name, holds in states.items() if holds}


def _told(facts: object, detail: str = "") -> ToolResult:
    return ToolResult(True, detail, json.dumps(facts, ensure_ascii=False))


class ListWindows(Tool):
    """The windows, topmost first."""

    tool, kind = "list_windows", "read"

    max_windows: int = Field(50, ge=1, le=1000)

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        return listing([_about(window, work) for window in reversed(work.windows())], self.max_windows)


class GetActiveWindow(Tool):
    """The window that has the focus; if that is the one you run in, the topmost of the others."""

    tool, kind, for_models = "get_active_window", "read", False

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        if not (window := work.front_window()):
            raise ActionError("No window is open, or the one in front is off limits.")
        return _told(_about(window, work))


class UseWindow(Tool):
    """Make a window the target, and leave it where it is."""

    tool, kind, for_models = "use_window", "window", False

    title: str = Field(min_length=1)

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        work.retarget(work.find_window(self.title))
        work.refresh()
        return ToolResult(confirmed=True)


class GetCursor(Tool):
    """Where the pointer is, in screen pixels."""

    tool, kind, for_models = "get_cursor", "read", False

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        return _told(dict(zip("xy", work.desktop.pointer.position(), strict=True)))


class GetScreenInfo(Tool):
    """The monitors, each with its bbox in screen pixels and its scale."""

    tool, kind, for_models = "get_screen_info", "read", False

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        monitors = work.desktop.monitors()
        return _told([{"name": m.name, "bbox": list(m.box), "scale": m.scale, "primary": m.primary} for m in monitors])


class Vdesk(Tool):
    """Switch between the system's desktops. ensure goes to one of our own, made if need be; close removes that one, \
and keeps its windows; num goes to a number."""

    tool, kind, for_models = "vdesk", "window", False

    action: Literal["ensure", "close", "left", "right", "num"]
    number: int | None = Field(None, ge=1)

    @model_validator(mode="after")
    def _has_its_number(self) -> Self:
        if self.action == "num" and not self.number:
            raise ValueError(tr("give number"))
        return self

    def run(self, work: Runtime, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        if not (desktops := work.desktop.workspaces):
            raise ActionError("This system has no desktops that a program can switch.")
        hands.checks.require_foreground()
        current, count = desktops.place()
        if self.action == "close":
            if not desktops.close():
                raise ActionError("There is no desktop of our own to close.")
            arrived = work.scope.until(lambda: desktops.place()[1] < count, _SWITCH_S)
        else:
            wanted = {"left": current - 1, "right": current + 1, "num": self.number}.get(self.action)
            if wanted is None:
                wanted = desktops.ensure_own()
            elif 1 <= wanted <= count:
                desktops.go(wanted)
            else:
                raise ActionError("There is no desktop {number}; there are {count}.", number=wanted, count=count)
            arrived = work.scope.until(lambda: desktops.place()[0] == wanted, _SWITCH_S)
        work.start_nowhere()
        work.refresh()
        now = tr("desktop {number} of {count}", **dict(zip(("number", "count"), desktops.place(), strict=True)))
        if not arrived:
            raise PartialInputError("The desktop didn't change as asked; it is {now}.", now=now)
        return ToolResult(True, now)
