"""The agent loop: observe, let the planner decide, act, and verify its claim of success."""

import time
from collections.abc import Sequence

from pydantic import ValidationError

from mio_cua.agent.cycles import CycleDetector
from mio_cua.agent.resume import Resumption
from mio_cua.agent.verifier import Verifier
from mio_cua.core.messages import tr
from mio_cua.core.user_files import first_error
from mio_cua.engine.calls import Call, Receipt
from mio_cua.engine.locator import Locator
from mio_cua.planners.base import Decision, Done, Fail, Planner
from mio_cua.records.format import Decided, Judged
from mio_cua.scene.graph import Scene
from mio_cua.session.batch import Batch
from mio_cua.session.events import Task
from mio_cua.session.outcome import RunOutcome, Verdict
from mio_cua.session.session import Session
from mio_cua.tools.wait import Expect

_MAX_CLAIMS = 3
_MAX_IDLE_TURNS = 5  # in a row, with no step. The step limit bounds all other turns


class Loop:
    def __init__(self, session: Session, planner: Planner, task: Task, resumption: Resumption | None) -> None:
        assert session.recorder
        self._session = session
        self._runtime = session.runtime
        self._planner = planner
        self._recorder = session.recorder
        self._resumption = resumption
        self._has_expectation = bool(task.expected)
        self._runtime.observer.refresh()
        self._verifier = resumption.verifier(session, task, planner) if resumption else Verifier(session, task)
        self._repair_verifier: Verifier | None = None  # of a model that stands in for one written step
        self._first_step = session.steps
        self._cycles = CycleDetector()
        self._claims = 0

    def run(self) -> RunOutcome:
        session = self._session
        receipts: Sequence[Receipt] = ()
        idle_turns = 0
        try:
            while idle_turns < _MAX_IDLE_TURNS:
                session.scope.check()
                steps = session.steps
                shown = session.announce_scene()
                receipts = self._run_calls(self._decide(receipts), shown)
                idle_turns = idle_turns + 1 if session.steps == steps else 0
        except RunOutcome as outcome:
            return outcome
        return RunOutcome("FAIL", tr("The planner chose no action in {count} turns.", count=idle_turns))

    def _decide(self, receipts: Sequence[Receipt]) -> Decision:
        look, start = self._recorder.look(self._runtime.observation), time.perf_counter()
        decision = self._planner.decide(self._runtime.observation, receipts)
        duration_ms = round((time.perf_counter() - start) * 1000, 1)
        facts = {"look": look, "duration_ms": duration_ms, "improvised": self._planner.is_autonomous}
        self._recorder.add(Decided.model_validate(facts | vars(decision)))
        if not self._planner.is_autonomous or decision.place is None:
            self._repair_verifier = None
        elif not self._repair_verifier:
            self._repair_verifier = Verifier(self._session, Task())
        return decision

    def _run_calls(self, decision: Decision, shown: Scene) -> list[Receipt]:
        """Return a receipt for each call. Those after `done`, or after one that was not delivered, are skipped."""
        batch, calls, limit = Batch(self._session), decision.calls, self._session.settings.batch_limit

        def perform(index: int) -> Receipt:
            call = calls[index]
            if index and calls[index - 1].tool == Done.spec.name:
                return _skipped(call)
            if call.tool in (Done.spec.name, Fail.spec.name):
                return self._conclude(call)
            if index >= limit:
                return _skipped(call, f"a reply may hold {limit} actions")
            return self._act(batch, call, decision.locator, shown)

        receipts = list(batch.run(range(len(calls)), perform))
        return receipts + [_skipped(call) for call in calls[len(receipts) :]]

    def _act(self, batch: Batch, call: Call, locator: Locator | None, shown: Scene) -> Receipt:
        session = self._session
        if (taken := session.steps - self._first_step) >= session.settings.max_steps:
            summary = tr("The step limit of {limit} was reached. Raise it with --max-steps.", limit=taken)
            raise RunOutcome("ABORTED", summary)
        if not self._planner.is_autonomous:
            receipt = batch.perform(call, locator).receipt
        elif self._resumption and (doubt := self._resumption.doubt_about(call, shown)):
            receipt = batch.perform(call, refusal=doubt).receipt
        elif call.tool == Expect.spec.name:  # it reads any file, since only the user's own steps may use it
            refusal = tr("Cite evidence: text on screen, a node's state, or a file.")
            receipt = batch.perform(call, refusal=refusal).receipt
        elif cycle := self._cycles.find_cycle(move := self._cycles.key(call, self._runtime.observation)):
            problem = tr("It is going in a cycle: {cycle}.", cycle=cycle)
            receipt = batch.perform(call, refusal=f"{problem} {tr('Take another way, or call fail.')}").receipt
            if self._cycles.is_stuck:
                raise RunOutcome("FAIL", problem)
        else:
            receipt = batch.perform(call, Locator(shown)).receipt
            self._cycles.add(move, receipt)
        if session.last_step:
            for verifier in filter(None, (self._verifier, self._repair_verifier)):
                verifier.record_step(session.last_step)
        return receipt

    def _conclude(self, call: Call) -> Receipt:
        """End the run by raising RunOutcome, or return the receipt for a claim that doesn't end it."""
        is_autonomous, verifier = self._planner.is_autonomous, self._repair_verifier or self._verifier
        await_work, activity = self._session.wind_down.await_work, self._session.activity
        if call.tool == Fail.spec.name:
            may_overrule = is_autonomous and self._has_expectation and not self._repair_verifier
            if may_overrule and (verdict := verifier.of_giving_up(await_work(activity))):
                raise RunOutcome("SUCCESS", tr("The planner gave up, but what was expected is on screen."), verdict)
            raise RunOutcome("FAIL", str(call.args.get("reason") or tr("The planner gave up.")))
        try:
            claim = Done.model_validate({"summary": "", "evidence": []} | call.args)
            pending = [] if self._repair_verifier else await_work(activity)  # a repair doesn't end the run
            verdict = verifier.of_claim(claim, pending) if is_autonomous else verifier.of_steps(pending)
        except ValidationError as error:
            verdict = Verdict(tr("Wrong arguments: {why}.", why=first_error(error)[1]))
        objection = verdict.objection and self._runtime.redact(verdict.objection)
        look = self._recorder.look(self._runtime.observation)
        self._recorder.add(Judged(look=look, accepted=not objection, detail=objection or ""))
        if not objection:
            if self._planner.has_more():
                return Receipt(action=call.tool, effect="confirmed")
            if reason := self._session.environment.unfinished():
                raise RunOutcome("FAIL", reason)
            raise RunOutcome("SUCCESS", claim.summary, verdict)
        self._claims += 1
        if not is_autonomous or self._claims >= _MAX_CLAIMS:
            raise RunOutcome("FAIL", tr("Success could not be confirmed. {why}", why=objection))
        self._session.notify(tr("The claim of success was turned down. {why}", why=objection))
        return Receipt(action=call.tool, effect="refused", detail=objection)


def _skipped(call: Call, why: str = "the call before it didn't go through") -> Receipt:
    return Receipt(action=call.tool, effect="refused", detail=f"not done, because {why}")
