"""The planner that needs no model: it does the steps that are written, and stops at the first that fails."""

from collections.abc import Sequence

from mio_cua.formats.actions import Call, Receipt
from mio_cua.formats.steps import parse_steps
from mio_cua.perception.sight import Look
from mio_cua.planners.interface import Briefing, Decision, Planner
from mio_cua.settings.messages import tr


class StepsPlanner(Planner):
    improvises = False

    def start(self, briefing: Briefing) -> None:
        super().start(briefing)
        self._steps = parse_steps(briefing.instruction, [*briefing.variables, *briefing.secret_names])
        self._dry_run = briefing.dry_run
        self._given = 0

    def decide(self, look: Look, receipts: Sequence[Receipt]) -> Decision:
        if self._dry_run:
            return Decision(self._steps)
        if receipts and not receipts[0].delivered:
            reason = tr(
                "Step {number}, {action}: {why}", number=self._given, action=receipts[0].action, why=receipts[0].detail
            )
            return Decision([Call(tool="fail", args={"reason": reason})])
        if self._given == len(self._steps):
            summary = tr("All steps were done ({count}).", count=self._given)
            return Decision([Call(tool="done", args={"summary": summary, "evidence": []})])
        self._given += 1
        return Decision([self._steps[self._given - 1]])
