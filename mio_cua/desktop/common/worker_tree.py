"""An accessibility tree that is read, and acted on, in a worker process."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, PartialInputError
from mio_cua.core.messages import tr
from mio_cua.desktop.common.gestures import Direction
from mio_cua.desktop.common.tree_access import FieldState, Hit, Tree, TreeAccess
from mio_cua.desktop.common.worker import WorkerFailed, WorkerLost, WorkerProcess
from mio_cua.scene.geometry import Point
from mio_cua.scene.graph import Window

WINDOWS = TypeAdapter(list[Window])
TREE = TypeAdapter(Tree)
HIT = TypeAdapter(Hit)


class WorkerTree(TreeAccess):
    """The worker's handler has `ready`, and the methods that this class forwards."""

    timeout_s = 2.5

    def __init__(self, module: str, env: Mapping[str, str], scope: CancelScope) -> None:
        self._worker = WorkerProcess(module, env, scope)

    def read(self, surfaces: Sequence[Window], out_of_view: bool = False) -> Tree:
        windows = WINDOWS.dump_python(list(surfaces), mode="json")
        try:
            reply = self._worker.call("read", self.timeout_s, surfaces=windows, out_of_view=out_of_view)
        except WorkerLost:
            return Tree.of_timeout()
        except WorkerFailed as error:  # the worker has logged the traceback
            return Tree(problem=tr("reading the accessibility tree failed: {why}", why=error))
        tree = TREE.validate_python(reply)
        return tree if tree.elements else Tree(problem=tr("this window has no accessibility tree"))

    def problem(self) -> str:
        try:
            self._worker.call("ready", self.timeout_s)
        except (WorkerFailed, WorkerLost) as error:
            return tr("The accessibility service can't be used: {why}", why=error)
        return ""

    def value(self, ref: str) -> str:
        return str(self._act("value", ref=ref))

    def invoke(self, ref: str) -> None:
        self._act("invoke", ref=ref)

    def insert_text(self, ref: str, text: str, replace: bool) -> None:
        self._act("insert_text", ref=ref, text=text, replace=replace)

    def scroll(self, ref: str, direction: Direction, notches: int) -> None:
        self._act("scroll", ref=ref, direction=direction, notches=notches)

    def reveal(self, ref: str) -> None:
        self._act("reveal", ref=ref)

    def hit_test(self, ref: str, point: Point) -> Hit | None:
        answer = self._call_or_none("hit_test", ref=ref, point=point)
        return HIT.validate_python(answer) if answer else None

    def field_state(self, ref: str) -> FieldState | None:
        answer = self._call_or_none("field_state", ref=ref)
        return FieldState(*answer) if answer else None

    def _call_or_none(self, method: str, **arguments: Any) -> Any:
        try:
            return self._worker.call(method, self.timeout_s, **arguments)
        except (WorkerFailed, WorkerLost):
            return None

    def _act(self, method: str, **arguments: Any) -> Any:
        """Run an action. A handler returns False if the element doesn't offer it, and raises only after trying."""
        try:
            result = self._worker.call(method, self.timeout_s, **arguments)
        except (WorkerFailed, WorkerLost):
            raise PartialInputError("The application didn't answer, so the outcome is unknown.") from None
        if result is False:
            raise ActionError("The application doesn't offer this through its accessibility tree.")
        return result

    def close(self) -> None:
        self._worker.close()
