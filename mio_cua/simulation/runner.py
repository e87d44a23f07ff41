"""Runs tools on a simulated desktop. Targets, risks and receipts are the real ones; only the input is not."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from mio_cua.core.errors import ActionError, PartialInputError, UsageError
from mio_cua.core.messages import tr
from mio_cua.core.variables import variable_names
from mio_cua.engine.binding import BoundCall
from mio_cua.engine.calls import Call
from mio_cua.engine.executor import ActionRunner
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.tool import Catalog, Tool, ToolContext, ToolResult
from mio_cua.routines.partial_steps import completed
from mio_cua.simulation.desktop import SimulatedDesktop
from mio_cua.simulation.format import Action
from mio_cua.simulation.recorded_path import RecordedPath
from mio_cua.simulation.sandbox import remove
from mio_cua.steps.parser import parse_steps
from mio_cua.steps.printer import describe_call
from mio_cua.tools.files import DeleteFile
from mio_cua.tools.keyboard import Key, Type


class SimulatedRunner(ActionRunner):
    def __init__(self, desktop: SimulatedDesktop, tools: Catalog) -> None:
        self._desktop = desktop
        self._path = RecordedPath(desktop, tools)
        self._own_steps: list[Call] = []
        self.left_the_path = ""
        with contextlib.suppress(UsageError):  # a model's task
            self._own_steps = parse_steps(desktop.scenario.task, desktop.scenario.variables)

    def adapt(self, runtime: Runtime, call: Call, bound: BoundCall) -> BoundCall:
        """Complete the names that the scenario's own steps give only a part of, from its screens."""
        written, tool = bound
        desktop, scenario = self._desktop, self._desktop.scenario
        used = scenario.variables.keys() & variable_names(str(call.args))
        if call not in self._own_steps or any(runtime.variables.get(name) != scenario.variables[name] for name in used):
            return bound
        is_recorded_read = tool.spec.kind == "read" and scenario.source.startswith("run ")
        screens = [desktop.screen(id_) for id_ in desktop.without_action(desktop.screen_id)]
        is_input = tool.spec.kind == "input"
        scenes = [shown.scene for shown in screens if is_recorded_read or (is_input and shown.screen.actions)]
        whole = next(filter(None, (completed(tool.spec, tool.model_dump(), scene) for scene in scenes)), {})
        return BoundCall(written.model_copy(update=whole), tool.model_copy(update=whole))

    def run(self, ctx: ToolContext, bound: BoundCall) -> ToolResult:
        desktop, target = self._desktop, ctx.target
        written, tool = bound
        if tool.spec.kind in ("read", "write"):
            return self._off_screen(ctx, tool)
        if tool.is_satisfied(ctx):
            return ToolResult(True, tr("it was so already"))
        if not desktop.scenario.screens and not desktop.shown.screen.actions:
            ctx.input.send("simulated input", None, lambda: None)
            return ToolResult(detail=tr("simulated; the scenario has only this screen"))
        if (actions := self._path.follow(written, target, ctx.scene)) is None:
            held = [a for id_ in desktop.without_action(desktop.screen_id) for a in desktop.scenario.by_id[id_].actions]
            self.left_the_path = tr(
                "The run left the recorded path on screen {screen}, with {action}. The scenario goes on with: {held}.",
                screen=desktop.screen_id,
                action=written.describe(target),
                held="; ".join(describe_call(action.do) for action in held) or tr("none"),
            )
            raise ActionError("The scenario has no recording of this action.")
        _track_focus(ctx, written, target)
        ctx.input.send("simulated input", None, lambda: self._take(actions))
        if not actions:
            return ToolResult(detail=tr("simulated; the scenario has no screen from before the Enter"))
        if actions[-1].effect == "failed":
            raise PartialInputError("{why}", why=actions[-1].detail)
        return ToolResult(actions[-1].effect == "confirmed", actions[-1].detail)

    def _off_screen(self, ctx: ToolContext, tool: Tool) -> ToolResult:
        if isinstance(tool, DeleteFile):  # the trash is the real one
            remove(path := ctx.paths.locate(tool.path))
            result = ToolResult(True, str(path))
        else:
            result = tool.run(ctx)
        if tool.spec.kind == "write":
            self._desktop.let_time_pass()
        return replace(result, output=result.output and self._desktop.options.unrooted(result.output))

    def _take(self, actions: Sequence[Action]) -> None:
        for action in actions:
            self._desktop.options.put(action.files)
            self._desktop.screen_id = action.to
            if action.clipboard is not None:
                self._desktop.clipboard_set(action.clipboard)


def _track_focus(ctx: ToolContext, tool: Tool, target: ResolvedTarget | None) -> None:
    """Tell the guard of the input, since it judges a key by the input before it."""
    scene, focus_tracker = ctx.scene, ctx.guard.focus_tracker
    if target:
        focus_tracker.note_click(scene, target.node)
    if isinstance(tool, Type) and scene.surfaces:
        focus_tracker.note_text(scene, tool.text)
    if isinstance(tool, Key) and scene.surfaces:
        for chord in tool.chords:
            focus_tracker.note_key(scene, chord)
