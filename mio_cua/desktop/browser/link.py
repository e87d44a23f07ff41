"""An agent's connection to one browser's extension."""

import contextlib
import itertools
import json
import threading
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from typing import Any

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError
from mio_cua.desktop.browser.channel import Channel
from mio_cua.desktop.common.processes import program_name

ANSWER_S = 10.0
_POLL_S = 0.02


class Refused(ActionError):
    """By the browser or the extension, whose own words are in `why`."""

    def __init__(self, why: str) -> None:
        super().__init__("The browser refused: {why}.", why=why[:200].rstrip("."))
        self.why = why


def lost() -> ActionError:
    return ActionError(
        "The connection to the browser was lost.", "It comes back by itself within 30 s, if the browser is running."
    )


class Link:
    def __init__(
        self, channel: Channel, pid: int, scope: CancelScope, heard: Callable[["Link", dict[str, Any]], None]
    ) -> None:
        """`heard` is called with each event, on the link's own thread."""
        self._channel, self._scope, self._heard = channel, scope, heard
        self.pid, self.browser = pid, program_name(pid) or "browser"
        self._ids, self._sending = itertools.count(1), threading.Lock()
        self._awaited: dict[int, Future[Any]] = {}
        self.is_open, self.install = True, ""
        self._thread = threading.Thread(target=self._listen, name="browser", daemon=True)
        self._thread.start()

    def post(self, op: str, **given: Any) -> Future[Any]:
        """Sends it at once, also after a stop."""
        self._awaited[id_ := next(self._ids)] = answer = Future[Any]()
        with contextlib.suppress(OSError), self._sending:
            self._channel.send_bytes(json.dumps({"id": id_, "op": op, **given}).encode())
        if not self.is_open:
            self._settle({"id": id_})
        return answer

    def ask(self, op: str, **given: Any) -> Any:
        try:
            return self._scope.result(self.post(op, **given), ANSWER_S)
        except TimeoutError:
            raise ActionError("The application is not answering.") from None

    def _settle(self, message: dict[str, Any]) -> None:
        if answer := self._awaited.pop(message.get("id", 0), None):
            with contextlib.suppress(InvalidStateError):  # given up on
                if "result" in message:
                    answer.set_result(message["result"])
                else:
                    answer.set_exception(Refused(message["error"]) if "error" in message else lost())

    def _listen(self) -> None:
        was_stopped = False
        with contextlib.suppress(EOFError, OSError), contextlib.closing(self._channel):
            while self.is_open:
                if bool(self._scope.stopped_by) > was_stopped:
                    self.post("release")
                    self._heard(self, {"event": "released"})
                was_stopped = bool(self._scope.stopped_by)
                if self._channel.poll(_POLL_S):
                    message = json.loads(self._channel.recv_bytes())
                    self._heard(self, message) if "event" in message else self._settle(message)
        self.is_open = False
        for id_ in list(self._awaited):
            self._settle({"id": id_})

    def close(self) -> None:
        """The host then has the extension let go."""
        self.is_open = False
        self._thread.join()
