"""A stand-in for a model, for users' own tests."""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile

from mio_cua.formats.actions import Call, Receipt
from mio_cua.perception.sight import Look
from mio_cua.planners.interface import Briefing, Decision, Planner
from mio_cua.scene.graph import Scene
from mio_cua.settings.messages import tr

Turn = Call | Sequence[Call] | Callable[[Scene], Call | Sequence[Call]]


class ScriptedPlanner(Planner):
    """Plays the given turns, under the same rules as a model. `receipts` holds all that it was told."""

    kind = "scripted"

    def __init__(self, turns: Iterable[Turn]) -> None:
        self._turns = list(turns)
        self.receipts: list[Receipt] = []

    def start(self, briefing: Briefing) -> None:
        super().start(briefing)
        self._left, self.receipts = iter(self._turns), []
        fixed = takewhile(lambda turn: not callable(turn), self._turns)
        self.known_calls = [turn for turn in fixed if isinstance(turn, Call)]

    def decide(self, look: Look, receipts: Sequence[Receipt]) -> Decision:
        self.receipts += receipts
        turn = next(self._left, Call(tool="fail", args={"reason": tr("The script has no more turns.")}))
        calls = turn(look.scene) if callable(turn) else turn
        return Decision([calls] if isinstance(calls, Call) else calls)
