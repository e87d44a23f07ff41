"""Perceive, decide, act, verify."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import ValidationError

from mio_cua.agent.cycles import CycleDetector
from mio_cua.agent.resume import Resumption
from mio_cua.agent.verifier import Verdict, Verifier
from mio_cua.core.messages import tr
from mio_cua.core.user_files import first_error
from mio_cua.engine.calls import Call, Receipt
from mio_cua.planners.base import Decision, Done, Fail, Planner
from mio_cua.records.format import Decided, Judged, RunStatus
from mio_cua.records.writer import Recorder
from mio_cua.routines.locator import RoutineLocator
from mio_cua.scene.graph import Scene
from mio_cua.session.events import Observed, Task
from mio_cua.session.session import Bench
from mio_cua.tools.wait import Expect

_MOST_CLAIMS = 3
_MAX_IDLE_TURNS = 5  # in a row, with no step. The step limit bounds all other turns


@dataclass
class RunOutcome(Exception):
    status: RunStatus
    summary: str
    verdict: Verdict = field(default_factory=Verdict)


class Loop:
    def __init__(
        self, bench: Bench, planner: Planner, task: Task, recorder: Recorder, earlier: Resumption | None
    ) -> None:
        self._bench, self._work, self._planner, self._recorder = bench, bench.work, planner, recorder
        self._work.refresh()
        self._has_expectation = bool(task.expected)
        self._verifier = (
            earlier.verifier(bench, task, planner.is_autonomous)
            if earlier
            else Verifier(self._work, bench.activity, task.instruction, task.expected)
        )
        self._repair_verifier: Verifier | None = None  # of a model that stands in for one written step
        self._earlier, self._first_step = earlier, bench.steps
        self._cycles = CycleDetector()
        self._claims = 0

    def run(self) -> RunOutcome:
        receipts: Sequence[Receipt] = ()
        idle_turns = 0
        try:
            while idle_turns < _MAX_IDLE_TURNS:
                self._bench.scope.check()
                shown, steps = self._work.refresh(), self._bench.steps
                self._bench.emit(Observed(shown))
                receipts = self._carry_out(self._decide(receipts), shown)
                idle_turns = idle_turns + 1 if self._bench.steps == steps else 0
        except RunOutcome as ending:
            return ending
        return RunOutcome("FAIL", tr("The planner chose no action in {count} turns.", count=idle_turns))

    def _decide(self, receipts: Sequence[Receipt]) -> Decision:
        look, start = self._recorder.look(self._work.look), time.perf_counter()
        decision = self._planner.decide(self._work.look, receipts)
        duration_ms = round((time.perf_counter() - start) * 1000, 1)
        facts = {"look": look, "duration_ms": duration_ms, "improvised": self._planner.is_autonomous}
        self._recorder.add(Decided.model_validate(facts | vars(decision)))
        mends = self._planner.is_autonomous and decision.place is not None
        self._repair_verifier = (self._repair_verifier or Verifier(self._work, self._bench.activity)) if mends else None
        return decision

    def _carry_out(self, decision: Decision, shown: Scene) -> list[Receipt]:
        """A receipt for each call. After the first surprise, the rest are not done."""
        receipts: list[Receipt] = []
        surprise, before = None, shown
        for count, call in enumerate(decision.calls):
            surprise = surprise or self._surprise(call, count, receipts, before)
            before = self._work.scene
            if surprise:
                receipts.append(Receipt(action=call.tool, effect="refused", detail=f"not done, because {surprise}"))
            elif call.tool in (Done.tool, Fail.tool):
                receipts.append(self._conclude(call))
            else:
                receipts.append(self._act(call, shown, decision.recall))
        return receipts

    def _surprise(self, call: Call, count: int, receipts: Sequence[Receipt], before: Scene) -> str | None:
        """Why this call of a batch should wait until the planner has seen the screen again."""
        if not receipts:
            return None
        if not receipts[-1].delivered or receipts[-1].action == Done.tool:
            return "the call before it didn't go through"
        if not (tool := self._bench.tools.get(call.tool)):
            return None
        if count >= self._bench.settings.batch_limit:
            return f"a reply may hold {self._bench.settings.batch_limit} actions"
        by_name = call.args.get("target") and call.args.get("element_id") is None
        if tool.kind == "input" and before.layout != self._work.scene.layout and not by_name:
            return "a window, dialog or menu opened or closed; look first"
        return None

    def _act(self, call: Call, shown: Scene, recall: RoutineLocator | None) -> Receipt:
        bench = self._bench
        if (taken := bench.steps - self._first_step) >= self._work.settings.max_steps:
            raise RunOutcome(
                "ABORTED", tr("The step limit of {limit} was reached. Raise it with --max-steps.", limit=taken)
            )
        if not self._planner.is_autonomous:
            receipt = bench.act(call, self._recorder, recall=recall)
        elif self._earlier and (doubt := self._earlier.doubt_about(call, shown)):
            receipt = bench.act(call, self._recorder, refusal=doubt)
        elif call.tool == Expect.tool:  # it reads any file, since only the user's own steps may use it
            receipt = bench.act(
                call, self._recorder, refusal=tr("Cite evidence: text on screen, a node's state, or a file.")
            )
        elif circle := self._cycles.circle(move := self._cycles.key(call, self._work.look)):
            named = tr("It is going in a cycle: {cycle}.", cycle=circle)
            receipt = bench.act(call, self._recorder, refusal=f"{named} {tr('Take another way, or call fail.')}")
            if self._cycles.hopeless:
                raise RunOutcome("FAIL", named)
        else:
            receipt = bench.act(call, self._recorder, shown)
            self._cycles.add(move, receipt)
        if bench.last_step:
            for verifier in filter(None, (self._verifier, self._repair_verifier)):
                verifier.record_step(bench.last_step)
        return receipt

    def _conclude(self, call: Call) -> Receipt:
        """Ends the run, or hands the claim back."""
        is_autonomous, verifier = self._planner.is_autonomous, self._repair_verifier or self._verifier
        if call.tool == Fail.tool:
            may_overrule = is_autonomous and self._has_expectation and not self._repair_verifier
            if may_overrule and (verdict := verifier.of_giving_up(self._bench.await_work())):
                raise RunOutcome("SUCCESS", tr("The planner gave up, but what was expected is on screen."), verdict)
            raise RunOutcome("FAIL", str(call.args.get("reason") or tr("The planner gave up.")))
        try:
            claim = Done.model_validate({"summary": "", "evidence": []} | call.args)
            pending = [] if self._repair_verifier else self._bench.await_work()  # a mended step is not the run's end
            verdict = verifier.of_claim(claim, pending) if is_autonomous else verifier.of_steps(pending)
        except ValidationError as error:
            verdict = Verdict(tr("Wrong arguments: {why}.", why=first_error(error)[1]))
        objection = verdict.objection and self._work.redact(verdict.objection)
        self._recorder.add(
            Judged(look=self._recorder.look(self._work.look), accepted=not objection, detail=objection or "")
        )
        if not objection and self._planner.has_more():
            return Receipt(action=call.tool, effect="confirmed")
        if not objection:
            if short := self._bench.unfinished():
                raise RunOutcome("FAIL", short)
            raise RunOutcome("SUCCESS", claim.summary, verdict)
        self._claims += 1
        if not is_autonomous or self._claims >= _MOST_CLAIMS:
            raise RunOutcome("FAIL", tr("Success could not be confirmed. {why}", why=objection))
        self._bench.tell(tr("The claim of success was turned down. {why}", why=objection))
        return Receipt(action=call.tool, effect="refused", detail=objection)
