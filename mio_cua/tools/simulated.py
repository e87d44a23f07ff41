"""The executor on a simulated desktop. Targets, risks and receipts are the real ones; only the input is not."""

import contextlib
import time
from collections.abc import Mapping, Sequence

from mio_cua.desktop.simulated.backend import SimulatedDesktop
from mio_cua.desktop.simulated.files import remove
from mio_cua.formats.actions import Call
from mio_cua.formats.keys import parse_chord
from mio_cua.formats.scenario import Action
from mio_cua.formats.step_text import in_words
from mio_cua.formats.steps import parse_steps
from mio_cua.formats.variables import names_in
from mio_cua.guard.guard import Guard
from mio_cua.perception.simulated import SimulatedEyes
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Scene
from mio_cua.scene.masking import Mask
from mio_cua.scene.matching import fold
from mio_cua.scene.targets import showing
from mio_cua.settings.errors import ActionError, BrokeOff, UsageError
from mio_cua.settings.messages import tr
from mio_cua.settings.waiting import Waiter
from mio_cua.tools.aim import Aim
from mio_cua.tools.catalogue import Catalogue
from mio_cua.tools.choices import Check, Select
from mio_cua.tools.definition import Outcome, Tool
from mio_cua.tools.executor import Executor
from mio_cua.tools.files import DeleteFile
from mio_cua.tools.hands import Hands
from mio_cua.tools.keyboard import Key, Type
from mio_cua.tools.partial_steps import completed
from mio_cua.tools.recorded_path import RecordedPath
from mio_cua.tools.scrolling import Scroll
from mio_cua.tools.windows import FocusWindow
from mio_cua.tools.workspace import Workspace


class _Hurried(Waiter):
    """Its waits take no time, and bring the screen that comes by itself. Stops and the time limit stay real."""

    def __init__(self, real: Waiter, desktop: SimulatedDesktop) -> None:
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


class SimulatedWorkspace(Workspace):
    def __init__(self, desktop: SimulatedDesktop, guard: Guard, waiter: Waiter, mask: Mask, perceives: bool) -> None:
        super().__init__(desktop, guard, _Hurried(waiter, desktop), mask)
        self.simulated = desktop
        self.eyes = SimulatedEyes(desktop, self.waiter, guard.settings, mask, guard.objection, perceives)

    def refresh(self) -> Scene:
        self.start_nowhere()
        for window in self.simulated.shown.surfaces[:1]:
            self.retarget(window, opened_by_us=True)
        return super().refresh()

    def settle(self, touched: Sequence[Box] = ()) -> Scene:
        return self.refresh()

    def conceal(self, text: str) -> str:
        return self.simulated.options.unrooted(super().conceal(text))


class SimulatedExecutor(Executor):
    def __init__(self, work: SimulatedWorkspace, tools: Catalogue, secrets: Mapping[str, str]) -> None:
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
            for name in scenario.variables.keys() & names_in(str(call.args))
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

    def _run(self, tool: Tool, written: Tool, hands: Hands, aim: Aim | None) -> Outcome:
        work, desktop = self._work, self._desktop
        if tool.kind in ("read", "write"):
            return self._off_screen(tool, hands, aim)
        if detail := _is_so_already(tool, work, aim):
            return Outcome(True, detail)
        if not desktop.scenario.screens and not desktop.shown.screen.actions:
            hands.send(None, lambda: None)
            return Outcome(detail=tr("simulated; the scenario has only this screen"))
        if (actions := self._path.follow(written, aim, work.scene)) is None:
            held = [a for id_ in desktop.by_itself(desktop.at) for a in desktop.scenario.by_id[id_].actions]
            self.left_the_path = tr(
                "The run left the recorded path on screen {screen}, with {action}. The scenario goes on with: {held}.",
                screen=desktop.at,
                action=written.words(aim),
                held="; ".join(in_words(action.do) for action in held) or tr("none"),
            )
            raise ActionError("A scenario takes only the actions that it holds.")
        _note(work, written, aim)
        hands.send(None, lambda: self._take(actions))
        if not actions:
            return Outcome(detail=tr("simulated; the scenario has no screen from before the Enter"))
        if actions[-1].effect == "failed":
            raise BrokeOff("{why}", why=actions[-1].detail)
        return Outcome(actions[-1].effect == "confirmed", actions[-1].detail)

    def _off_screen(self, tool: Tool, hands: Hands, aim: Aim | None) -> Outcome:
        work = self._work
        if isinstance(tool, DeleteFile):  # the trash is the real one
            remove(path := work.paths.locate(tool.path))
            outcome = Outcome(True, str(path))
        else:
            outcome = tool.run(work, hands, aim)
        if tool.kind == "write":
            self._desktop.let_time_pass()
        return Outcome(
            outcome.confirmed, outcome.detail, outcome.output and self._desktop.options.unrooted(outcome.output)
        )

    def _take(self, actions: Sequence[Action]) -> None:
        for action in actions:
            self._desktop.options.put(action.files)
            self._desktop.at = action.to
            if action.clipboard is not None:
                self._desktop.clipboard_set(action.clipboard)


def _is_so_already(tool: Tool, work: Workspace, aim: Aim | None) -> str:
    """The calls for which the real tool would send nothing either."""
    node = aim and aim.node
    same = (
        (isinstance(tool, Check) and node and ("checked" in node.states) == tool.checked)
        or (isinstance(tool, Select) and node and fold(node.value or "") == fold(tool.option))
        or (isinstance(tool, Scroll) and tool.until and showing(work.scene, tool.until))
        or (isinstance(tool, FocusWindow) and work.find_window(tool.title).id == work.target)
    )
    return tr("it was so already") if same else ""


def _note(work: Workspace, tool: Tool, aim: Aim | None) -> None:
    """The guard judges a key by the input before it."""
    scene, trail = work.scene, work.guard.trail
    if aim:
        trail.note_click(scene, aim.node)
    if isinstance(tool, Type) and scene.surfaces:
        trail.note_text(scene, tool.text)
    if isinstance(tool, Key) and scene.surfaces:
        trail.note_key(scene, parse_chord(tool.keys))
