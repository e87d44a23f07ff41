"""Answers one request at a time, on a bench that is opened at the first of them and then kept."""

import contextlib
import json
import threading
import time
from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from mio_cua.config.settings import Settings
from mio_cua.core.errors import DesktopError, MioError, UsageError
from mio_cua.core.messages import tr
from mio_cua.desktop.common import terminal
from mio_cua.desktop.options import DesktopOptions
from mio_cua.scene.text import printable, quote
from mio_cua.server.batch import do_steps
from mio_cua.server.calls import Acting
from mio_cua.server.client_view import ClientView
from mio_cua.server.commands import Record, RunTask
from mio_cua.server.computer_runner import do_action
from mio_cua.server.messages import Reply, Request
from mio_cua.server.render import render_receipt
from mio_cua.server.rotation import Journal
from mio_cua.server.tasks import do_task
from mio_cua.server.toolsets import EXECUTED, ClientCall, steps_of
from mio_cua.server.video_recorder import VideoRecorder
from mio_cua.session.events import Acted, Event, Listener, Notice
from mio_cua.session.session import Bench

_TURN_KEPT_S = 5.0  # after a call, until another agent may have the real input
_PAUSE_OFFER_S = 3600.0
_MOST_NOTES = 10


class ToolService:
    def __init__(
        self,
        settings: Settings,
        secrets: Iterable[str] = (),
        listener: Listener | None = None,
        persistent: bool = True,
        options: DesktopOptions | None = None,
    ) -> None:
        """One that isn't `lasting` answers a single request, and may ask at the terminal."""
        self.bench = Bench(
            settings,
            secrets=secrets,
            confirm=self._confirm if persistent else None,
            listener=self._heard,
            options=options,
            persistent=persistent,
        )
        self.bench.tools = EXECUTED
        self.listeners = [listener] if listener else []
        self._persistent, self._paused, self._answered_at = persistent, False, 0.0
        self._journal, self._filming = Journal(self.bench), VideoRecorder(self.bench)
        self._request: Request | None = None
        self._notes: list[str] = []
        self._holder = ""  # the client whose call came last
        self.bench.heed_switch()

    def answer(self, request: Request, step: ClientCall) -> Reply:
        scope, done = self.bench.scope, list[str]()
        self._request, scope.cancelled = request, request.cancelled
        try:
            reply = self._perform(request, step, done)
        except MioError as error:
            reply = self._fault(error)
            reply.texts.insert(0, "\n".join(done))
        finally:
            self._request, scope.cancelled = None, threading.Event()
            self._answered_at, self._holder = time.monotonic(), request.client
        reply.texts[:0], self._notes = self._notes, []
        return reply

    def _perform(self, request: Request, step: ClientCall, done: list[str]) -> Reply:
        bench, name = self.bench, step.call.tool
        self._open()
        bench.check_unlocked()
        bench.scope.check()
        bench.work.report, bench.work.held.is_watched = request.progress, self._persistent or name == "act"
        acting = Acting(bench, self._journal, self._view, self._persistent)
        if name == "act":
            return do_steps(acting, steps_of(step), done, request.progress)
        if name == "computer":
            return do_action(acting, step)
        if name == "record":
            return Reply("ok", [f"record: confirmed: {self._filming.do(Record.model_validate(step.call.args))}"])
        if name == "run_task":
            self._journal.end()
            result = do_task(bench, RunTask.model_validate(step.call.args))
            told = json.dumps(result.model_dump(mode="json", exclude={"plan"}, exclude_none=True), ensure_ascii=False)
            return Reply(
                "ok" if result.status == "SUCCESS" else "stopped" if bench.scope.stopped_by else "undelivered", [told]
            )
        return acting.one(step)

    def _open(self) -> None:
        if not self.bench.is_open:
            try:
                self.bench.open()
            except BaseException:
                self.bench.leave_desktop()
                raise
            self.bench.work.start_nowhere()
            self._view = ClientView(self.bench.work)

    def _fault(self, error: MioError) -> Reply:
        if by := self.bench.scope.stopped_by:
            return Reply(
                "stopped", [f"{tr('Stopped by {by}.', by=by)} {tr('A person can lift that with `mio-cua unlock`.')}"]
            )
        if isinstance(error, DesktopError):  # the next call opens it anew
            self._leave()
        return Reply("wrong" if isinstance(error, UsageError) else "undelivered", [self.bench.redactor(str(error))])

    def _heard(self, event: Event) -> None:
        if isinstance(event, Notice):
            self._notes = [*self._notes, f"{tr('Note:')} {event.text}"][-_MOST_NOTES:]
        elif isinstance(event, Acted) and self._request and self._request.name == "run_task":
            self._request.progress(render_receipt(event.receipt))
        for listener in self.listeners:
            listener(event)

    def _confirm(self, question: str) -> bool | None:
        """Through the client if it can ask; else in a dialog; else at the terminal that a server was started from."""
        work, question = self.bench.work, printable(question)
        timeout_s, answer = work.settings.confirm_timeout_s, None
        if self._request and self._request.ask:
            try:
                answer = work.scope.result(self._request.ask(question), timeout_s)
            except TimeoutError:
                return False
        if answer is None:
            answer = work.desktop.ask(question, work.scope, timeout_s)
        return (
            terminal.ask_yes_no(question, work.scope, timeout_s)
            if answer is None and terminal.is_attended()
            else answer
        )

    def status(self) -> dict[str, Any]:
        """From any thread."""
        bench, request, run = self.bench, self._request, self._journal.open_run
        window = bench.work.scene.window if bench.is_open else None
        return {
            "state": "stopped" if bench.scope.stopped_by else "busy" if request else "ready",
            "stopped_by": bench.scope.stopped_by or None,
            "doing": request and request.name,
            "desktop": "virtual" if bench.options.virtual else "current",
            "input": (bench.work if bench.is_open else bench).settings.input,
            "folder": str(bench.options.folder),
            "target": window and window.title,
            "held": bench.work.held.names if bench.is_open else [],
            "recording": bool(self._filming.frames),
            "secrets": list(bench.secrets),
            "run": run and run.task_id,
            "version": version("mio-cua"),
        }

    def pause(self, reason: str) -> None:
        """From any thread. It is a stop like any other, so only a person lifts it."""
        self.bench.scope.stop(tr("the assistant") + f" ({quote(reason, 200)})" * bool(reason))
        self._paused = True

    def client_left(self, client: str) -> None:
        if self.bench.is_open and client == self._holder:
            self.bench.work.held.release_all(tr("The client has gone."))

    def idle(self) -> None:
        """Between requests, again and again."""
        bench = self.bench
        if not bench.is_open:
            return
        try:
            bench.scope.run_idle_callbacks()
            confirmation = bench.work.guard.confirmation
            if not bench.scope.stopped_by:
                confirmation.withdraw_offer()
            elif self._paused:
                self._paused = False
                confirmation.offer_unlock(_PAUSE_OFFER_S)
            if time.monotonic() - self._answered_at > _TURN_KEPT_S and not bench.work.held.names:
                bench.work.guard.lease.give_up()
            self._journal.end_if_due()
        except DesktopError:
            self._leave()

    def _leave(self) -> None:
        with contextlib.ExitStack() as exits:
            for close in (self._journal.end, self.bench.leave_desktop, self._filming.close):
                exits.callback(close)

    def close(self) -> None:
        with contextlib.closing(self.bench):
            self._leave()
