"""Runs calls that were chosen together, as a model's reply or an `act` is, until something unexpected happens."""

from collections.abc import Callable, Iterable, Iterator, Set
from typing import TypeVar

from mio_cua.core.messages import tr
from mio_cua.engine.calls import Call, Receipt
from mio_cua.engine.executor import Execution
from mio_cua.engine.locator import Locator
from mio_cua.engine.spec import Arg
from mio_cua.engine.tool import CallOptions
from mio_cua.scene.graph import TEXT_INPUTS, Window
from mio_cua.session.session import Session

T = TypeVar("T")

_ANSWER_KEYS = frozenset({"enter", "esc", "tab", "shift+tab", "space", "left", "right", "up", "down"})
_MAX_BOX_NODES = 12  # a dialog with no more than these, and no field, is a message box


class Batch:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.expected_surfaces: Set[str] | None = None  # those that keys may go to; None allows any
        self._before_request: Set[str] | None = None  # the surfaces before the last input, if it may open a dialog
        self._has_error = False  # whether the application answered that input with one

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
        is_input = tool and tool.spec.kind == "input"
        if tool and is_input and not (refusal or tool.names_target(call.args)):
            refusal = self._refusal(call)
        before = session.runtime.scene
        execution = session.perform(call, locator, options, refusal)
        if is_input and (step := session.last_step):
            self.expected_surfaces = before.layout
            self._before_request = None if step.intent == "edit" and not step.commits else before.layout
            self._has_error = execution.receipt.data.has_error
        elif tool and tool.spec.kind == "window":  # its new target is expected, but not a dialog that came with it
            known = (*before.surfaces, *before.others, session.runtime.scene.window)
            self.expected_surfaces = {window.id for window in known if window}
            self._before_request = None
        elif tool and tool.spec.waits_for == "condition":
            self.expected_surfaces = self._before_request = None
        return execution

    def opened(self) -> list[Window]:
        """Return the dialogs and windows that have opened in answer to the last input, however late."""
        if (before := self._before_request) is None:
            return []
        observer = self._session.runtime.observer

        def new(surfaces: Iterable[Window]) -> list[Window]:
            return [
                surface for surface in surfaces if surface.kind in ("window", "dialog") and surface.id not in before
            ]

        return new(observer.refresh().surfaces) if new(observer.listing().surfaces) else []

    def _refusal(self, call: Call) -> str | None:
        """Return why input that names no node is refused: a dialog or window that it isn't meant for would get it."""
        if (expected := self.expected_surfaces) is None:
            return None
        own = {surface.id for surface in self.opened() if self._suits(call, surface)}
        surfaces = self._session.runtime.scene.surfaces
        if any(surface.kind in ("window", "dialog") and surface.id not in {*expected, *own} for surface in surfaces):
            return tr(
                "A dialog or window has opened. Look at it, name a target in it, or put a wait_for before this step."
            )
        return None

    def _suits(self, call: Call, dialog: Window) -> bool:
        """Return whether the input can have been meant for this dialog. A message box takes only an answer."""
        nodes = [node for node in self._session.runtime.scene.nodes if node.surface == dialog.id]
        if dialog.kind == "window" or any(node.role in TEXT_INPUTS and "type" in node.actions for node in nodes):
            return not self._has_error
        if self._has_error or self._session.tools[call.tool].arguments(Arg.TYPED):
            return False
        first_key = str(call.args.get("keys", "")).lower().partition(" ")[0]
        return len(nodes) > _MAX_BOX_NODES or first_key in _ANSWER_KEYS or first_key.startswith("alt+")
