"""Takes a stored run up again."""

from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from mio_cua.agent.aftermath import DONE, UNDONE, Finding, aftermath, follow
from mio_cua.agent.bench import Bench
from mio_cua.agent.judge import Judge
from mio_cua.agent.task import Task
from mio_cua.formats.actions import Call, Receipt
from mio_cua.formats.run import Decided
from mio_cua.formats.step_text import in_words
from mio_cua.planners.interface import Past, Planner
from mio_cua.planners.model.profiles import STEPS
from mio_cua.records.recorder import Recorder
from mio_cua.records.stored import Run, Step
from mio_cua.scene.diff import diff_by_content
from mio_cua.scene.graph import Node, Scene
from mio_cua.settings.config import ENDPOINT_KEYS, AgentConfig, Settings, public_url
from mio_cua.settings.errors import ActionError, MioError, UsageError
from mio_cua.settings.messages import tr

Verdict = Literal["skip", "redo"]  # the person's, on an action whose outcome can't be told
_NEVER_KEPT = ("confirm_off", "artifact_dir")  # a yes to everything is for one sitting
# A limit that is set today is obeyed, whatever it was then.
_LIMITS = ("emergency_key", "on_mouse_move", "risky_words", "actions_per_minute", "real_input_apps")
_LIMITS_BY_NAME = ("allowed_", "blocked_")
DOUBT = (
    "The outcome of your last action, {action}, was not recorded. Changes since just before it: {changes}. "
    "Check the screen before you repeat it."
)


def check_resumable(run: Run, settings: Settings, has_planner: bool) -> None:
    origin, id_ = run.header.origin, run.header.task_id
    if run.status == "SUCCESS":
        raise UsageError("Run {id} is finished.", "`mio-cua gen-routine` makes a routine that repeats it.", id=id_)
    # Someone else's record would choose the task, and the address that the key is sent to.
    if run.folder.parent.resolve() != settings.artifact_dir.resolve():
        raise UsageError("Only a run in {path} can be resumed.", path=settings.artifact_dir)
    if not run.task or (origin and origin.scenario):
        raise UsageError("Run {id} was a session or a simulation, which can't be resumed.", id=id_)
    if origin and origin.planner not in (STEPS, "model", "routine") and not has_planner:
        raise UsageError("Run {id} had a planner of its program's own.", "Resume it from Python, with that.", id=id_)
    if origin and not Path(origin.folder).is_dir():
        raise UsageError("The run's working folder, {path}, is gone.", path=origin.folder)


def settings_of(run: Run, now: Settings) -> AgentConfig:
    """The run's own settings, under the arguments that are given now."""
    origin, stored, given = run.header.origin, run.header.settings, now.arguments
    named = (
        {*origin.given}
        if origin
        else {name for name, value in Settings().shareable().items() if stored.get(name) != value}
    )
    kept: dict[str, Any] = {
        name: stored[name]
        for name in (named & stored.keys() & Settings.model_fields.keys()).difference(_NEVER_KEPT)
        if not (name in now.model_fields_set and (name in _LIMITS or name.startswith(_LIMITS_BY_NAME)))
    }
    planner = origin.planner if origin else "model" if run.usage.model_calls else STEPS
    kept |= {"provider": STEPS if planner == STEPS else kept.get("provider") or "openai" * (planner == "model") or None}
    kept |= {"desktop": "virtual" if origin.virtual else "current"} if origin else {}
    if now.base_url and public_url(now.base_url) == kept.get("base_url"):
        kept["base_url"] = now.base_url  # the record lacks a URL's password
    if given.get("provider") not in (None, kept["provider"]):
        kept = {name: value for name, value in kept.items() if name not in ENDPOINT_KEYS}
    file = next((file for file in (origin and origin.config, now.file) if file and Path(file).exists()), None)
    return AgentConfig(file, **kept | {"artifact_dir": now.artifact_dir} | given)


