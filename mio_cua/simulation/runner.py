"""The executor on a simulated desktop. Targets, risks and receipts are the real ones; only the input is not."""

import contextlib
import time
from collections.abc import Mapping, Sequence

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, PartialInputError, UsageError
from mio_cua.core.keys import parse_chord
from mio_cua.core.messages import tr
from mio_cua.core.redaction import Redactor
from mio_cua.core.textmatch import normalize
from mio_cua.core.variables import variable_names
from mio_cua.engine.calls import Call
from mio_cua.engine.driver import InputDriver
from mio_cua.engine.executor import Executor
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.tool import Tool, ToolResult
from mio_cua.guard.guard import Guard
from mio_cua.routines.partial_steps import completed
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Scene
from mio_cua.scene.targets import showing
from mio_cua.simulation.desktop import SimulatedDesktop
from mio_cua.simulation.format import Action
from mio_cua.simulation.recorded_path import RecordedPath
from mio_cua.simulation.sandbox import remove
from mio_cua.simulation.window_reader import SimulatedWindowReader
from mio_cua.steps.parser import parse_steps
from mio_cua.steps.printer import describe_call
from mio_cua.tools.catalog import Catalog
from mio_cua.tools.files import DeleteFile
from mio_cua.tools.forms import Check, Select
from mio_cua.tools.keyboard import Key, Type
from mio_cua.tools.scroll import Scroll
from mio_cua.tools.windows import FocusWindow


class _Hurried(CancelScope):
    """Its waits take no time, and bring the screen that comes by itself. Stops and the time limit stay real."""

    def __init__(self, real: CancelScope, desktop: SimulatedDesktop) -> None:
        super().__init__()
        self._real, self._desktop, self._skipped_s = real, desktop, 0.0

    def now(self) -> float:
        return time.monotonic() + self._skipped_s

    def check(self) -> None:
        self._real.check()

    def sleep(self, seconds: float) -> None:
        self.check()
        self._skipped_s += max(seconds, 0 if self._desktop.shown.screen.then else 1)
        self._desktop.let_time_pass()


class SimulatedWorkspace(Runtime):
    def __init__(
        self, desktop: SimulatedDesktop, guard: Guard, scope: CancelScope, redactor: Redactor, perceives: bool
    ) -> None:
        super().__init__(desktop, guard, _Hurried(scope, desktop), redactor)
        self.simulated = desktop
        self.eyes = SimulatedWindowReader(desktop, self.scope, guard.settings, redactor, guard.objection, perceives)

    def refresh(self) -> Scene:
        self.start_nowhere()
        for window in self.simulated.shown.surfaces[:1]:
            self.retarget(window, opened_by_us=True)
        return super().refresh()

    def settle(self, touched: Sequence[Box] = ()) -> Scene:
        return self.refresh()

    def redact(self, text: str) -> str:
        return self.simulated.options.unrooted(super().redact(text))


class SimulatedExecutor(Executor):
    def __init__(self, work: SimulatedWorkspace, tools: Catalog, secrets: Mapping[str, str]) -> None:
        super().__init__(work, tools, secrets)
        self._desktop, self._path = work.simulated, RecordedPath(work.simulated, tools)
        self.left_the_path = ""
        scenario, self._own_steps = work.simulated.scenario, list[Call]()
        with contextlib.suppress(UsageError):  # a model's task
            self._own_steps = parse_steps(scenario.task, scenario.variables)

    def parse(self, call: Call) -> tuple[Tool, Tool]:
        """The scenario's own steps may name a thing by a part, which its screens and actions tell in whole."""
        written, tool = super().parse(call)
        desktop, scenario = self._desktop, self._desktop.scenario
        same_values = all(
            self._work.variables.get(name) == scenario.variables[name]
            for name in scenario.variables.keys() & variable_names(str(call.args))
        )
        if call not in self._own_steps or not same_values:
            return written, tool
        is_recorded_read = tool.kind == "read" and scenario.source.startswith("run ")
        screens = [desktop.screen(id_) for id_ in desktop.by_itself(desktop.at)]
        scenes = [
            shown.scene for shown in screens if is_recorded_read or (tool.kind == "input" and shown.screen.actions)
        ]
        whole = next(filter(None, (completed(tool.tool, tool.model_dump(), scene) for scene in scenes)), {})
        return written.model_copy(update=whole), tool.model_copy(update=whole)

    def _run(self, tool: Tool, written: Tool, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        work, desktop = self._work, self._desktop
        if tool.kind in ("read", "write"):
            return self._off_screen(tool, hands, target)
        if detail := _is_so_already(tool, work, target):
            return ToolResult(True, detail)
        if not desktop.scenario.screens and not desktop.shown.screen.actions:
            hands.send(None, lambda: None)
            return ToolResult(detail=tr("simulated; the scenario has only this screen"))
        if (actions := self._path.follow(written, target, work.scene)) is None:
            held = [a for id_ in desktop.by_itself(desktop.at) for a in desktop.scenario.by_id[id_].actions]
            self.left_the_path = tr(
                "The run left the recorded path on screen {screen}, with {action}. The scenario goes on with: {held}.",
                screen=desktop.at,
                action=written.words(target),
                held="; ".join(describe_call(action.do) for action in held) or tr("none"),
            )
            raise ActionError("A scenario takes only the actions that it holds.")
        _note(work, written, target)
        hands.send(None, lambda: self._take(actions))
        if not actions:
            return ToolResult(detail=tr("simulated; the scenario has no screen from before the Enter"))
        if actions[-1].effect == "failed":
            raise PartialInputError("{why}", why=actions[-1].detail)
        return ToolResult(actions[-1].effect == "confirmed", actions[-1].detail)

    def _off_screen(self, tool: Tool, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        work = self._work
        if isinstance(tool, DeleteFile):  # the trash is the real one
            remove(path := work.paths.locate(tool.path))
            outcome = ToolResult(True, str(path))
        else:
            outcome = tool.run(work, hands, target)
        if tool.kind == "write":
            self._desktop.let_time_pass()
        return ToolResult(
            outcome.confirmed, outcome.detail, outcome.output and self._desktop.options.unrooted(outcome.output)
        )

    def _take(self, actions: Sequence[Action]) -> None:
        for action in actions:
            self._desktop.options.put(action.files)
            self._desktop.at = action.to
            if action.clipboard is not None:
                self._desktop.clipboard_set(action.clipboard)


def _is_so_already(tool: Tool, work: Runtime, target: ResolvedTarget | None) -> str:
    """The calls for which the real tool would send nothing either."""
    node = target and target.node
    same = (
        (isinstance(tool, Check) and node and ("checked" in node.states) == tool.checked)
        or (isinstance(tool, Select) and node and normalize(node.value or "") == normalize(tool.option))
        or (isinstance(tool, Scroll) and tool.until and showing(work.scene, tool.until))
        or (isinstance(tool, FocusWindow) and work.find_window(tool.title).id == work.target)
    )
    return tr("it was so already") if same else ""


def _note(work: Runtime, tool: Tool, target: ResolvedTarget | None) -> None:
    """The guard judges a key by the input before it."""
    scene, focus_tracker = work.scene, work.guard.focus_tracker
    if target:
        focus_tracker.note_click(scene, target.node)
    if isinstance(tool, Type) and scene.surfaces:
        focus_tracker.note_text(scene, tool.text)
    if isinstance(tool, Key) and scene.surfaces:
        focus_tracker.note_key(scene, parse_chord(tool.keys))
