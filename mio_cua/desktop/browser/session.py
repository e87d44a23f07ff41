"""The debugger's session in one tab, and the state that its events report. Events arrive on the link's thread."""

import re
from collections.abc import Sequence
from concurrent.futures import Future, wait
from typing import Any

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, PartialInputError
from mio_cua.desktop.browser.link import ANSWER_S, Link, Refused, lost

Facts = dict[str, Any]
InputEvent = tuple[str, Facts]  # a debugger method and its parameters
_INPUT_TIMEOUT_S = 3.0
_PAGE_GONE = re.compile("(?i)detached while|navigated or closed|target closed")
# A tab that is not shown is drawn only for a screencast, and takes input only if it believes that it has the focus.
_IN_THE_TAB: dict[str, Facts] = {
    "Emulation.setFocusEmulationEnabled": {"enabled": True},
    "Page.startScreencast": {"format": "jpeg", "quality": 1, "maxWidth": 16, "maxHeight": 16},
}
_FRAMES_ONLY = {"flatten": True, "filter": [{"type": "iframe"}]}
_IN_EACH_PROCESS: dict[str, Facts] = {
    "Page.enable": {},
    "Page.setInterceptFileChooserDialog": {"enabled": True},
    "Target.setAutoAttach": {"autoAttach": True, "waitForDebuggerOnStart": False, **_FRAMES_ONLY},
}


class Blocked(ActionError):
    """The page's own dialog is open, and until it is answered the page answers nothing."""


class DebuggerSession:
    def __init__(self, link: Link, tab: int, scope: CancelScope) -> None:
        self.link, self.tab, self._scope = link, tab, scope
        self.pages = 0  # counts the documents that the tab has shown
        self.fresh_until = 0.0  # the last screenshot is reused until then, if nothing is sent
        self.forget()

    def forget(self) -> None:
        self.is_attached = self.is_loading = self.has_crashed = False
        self.frames: dict[str, tuple[str, str | None]] = {}  # those in other processes: each one's session and parent's
        self.dialog: Facts | None = None
        self.chooser: Facts | None = None
        self.dragged: Facts | None = None
        self._main_frame = ""

    def attach(self) -> None:
        if not self.link.is_open:
            raise lost()
        if self.is_attached:
            return
        self._scope.check()
        self.forget()
        try:
            self.link.ask("attach", tab=self.tab)
        except Refused as error:
            raise ActionError("Another mio-cua is working in this tab.") if error.why == "taken" else error from None
        self.is_attached = True
        for method, params in (_IN_EACH_PROCESS | _IN_THE_TAB).items():
            self.post(method, **params)
        self._main_frame = self.call("Page.getFrameTree")["frameTree"]["frame"]["id"]

    def post(self, method: str, session: str | None = None, /, **params: Any) -> Future[Any]:
        self.fresh_until = 0.0
        return self.link.post("command", tab=self.tab, session=session, method=method, params=params)

    def results(self, sent: Sequence[Future[Any]], timeout_s: float = ANSWER_S) -> list[Future[Any]]:
        """Wait for all the replies, and return them."""
        until = self._scope.until
        if not until(lambda: not wait(sent, 0.01).not_done or self.dialog or self.has_crashed, timeout_s, 0):
            raise ActionError("The application is not answering.")
        if self.has_crashed:
            raise ActionError("The page has crashed.", "Press f5 to load it again.")
        if not all(reply.done() for reply in sent):
            raise Blocked("The application is not answering.")
        return list(sent)

    def call(self, method: str, session: str | None = None, /, **params: Any) -> Any:
        self.attach()
        return self.results([self.post(method, session, **params)])[0].result()

    def send_input(self, *events: InputEvent) -> None:
        """Wait until the page has handled the events, or has opened a dialog or closed in answer."""
        if self._scope.ended:  # these only release keys and buttons
            for method, params in events:
                self.post(method, **params)
            return
        self.attach()
        try:
            for reply in self.results([self.post(method, **params) for method, params in events], _INPUT_TIMEOUT_S):
                reply.result()
        except Blocked:
            return
        except ActionError as error:
            if not (isinstance(error, Refused) and _PAGE_GONE.search(error.why)):
                raise PartialInputError("{why}", why=error) from None

    def on_event(self, method: str, params: Facts, session: str | None) -> None:
        in_main_frame = params.get("frameId") == self._main_frame
        match method:
            case "Target.attachedToTarget":
                self.frames = self.frames | {params["targetInfo"]["targetId"]: (params["sessionId"], session)}
                for name, given in _IN_EACH_PROCESS.items():
                    self.post(name, params["sessionId"], **given)
            case "Target.detachedFromTarget":
                self.frames = {frame: ids for frame, ids in self.frames.items() if params["sessionId"] not in ids}
            case "Page.javascriptDialogOpening":
                self.dialog = params
            case "Page.javascriptDialogClosed":
                self.dialog = None
            case "Page.fileChooserOpened":
                self.chooser = params | {"session": session}
            case "Input.dragIntercepted":
                self.dragged = params["data"]
            case "Page.frameStartedLoading" if in_main_frame:
                self.is_loading, self.has_crashed = True, False
            case "Page.frameStoppedLoading" if in_main_frame:
                self.is_loading = False
            case "Page.domContentEventFired" if not session:
                self.is_loading = False
            case "Page.frameNavigated" if params["frame"]["id"] == self._main_frame:
                self.pages, self.chooser = self.pages + 1, None
            case "Inspector.targetCrashed" if not session:
                self.has_crashed = True