class Resumption:
    def __init__(self, run: Run, verdict: Verdict | None) -> None:
        self.run, self._verdict = run, verdict
        self._receipts = {step.number: step.receipt for step in run.steps}
        self._doubted: tuple[Step, Node | None] | None = None

    def restore(self, bench: Bench, planner: Planner, recorder: Recorder) -> None:
        run, work = self.run, bench.work
        work.variables.update(run.read_values)
        scenes = (run.scene(look) for look in range(run.last_look, 0, -1))
        work.eyes.identities.number_from(max((node.id for s in scenes if s for node in s.nodes), default=0) + 1)
        self._find_target(bench)
        work.refresh()
        last, warning = next(reversed(run.steps), None), ""
        if last and not (last.receipt and (last.receipt.effect != "failed" or planner.improvises)):
            warning = self._settle(last, bench, planner, recorder)
        notes = [event.notes for event in run.events if isinstance(event, Decided)]
        receipts = [receipt for receipt in self._receipts.values() if receipt]
        planner.take_up(Past(self._place(), receipts, notes[-1] if notes else (), warning))

    def _find_target(self, bench: Bench) -> None:
        """Never the window that merely is active now."""
        run, work = self.run, bench.work
        ended = [step.finished for step in run.steps if step.finished]
        scene = run.scene(ended[-1].look if ended else 1)
        if not (meant := (ended and ended[-1].window) or (scene and scene.window)):
            if run.steps:
                work.start_nowhere()
            return
        windows = work.windows()
        same = [window for window in windows if (window.id, window.pid) == (meant.id, meant.pid)]
        same = same or [window for window in windows if window.title == meant.title]
        work.start_nowhere()
        if len(same) == 1:
            work.retarget(same[0])
        else:
            bench.tell(tr('The window that the run was in, "{title}", is gone.', title=meant.title))

    def _settle(self, step: Step, bench: Bench, planner: Planner, recorder: Recorder) -> str:
        """Records what became of the step, if that can be told. Else returns a warning for the model."""
        work, before, action = bench.work, self.run.scene(step.before), in_words(step.call)
        finding = {"skip": DONE, "redo": UNDONE, None: None}[self._verdict] or self._finding(step, bench, planner)
        if finding.state == "unknown":
            changes = "; ".join(diff_by_content(before, work.scene)) or tr("none") if before else tr("not known")
            if not planner.improvises:
                raise MioError(
                    "Step {number}, {action}, was broken off, and the screen doesn't tell whether it was done. "
                    "Changes since: {changes}.",
                    "Look, and resume with --skip if it was, or with --redo.",
                    number=step.number,
                    action=action,
                    changes=changes,
                )
            self._doubted = step, self.run.node(step)
            return DOUBT.format(action=action, changes=changes)
        if finding.state == "undone" and step.receipt:
            return ""
        if finding.state == "done":
            follow(step.call, finding, work, before)
        for call in finding.rest:
            if not (rest := bench.executor.execute(call, work.scene)).delivered:
                raise ActionError("{action}: {why}", action=rest.action, why=rest.detail)
        receipt = Receipt(action=action, effect="refused", detail=tr("it was broken off before it was done"))
        if finding.state == "done":
            how = tr("on resuming, the rest of it was typed") if finding.rest else tr("on resuming, it was found done")
            diff = diff_by_content(before, work.scene) if before else []
            detail = tr("on resuming, the person skipped it") if self._verdict else how
            receipt = Receipt(action=action, effect="changed" if diff else "no_change", detail=detail, diff=diff)
        self._receipts[step.number] = receipt
        bench.record_end(step.call, receipt, recorder, {})
        return ""

    def _finding(self, step: Step, bench: Bench, planner: Planner) -> Finding:
        run, work = self.run, bench.work
        if run.header.origin and not step.ready:  # a record with no origin has no such events either
            return UNDONE
        try:
            tool, _ = bench.executor.parse(step.call)
        except ActionError:
            return UNDONE
        before, place = run.scene(step.before), step.decided.place if step.decided else None
        if step.sent and not step.receipt and tool.kind != "window":
            return DONE
        finding = aftermath(tool, work, before, run.node(step))
        if finding.state != "unknown" or place is None or not before:
            return finding
        return DONE if planner.shows_done(place, work.scene) > planner.shows_done(place, before) else finding

    def _place(self) -> int:
        """Steps are done in order, so it is the number of those delivered, unless the record says more."""
        decisions = [event for event in self.run.events if isinstance(event, Decided) and event.place is not None]
        done = [step for step in self.run.steps if (receipt := self._receipts[step.number]) and receipt.delivered]
        if not decisions:
            return len(done)
        last = decisions[-1]
        return (last.place or 0) + (not last.improvised and any(step.decided is last for step in done))

    def judge(self, bench: Bench, task: Task) -> Judge:
        """One that has seen the earlier steps."""
        judge = Judge(bench.work, task.expected, datetime.fromisoformat(self.run.header.started).timestamp())
        for step in self.run.steps:
            if tool := bench.tools.get(step.call.tool):
                receipt = self._receipts[step.number] or Receipt(action=step.call.tool, effect="no_change")
                judge.witness(tool, self.run.scene(step.before) or bench.work.scene, receipt)
        return judge

    def doubt_about(self, call: Call, shown: Scene) -> str | None:
        """A model that starts with the very action that is in doubt is asked once more."""
        doubted, self._doubted = self._doubted, None
        if not doubted or call.tool != doubted[0].call.tool:
            return None
        step, meant = doubted
        node = shown.by_id.get(id_) if isinstance(id_ := call.args.get("element_id"), int) else None
        if not (call == step.call or (meant and meant.name in (node and node.name, call.args.get("target")))):
            return None
        return tr("This may have been done just before the break. If the screen shows that it wasn't, send it again.")
