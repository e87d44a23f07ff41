"""The one gate to the desktop: resolves a call's target, checks it, acts, and writes the receipt."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pydantic import ValidationError

from mio_cua.core.errors import ActionError, Interrupted, PartialInputError, nearest
from mio_cua.core.messages import tr
from mio_cua.core.textmatch import literal, matches
from mio_cua.core.user_files import first_error
from mio_cua.core.variables import expand, variable_names
from mio_cua.engine.calls import Call, Effect, PlannedAction, Receipt
from mio_cua.engine.driver import InputDriver
from mio_cua.engine.recovery import hover_again, scroll_into_view
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.engine.text.entry import PendingEntry
from mio_cua.engine.tool import NodeTool, Tool, ToolResult
from mio_cua.perception.scene_builder import Observation
from mio_cua.perception.settling import differs_beyond_hover
from mio_cua.perception.window_reader import timed
from mio_cua.routines.locator import RoutineLocator
from mio_cua.scene.diff import diff
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Node, Scene
from mio_cua.scene.targets import NotFound
from mio_cua.scene.text import describe, quote
from mio_cua.tools.catalog import Catalog
from mio_cua.tools.find import Find
from mio_cua.tools.keyboard import Type
from mio_cua.tools.pointer import Click
from mio_cua.tools.wait import PATIENCE_S, POLL_S, Expect, WaitFor

PIXELS_ONLY = "only pixels changed"
_SHORT_PATIENCE_S = 2.0
_MOST_INTERRUPTIONS = 3
_PATTERNS = ("target", "to_target", "near", "option", "until")


class Progress(NamedTuple):
    """Told how far a call has got, so that a crash leaves as little doubt as can be."""

    ready: Callable[[Observation, ResolvedTarget | None], None]
    sent: Callable[[], None]


_UNHEARD = Progress(lambda look, target: None, lambda: None)


class Executor:
    def __init__(self, work: Runtime, tools: Catalog, secrets: Mapping[str, str]) -> None:
        self._work, self.tools, self._secrets = work, tools, secrets
        self._unanswered: Call | None = None
        self._entry: PendingEntry | None = None

    def execute(
        self,
        call: Call,
        shown: Scene | None = None,
        recall: RoutineLocator | None = None,
        progress: Progress = _UNHEARD,
    ) -> Receipt:
        """`shown` is the scene that the call was chosen from. Without one, the call is a written step:
        it waits for its target, and goes to whatever dialog has come up, unless a routine's `recall` knows better."""
        work = self._work
        work.timings, work.answering, work.picture = {}, True, None
        attempt = _Attempt(work, call, shown, recall, progress)
        # A planner that tries again what showed no effect in the background gets real input for it.
        attempt.hands.checks.prefers_real = bool(shown) and call == self._unanswered
        attempt.hands.entry = self._entry
        try:
            with timed(work.timings, "total"), work.in_action():
                outcome = self._perform(attempt)
                if recall:
                    doubts = recall.await_effect(work, attempt.before.scene)
                    outcome = replace(outcome, doubts=(*outcome.doubts, *doubts))
            receipt = attempt.receipt(None, outcome)
        except ActionError as error:
            sent = attempt.hands.sent or isinstance(error, PartialInputError)
            receipt = attempt.receipt("failed" if sent else "refused", ToolResult(detail=str(error)))
        if attempt.hands.sent:  # other input may have changed the value on purpose
            self._entry = None if attempt.hands.entry is self._entry else attempt.hands.entry
        self._unanswered = call if receipt.effect == "no_change" and receipt.route != "real" else None
        return receipt

    def _perform(self, attempt: "_Attempt") -> ToolResult:
        work, hands, guard = self._work, attempt.hands, self._work.guard
        work.scope.check()
        guard.follow_edits()
        attempt.written, tool = self.parse(attempt.call)
        if tool.kind != "read" and guard.rate_limiter.await_turn(work.settings.actions_per_minute):
            hands.remarks.append(tr("it waited, to keep to actions_per_minute"))
        for _ in range(_MOST_INTERRUPTIONS):
            try:
                return self._try(attempt, tool)
            except Interrupted:
                work.held.release_all(tr("The person moved the mouse."))
                guard.lease.await_pause()
                work.refresh()
                if hands.sent or attempt.shown:
                    raise
        return self._try(attempt, tool)

    def _try(self, attempt: "_Attempt", tool: Tool) -> ToolResult:
        work, hands = self._work, attempt.hands
        try:
            with timed(work.timings, "checks"):
                if hands.checks.require(attempt.locate(tool), in_window=tool.kind == "input"):
                    attempt.locate_again(tool)
            attempt.before = work.look
            attempt.progress.ready(work.look, attempt.target)
            run = partial(self._run, written=attempt.written or tool, hands=hands, target=attempt.target)
            outcome = attempt.recall.run(work, tool, run) if attempt.recall else run(tool)
            if tool.kind != "read":
                attempt.progress.sent()
            return outcome
        except Interrupted:
            work.guard.lease.note_interruption()
            if work.settings.on_mouse_move == "stop":
                work.scope.stop(tr("the mouse"))
            raise
        finally:
            hands.finish()

    def _run(self, tool: Tool, written: Tool, hands: InputDriver, target: ResolvedTarget | None) -> ToolResult:
        return tool.run(self._work, hands, target)

    def parse(self, call: Call) -> tuple[Tool, Tool]:
        """The call as it was written, for people to read, and with its variables filled in."""
        if not (kind := self.tools.get(call.tool)):
            raise ActionError(
                'There is no tool "{name}".',
                'The nearest is "{near}".',
                name=call.tool[:40],
                near=nearest(call.tool, self.tools),
            )
        values = dict(self._work.variables)
        literals = {name: literal(value) for name, value in values.items()}
        args = {
            name: expand(value, literals if _is_pattern(kind, name) else values) if isinstance(value, str) else value
            for name, value in call.args.items()
        }
        for name, value in args.items():
            # An empty value counts as not given, which would turn `close "${title}"` into another step.
            if value == "" != call.args[name] and (kind, name) != (Type, "text"):
                raise ActionError("{text} is empty.", text=quote(call.args[name]))
        typed = call.args.get("text")
        uses_secret = any(name in self._secrets for name in variable_names(" ".join(map(str, call.args.values()))))
        if uses_secret and kind.kind in ("write", "window"):
            raise ActionError("A secret can only be typed.")
        try:
            readable = kind.model_validate(args)
            if kind is Type and isinstance(typed, str) and uses_secret:
                return readable, kind.model_validate(args | {"text": expand(typed, {**values, **self._secrets})})
            return readable, readable
        except ValidationError as error:
            raise ActionError("Wrong arguments: {why}.", why=first_error(error)[1]) from None

    def words(self, call: Call) -> str:
        return self.preview(call, on_this_screen=True).action

    def preview(self, call: Call, on_this_screen: bool) -> PlannedAction:
        """What the call would do. Sends nothing."""
        planned = PlannedAction(call=call, action=call.tool)
        scene = self._work.scene
        try:
            tool, _ = self.parse(call)
            planned.action = tool.words()
            try:
                target = tool.resolve(scene, scene) if on_this_screen else None
                planned.action, planned.target = tool.words(target), describe(target.node) if target else None
            except NotFound:
                target = None
            if not target and isinstance(tool, NodeTool) and tool.target:  # judged by its caption, unseen
                target = ResolvedTarget(Node("text", tool.target, Box(0, 0, 0, 0)))
            planned.risk = tool.risk(self._work, target)
        except ActionError as error:
            planned.problem = str(error)
        return planned


