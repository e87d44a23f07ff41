"""Asks the person. No answer means no, and so does nobody to ask."""

import contextlib
import threading
import time
from collections.abc import Callable

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, MioError
from mio_cua.core.messages import tr
from mio_cua.desktop.common import terminal
from mio_cua.desktop.protocols import Desktop
from mio_cua.scene.text import printable

Confirm = Callable[[str], bool | None]  # None when there is nobody to ask
_CLOCK_SLACK_S = 0.05


class Confirmation:
    def __init__(self, desktop: Desktop, scope: CancelScope, confirm: Confirm | None = None) -> None:
        self._desktop, self._scope, self._confirm = desktop, scope, confirm
        self._offer: tuple[threading.Thread, CancelScope] | None = None

    def require(self, action: str, risk: str, timeout_s: float) -> None:
        """Raises ActionError unless the person allows the action."""
        question = tr("{action}: {risk}. Allow it?", action=action, risk=risk).replace("\n", "\\n")
        asked_at = time.monotonic()
        answer = self._confirm(question) if self._confirm else self._ask(printable(question), timeout_s)
        if answer is None:
            raise ActionError(
                "This needs a person's yes ({risk}), and there is nobody to ask.",
                "A person can start mio-cua at a terminal, or allow all such actions with --yes.",
                risk=risk,
            )
        if not answer and time.monotonic() - asked_at >= timeout_s - _CLOCK_SLACK_S:
            raise ActionError(
                "This needs a person's yes ({risk}), and nobody answered within {seconds:g} s.",
                "Try again when a person is there; the setting confirm_timeout_s gives them more time.",
                risk=risk,
                seconds=timeout_s,
            )
        if not answer:
            raise ActionError("The person didn't allow this ({risk}).", risk=risk)

    def _ask(self, question: str, timeout_s: float) -> bool | None:
        """At the terminal, unless a task-view desktop hides it; else in a dialog."""
        if not terminal.is_attended() or self._desktop.hides_terminal:
            return self._desktop.ask(question, self._scope, timeout_s)
        return terminal.ask_yes_no(question, self._scope, timeout_s)

    def offer_unlock(self, timeout_s: float) -> None:
        """Once for each stop, and only ever on screen: no program's `confirm` can lift a stop."""

        def offer(scope: CancelScope, by: str) -> None:
            def check_still_stopped() -> None:
                if not self._scope.stopped_by:
                    scope.stop("unlock")

            with contextlib.suppress(MioError), scope.watching(check_still_stopped):
                if self._desktop.ask(tr("mio-cua was stopped by {by}. Let it act again?", by=by), scope, timeout_s):
                    self._scope.stopped_by = ""

        if not self._offer:
            thread = threading.Thread(target=offer, args=(own := CancelScope(), self._scope.stopped_by), daemon=True)
            self._offer = thread, own
            thread.start()

    def withdraw_offer(self) -> None:
        if self._offer:
            (thread, scope), self._offer = self._offer, None
            scope.stop("unlock")
            thread.join()
