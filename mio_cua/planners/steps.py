"""The planner that needs no model: it does the steps that are written, and stops at the first that fails."""

from collections.abc import Sequence

from mio_cua.formats.actions import Call, Receipt
from mio_cua.formats.steps import parse_steps
from mio_cua.perception.sight import Look
from mio_cua.planners.interface import Briefing, Decision, Past, Planner
from mio_cua.scene.graph import Scene
from mio_cua.scene.targets import sightings
from mio_cua.settings.messages import tr
from mio_cua.tools.awaiting import Expect, WaitFor


class StepsPlanner(Planner):
    improvises = False
    kind = "steps"

    def start(self, briefing: Briefing) -> None:
        super().start(briefing)
        self._steps = self.known_calls = self._written(briefing)
        self._dry_run = briefing.dry_run
        self._given = 0

    def _written(self, briefing: Briefing) -> list[Call]:
        return parse_steps(briefing.instruction, [*briefing.variables, *briefing.secret_names])

    def take_up(self, past: Past) -> None:
        self._given = min(past.place, len(self._steps))

    def shows_done(self, place: int, scene: Scene) -> bool:
        check = next(iter(self._steps[place + 1 :]), None)
        if not check or check.tool not in (Expect.tool, WaitFor.tool) or check.args.keys() & {"path", "absent"}:
            return False
        return bool(sightings(scene, str(check.args.get("text"))))

    def decide(self, look: Look, receipts: Sequence[Receipt]) -> Decision:
        if self._dry_run:
            return Decision(self._steps)
        if receipts and not receipts[0].delivered:
            return Decision([Call(tool="fail", args={"reason": self._failure(receipts[0])})])
        if self._given == len(self._steps):
            summary = tr("All steps were done ({count}).", count=self._given)
            return Decision([Call(tool="done", args={"summary": summary, "evidence": []})])
        self._given += 1
        return Decision([self._steps[self._given - 1]], place=self._given - 1)

    def _failure(self, receipt: Receipt) -> str:
        return tr("Step {number}, {action}: {why}", number=self._given, action=receipt.action, why=receipt.detail)