def _is_pattern(kind: type[Tool], argument: str) -> bool:
    """Whether a `*` in this argument is a wildcard."""
    return argument in _PATTERNS or (argument == "text" and kind in (Expect, WaitFor, Find))


class _Attempt:
    """One call on its way through the executor."""

    def __init__(
        self, work: Runtime, call: Call, shown: Scene | None, recall: RoutineLocator | None, progress: Progress
    ) -> None:
        self._work, self.call, self.shown, self._recall, self.progress = work, call, shown, recall, progress
        self._expected, self.recall = work.scene, recall
        self.hands = InputDriver(work, lambda: self.words)
        self.before: Observation = work.look
        self.written: Tool | None = None
        self.target: ResolvedTarget | None = None

    @property
    def words(self) -> str:
        return self.written.words(self.target) if self.written else quote(self.call.tool, 40).strip('"')

    def locate(self, tool: Tool) -> str | None:
        """Finds the target in a fresh look, waiting or scrolling for it if need be. Returns the action's risk."""
        work, recall = self._work, self._recall
        patience = recall.wait_s if recall else _SHORT_PATIENCE_S if self.shown else PATIENCE_S
        start, scrolled = work.scope.now(), False
        while True:
            try:
                self._resolve(tool)
                return tool.risk(work, self.target)
            except NotFound:
                waited = work.scope.now() - start
                query = tool.selector.query if isinstance(tool, NodeTool) and not scrolled else None
                if recall and recall.search(work, self.hands, tool, waited):
                    continue
                if (
                    query
                    and isinstance(tool, NodeTool)
                    and scroll_into_view(work, self.hands, query, tool.required_action)
                ):
                    scrolled = True
                elif query and not self.shown and waited > _SHORT_PATIENCE_S / 2 and hover_again(work, self.hands):
                    continue
                elif waited > patience:
                    raise
                work.scope.sleep(POLL_S)

    def locate_again(self, tool: Tool) -> None:
        """After a question, the target must still be the one that was meant."""
        meant = self.target
        self._resolve(tool)
        if meant and self.target and meant.node.id != self.target.node.id:
            raise ActionError("{node} is no longer on screen.", node=describe(meant.node))

    def _resolve(self, tool: Tool) -> None:
        work = self._work
        if tool.kind == "input":
            for window in work.desktop.windows():
                if window.id == work.target:
                    work.check_allowed(window)
                    work.claims.claim(window)
            work.check_answering()
            work.lend_focus()
            work.rest.finish(work.target)
            work.eyes.trees.distrust()
        scene = work.refresh()
        if tool.kind == "input" or (isinstance(tool, NodeTool) and tool.selector.ways):
            window = work.require_window()
            if tool.kind == "input":
                work.desktop.check_operable(window)
            # Minimized, or covered where that hides its pixels.
            hidden = not scene.surfaces or (work.look.capture.unseen and not any(s.active for s in scene.surfaces))
            if hidden and not (self.hands.background or window.is_tab):
                work.guard.lease.take()
                work.bring_forward()
                self._expected = scene = work.scene
        self.target = (
            self._recall.resolve(work, tool) if self._recall else tool.resolve(scene, self.shown or self._expected)
        )
        self._check_not_own_text(tool)
        if tool.kind == "input":
            if work.look.capture.unseen and not scene.nodes:
                raise ActionError("{why}", why=work.look.capture.unseen)
            if not (self._recall and self._recall.step.place):
                self._check_not_stale(scene)

    def _check_not_own_text(self, tool: Tool) -> None:
        """A click on the text that has just been typed means the suggestion that is yet to come, not the field."""
        entry, node = self.hands.entry, self.target and self.target.node
        if entry and node and node.id == entry.field.id and isinstance(tool, Click) and tool.target:
            named = any(matches(name, tool.target) for name in node.names)
            if tool.count == 1 and tool.button == "left" and matches(node.value or "", tool.target) and not named:
                raise NotFound("Only the field that it was typed into shows {text}.", text=quote(tool.target))

    def _check_not_stale(self, scene: Scene) -> None:
        expected = self._expected
        switched = expected.window and scene.window and expected.window.id != scene.window.id
        # With no node to go by, keys rely on the same dialogs and the same focus.
        blind = self.shown and not self.target
        moved = expected.focused and scene.focused and expected.focused.id != scene.focused.id
        if (switched and (self.shown or not self.target)) or (blind and (expected.layout != scene.layout or moved)):
            raise ActionError(
                "The screen changed since the last look: {changes}.",
                changes="; ".join(diff(expected, scene)) or tr("the focus moved"),
            )

    def receipt(self, effect: Effect | None, outcome: ToolResult) -> Receipt:
        work, hands = self._work, self.hands
        acted = hands.sent or (self.written and self.written.kind == "window" and effect != "refused")
        before = hands.before or self.before
        changes = diff(before.scene, work.scene, work.rest.animated) if acted else []
        if (
            hands.sent
            and not changes
            and differs_beyond_hover(before.capture, work.look.capture, hands.pointer_spots, work.rest.animated)
        ):
            changes = [PIXELS_ONLY]
        if not work.answering and (silent := tr("The application is not answering.")) not in outcome.detail:
            outcome = replace(outcome, detail=f"{outcome.detail} {silent}".strip())
        remarks = outcome.detail, *outcome.doubts, *hands.remarks, *work.desktop.news()
        return Receipt(
            action=work.redact(self.words),
            effect=effect or ("confirmed" if outcome.confirmed else "changed" if changes else "no_change"),
            detail=work.redact("; ".join(filter(None, remarks))),
            doubts=[work.redact(doubt) for doubt in outcome.doubts],
            diff=changes,
            output=outcome.output and work.redactor(outcome.output),
            route=hands.route,
            node_id=(self.target and self.target.node.id) or None,
            timings_ms=work.timings,
        )
