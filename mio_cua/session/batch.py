"""Runs calls that were chosen together, as a model's reply or an `act` is, until something unexpected happens."""

from collections.abc import Callable, Iterable, Iterator, Set
from typing import TypeVar

from mio_cua.core.messages import tr
from mio_cua.engine.calls import Call, Receipt
from mio_cua.engine.executor import Execution
from mio_cua.engine.locator import Locator
from mio_cua.engine.tool import CallOptions
from mio_cua.session.session import Session

T = TypeVar("T")


class Batch:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.expected_surfaces: Set[str] | None = None  # those that keys may go to; None allows any

    def run(self, items: Iterable[T], perform: Callable[[T], Receipt]) -> Iterator[Receipt]:
        """Yield each item's receipt. After one that was not delivered, release what is held and stop."""
        for item in items:
            yield (receipt := perform(item))
            if not receipt.delivered:
                self._session.runtime.held.release_all()
                return

    def perform(
        self, call: Call, locator: Locator | None = None, options: CallOptions | None = None, refusal: str | None = None
    ) -> Execution:
        session, tool = self._session, self._session.tools.get(call.tool)
        is_input, before = tool and tool.spec.kind == "input", session.runtime.scene
        execution = session.perform(call, locator, options, refusal or (self._refusal(call) if is_input else None))
        if is_input:
            self.expected_surfaces = before.layout
        elif tool and tool.spec.kind == "window":  # its new target is expected, but not a dialog that came with it
            known = (*before.surfaces, *before.others, session.runtime.scene.window)
            self.expected_surfaces = {window.id for window in known if window}
        elif tool and tool.spec.waits_for == "condition":
            self.expected_surfaces = None
        return execution

    def _refusal(self, call: Call) -> str | None:
        """Return why input that names no node is refused: an unexpected dialog or window would receive it."""
        expected, surfaces = self.expected_surfaces, self._session.runtime.scene.surfaces
        if expected is None or call.args.get("target") or call.args.get("element_id"):
            return None
        if any(surface.kind in ("window", "dialog") and surface.id not in expected for surface in surfaces):
            return tr(
                "A dialog or window has opened. Look at it, name a target in it, or put a wait_for before this step."
            )
        return None
