"""A stand-in for a model, for users' own tests."""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile

from mio_cua.core.messages import tr
from mio_cua.engine.calls import Call, Receipt
from mio_cua.perception.scene_builder import Observation
from mio_cua.planners.base import Decision, Planner, TaskContext
from mio_cua.scene.graph import Scene

ScriptedTurn = Call | Sequence[Call] | Callable[[Scene], Call | Sequence[Call]]


class ScriptedPlanner(Planner):
    """Plays the given turns, under the same rules as a model. `receipts` holds every receipt that it got."""

    kind = "scripted"

    def __init__(self, turns: Iterable[ScriptedTurn]) -> None:
        self._turns = list(turns)
        self.receipts: list[Receipt] = []

    def start(self, context: TaskContext) -> None:
        super().start(context)
        self._left, self.receipts = iter(self._turns), []
        fixed = takewhile(lambda turn: not callable(turn), self._turns)
        self.known_calls = [turn for turn in fixed if isinstance(turn, Call)]

    def decide(self, observation: Observation, receipts: Sequence[Receipt]) -> Decision:
        self.receipts += receipts
        turn = next(self._left, Call(tool="fail", args={"reason": tr("The script has no more turns.")}))
        calls = turn(observation.scene) if callable(turn) else turn
        return Decision([calls] if isinstance(calls, Call) else calls)
