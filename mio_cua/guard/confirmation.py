"""Asks the person. No answer means no, and so does nobody to ask."""

import contextlib
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from mio_cua.config.source import SettingsSource
from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, MioError
from mio_cua.core.messages import tr
from mio_cua.desktop.common import terminal
from mio_cua.desktop.protocols import Desktop
from mio_cua.scene.text import printable

Confirm = Callable[[str], bool | None]  # None when there is nobody to ask
_CLOCK_SLACK_S = 0.05


@dataclass
class Confirmation:
    _desktop: Desktop
    _scope: CancelScope
    _source: SettingsSource
    _confirm: Confirm | None = None  # a program's own, in place of all other channels
    _ask_client: Confirm | None = None  # a server's client, before the other channels
    _offer: tuple[threading.Thread, CancelScope] | None = None

    def require(self, action: str, risk: str) -> None:
        """Raise ActionError unless the person allows the action."""
        question = tr("{action}: {risk}. Allow it?", action=action, risk=risk).replace("\n", "\\n")
        asked_at, timeout_s = time.monotonic(), self._source.current.confirm_timeout_s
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
        """Ask on each channel in turn, until somebody is there. A server's terminal may be out of sight."""

        def in_dialog(question: str) -> bool | None:
            return self._desktop.ask(question, self._scope, timeout_s)

        def at_terminal(question: str) -> bool | None:
            return terminal.ask_yes_no(question, self._scope, timeout_s) if terminal.is_attended() else None

        channels: list[Confirm] = [in_dialog] if self._desktop.hides_terminal else [at_terminal, in_dialog]
        if self._ask_client:
            channels = [self._ask_client, in_dialog, at_terminal]
        return next((answer for ask in channels if (answer := ask(question)) is not None), None)

    def offer_unlock(self, timeout_s: float) -> None:
        """Offer to lift the stop, once for each and only on screen: no program's `confirm` can lift one."""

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
