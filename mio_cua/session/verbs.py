"""Drives the desktop directly from Python, through the same checks, guard and record as a run."""

import contextlib
import json
from collections.abc import Sequence
from types import TracebackType
from typing import Any, Self

from mio_cua.agent.loop import RunOutcome
from mio_cua.agent.run import findings, status_after
from mio_cua.agent.verifier import Verdict
from mio_cua.config.settings import AgentConfig, Settings
from mio_cua.core.errors import ActionError, MioError
from mio_cua.engine.calls import Call, Receipt
from mio_cua.guard.confirmation import Confirm
from mio_cua.records.format import Result
from mio_cua.scene.graph import Node, Scene
from mio_cua.session.events import Listener, Observed
from mio_cua.session.pending import Pending
from mio_cua.session.session import Bench

Target = str | int | Node  # a node's text, its id, or the node


class NotDelivered(ActionError):
    def __init__(self, receipt: Receipt) -> None:
        super().__init__("{action}: {why}", action=receipt.action, why=receipt.detail)
        self.receipt = receipt


class Session:
    """A context manager. Methods return the receipt, and raise NotDelivered when it is `refused` or `failed`."""

    def __init__(
        self,
        config: Settings | None = None,
        *,
        window: str | None = None,
        secrets: tuple[str, ...] | list[str] = (),
        on_event: Listener | None = None,
        confirm: Confirm | None = None,
    ) -> None:
        self._bench = Bench(
            config or AgentConfig(), secrets=secrets, confirm=confirm, listener=on_event, persistent=True
        )
        self._window = window
        self.result: Result | None = None  # once it has ended

    def __enter__(self) -> Self:
        bench = self._bench
        self._recorder = bench.recorder({"window": self._window}, "session")
        self.artifacts = self._recorder.folder
        try:
            bench.open(self._window)
            bench.work.held.is_watched = False
            self._shown = bench.work.refresh()
            bench.start_window.hide()
        except BaseException as error:
            self.__exit__(type(error), error, None)
            raise
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        """Raises ActionError if a save, or other work in flight, is lost with a virtual desktop."""
        pending: list[Pending] = []
        loses_work = False
        try:
            with contextlib.closing(self._bench) as bench:
                if bench.is_open:
                    with contextlib.suppress(MioError):
                        if not error:
                            bench.await_work()
                    pending = bench.wind_up()
                    loses_work = bench.ends_applications and not (error or bench.scope.stopped_by)
        except BaseException as in_closing:
            error = error or in_closing
            raise
        finally:
            result = self._finish(error, pending)
        if loses_work and result.status == "FAIL":
            raise ActionError("{why}", why=result.summary)

    def _finish(self, error: BaseException | None, pending: Sequence[Pending]) -> Result:
        bench = self._bench
        if error:
            ending = RunOutcome(status_after(error), str(error))
        elif unfinished := [item.description for item in pending if item.kind in ("save", "work")]:
            ending = RunOutcome("FAIL", " ".join(unfinished))
        else:
            ending = RunOutcome("SUCCESS", "", Verdict(doubts=[item.description for item in pending]))
        self.result = Result(
            status=ending.status,
            summary=bench.redact(ending.summary),
            task_id=self._recorder.task_id,
            steps=bench.steps,
            duration=self._recorder.elapsed,
            artifacts=str(self.artifacts),
            **findings(bench, ending, pending),
        )
        self._recorder.finish(self.result)
        return self.result

    def observe(self) -> Scene:
        """A fresh scene. Ids and coordinates in later calls mean what they mean in it."""
        self._bench.check_unlocked()
        self._bench.start_window.reveal()
        self._shown = self._bench.work.refresh()
        self._bench.emit(Observed(self._shown))
        return self._shown

    def call(self, tool: str, /, **args: Any) -> Receipt:
        """Any tool by name. This one returns the receipt whatever it says."""
        by_place = args.keys() & {"element_id", "to_element_id", "x", "x1", "x2", "via"}
        return self._bench.act(Call(tool=tool, args=args), self._recorder, self._shown if by_place else None)

    def _do(self, tool: str, target: Target | None = None, /, **args: Any) -> Receipt:
        receipt = self.call(tool, **_aimed(target), **args)
        if not receipt.delivered:
            raise NotDelivered(receipt)
        return receipt

    def open(self, command: str) -> Receipt:
        return self._do("launch", command=command)

    def focus(self, title: str) -> Receipt:
        return self._do("focus_window", title=title)

    def close_window(self, title: str | None = None) -> Receipt:
        return self._do("close_window", title=title)

    def click(self, target: Target | None = None, **options: Any) -> Receipt:
        """Options: role, near, button, count, hold_s, or x and y."""
        return self._do("click", target, **options)

    def hover(self, target: Target, **options: Any) -> Receipt:
        return self._do("move_mouse", target, **options)

    def drag(self, source: Target, destination: Target, via: Sequence[tuple[int, int]] = ()) -> Receipt:
        path = {"via": [list(point) for point in via]} if via else {}
        return self._do("drag", source, **_aimed(destination, "to_"), **path)

    def scroll(self, amount: int = 3, target: Target | None = None, **options: Any) -> Receipt:
        """Positive is down. Options: direction, until."""
        return self._do("scroll", target, amount=amount, **options)

    def type(self, text: str, into: Target | None = None, **options: Any) -> Receipt:
        return self._do("type", into, text=text, **options)

    def press(self, keys: str) -> Receipt:
        return self._do("key", keys=keys)

    def check(self, target: Target, checked: bool = True, **options: Any) -> Receipt:
        return self._do("check", target, checked=checked, **options)

    def select(self, option: str, target: Target, **options: Any) -> Receipt:
        return self._do("select", target, option=option, **options)

    def read(self, target: Target | None = None, **options: Any) -> str:
        self._do("read_text", target, save_as="_read", **options)
        return self._bench.work.variables.pop("_read")

    def find(self, text: str | None = None, **options: Any) -> list[dict[str, Any]]:
        """Options: image, likeness. Each match has `x`, `y`, `bbox`, `score`, and the `element_id` that is there."""
        found: list[dict[str, Any]] = json.loads(self._do("find", text=text, **options).output or "[]")
        self._shown = self._bench.work.scene
        return found

    def wait_for(self, text: str, **options: Any) -> Receipt:
        """Options: absent, timeout_s."""
        return self._do("wait_for", text=text, **options)

    def expect(self, text: str | None = None, **options: Any) -> Receipt:
        """Options: absent, path."""
        return self._do("expect", text=text, **options)


def _aimed(target: Target | None, prefix: str = "") -> dict[str, Any]:
    if isinstance(target, str):
        return {prefix + "target": target}
    return {} if target is None else {prefix + "element_id": target.id if isinstance(target, Node) else target}
