"""Puts a desktop, its guard and the executor together, for every way in."""

import contextlib
import math
import os
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from mio_cua.config.providers import key_variables
from mio_cua.config.settings import TOKEN_VARIABLE, Settings
from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, DesktopError, MioError, Stopped
from mio_cua.core.messages import tr, use_language
from mio_cua.core.redaction import Redactor
from mio_cua.desktop.backends import has_display, open_desktop
from mio_cua.desktop.options import DesktopOptions
from mio_cua.desktop.protocols import Desktop
from mio_cua.engine.calls import Call, Receipt
from mio_cua.engine.executor import Executor, Progress
from mio_cua.engine.runtime import Runtime
from mio_cua.engine.selectors import ResolvedTarget
from mio_cua.guard.confirmation import Confirm
from mio_cua.guard.guard import Guard
from mio_cua.guard.kill_switch import KillSwitch
from mio_cua.guard.secrets import read_secrets
from mio_cua.guard.stop import stop_key
from mio_cua.perception.scene_builder import Observation
from mio_cua.records.format import Finished, Origin, Ready, Sent, Started, TargetWindow
from mio_cua.records.writer import Recorder, new_run
from mio_cua.routines.locator import RoutineLocator
from mio_cua.scene.graph import Scene
from mio_cua.session.activity import Activity
from mio_cua.session.closing import CLOSING_S, close_applications
from mio_cua.session.events import Acted, Listener, Notice
from mio_cua.session.in_flight import WORK_S, await_in_flight
from mio_cua.session.pending import Pending, find_pending, unsaved
from mio_cua.session.start_window import StartWindow
from mio_cua.session.steps import PerformedStep
from mio_cua.tools.catalog import catalog

_SHORTEST_KEY = 8  # a local server's "key" is often a plain word, which must not vanish from the screen


class Bench:
    """Checks its arguments at once, but touches no desktop until open()."""

    work: Runtime
    executor: Executor
    start_window: StartWindow

    def __init__(
        self,
        settings: Settings,
        *,
        secrets: Iterable[str] = (),
        tools: Iterable[Callable[..., object]] = (),
        confirm: Confirm | None = None,
        listener: Listener | None = None,
        options: DesktopOptions | None = None,
        persistent: bool = False,
        scope: CancelScope | None = None,
    ) -> None:
        """A `lasting` bench outlives a stop: it refuses everything until a person unlocks it."""
        use_language(settings.language)
        self.settings, self.scope = settings, scope or CancelScope()
        self.emit: Listener = listener or (lambda event: None)
        self.tools = catalog(tools)
        self.secrets: Mapping[str, str] = read_secrets(list(secrets))
        keys = {
            name: key
            for name in (*key_variables(settings), TOKEN_VARIABLE)
            if len(key := os.environ.get(name, "").strip()) >= _SHORTEST_KEY
        }
        self.redactor = Redactor({**keys, **self.secrets})
        virtual = settings.desktop == "virtual" or (settings.desktop is None and not has_display())
        withheld = frozenset({*key_variables(settings), TOKEN_VARIABLE, *self.secrets})
        self.options = replace(
            options or DesktopOptions(), virtual=virtual, withheld=withheld, tabs=settings.browser_tabs
        )
        self.steps = 0
        self.is_open = False
        self.activity = Activity()
        self.last_step: PerformedStep | None = None  # unless it was refused
        self._awaited: PerformedStep | None = None  # the action whose work in flight was waited for
        self._has_acted = False
        self._stop_key = stop_key(settings)
        self._confirm, self.persistent = confirm, persistent
        self._exits = contextlib.ExitStack()
        self._switch: KillSwitch | None = None

    def tell(self, text: str) -> None:
        self.emit(Notice(text))

    def redact(self, text: str) -> str:
        """Return the text without secrets, and without the passwords that were typed."""
        return self.work.redact(text) if hasattr(self, "work") else self.redactor(text)

    def heed_switch(self) -> None:
        """From now until close(), `mio-cua stop` is obeyed."""
        self._switch = self._switch or KillSwitch(self.scope, self.persistent)

    def open(self, window: str | None = None) -> None:
        """One that is open already keeps its target, unless another is named."""
        was_open = self.is_open
        if not was_open:
            self._open()
        if window or not (was_open and self.work.has_chosen):
            self.work.start_in(window)

    def _open(self) -> None:
        self.heed_switch()
        if self.options.virtual and self.settings.desktop is None:
            self.tell(tr("There is no display, so a virtual desktop is used."))
        desktop = self._exits.enter_context(contextlib.closing(self._open_desktop()))
        for note in desktop.notes:
            self.tell(note)
        guard = Guard(desktop, self.options, self.settings, self.scope, self._confirm, self.tell)
        self._exits.callback(guard.close)
        try:
            desktop.watch_key(self._stop_key, lambda: self.scope.stop(str(self._stop_key).upper()))
        except DesktopError as error:
            self.tell(str(error))
            guard.lease.barred = str(error) if desktop.shared_as else ""
        self._equip(desktop, guard)
        self.activity = Activity()
        self.start_window = StartWindow(self.work, self.tools)
        self.is_open = True

    def _open_desktop(self) -> Desktop:
        return open_desktop(self.options, self.scope)

    def _equip(self, desktop: Desktop, guard: Guard) -> None:
        self.work = Runtime(desktop, guard, self.scope, self.redactor)
        self.executor = Executor(self.work, self.tools, self.secrets)

    def origin(self, planner: str) -> Origin:
        options, file = self.options, self.settings.file
        return Origin(
            planner=planner,
            folder=str(options.folder),
            home=str(options.home),
            virtual=options.virtual,
            given=sorted(self.settings.model_fields_set),
            config=str(file) if file and file.exists() else None,
        )

    def recorder(self, task: dict[str, Any], planner: str) -> Recorder:
        return Recorder(new_run(task, self.settings, self.origin(planner)), self.settings, self.redactor)

    def unfinished(self) -> str | None:
        """Why the task can't be over, whatever the planner says."""
        return None

    def check_unlocked(self) -> None:
        confirmation = self.work.guard.confirmation
        if not self.scope.stopped_by:
            confirmation.withdraw_offer()
        elif self.persistent:
            confirmation.offer_unlock(self.work.settings.confirm_timeout_s)
            raise Stopped("Stopped by {by}.", "A person can lift that with `mio-cua unlock`.", by=self.scope.stopped_by)

    def act(
        self,
        call: Call,
        recorder: Recorder,
        shown: Scene | None = None,
        refusal: str | None = None,
        recall: RoutineLocator | None = None,
    ) -> Receipt:
        """One recorded step. With `refusal`, the call is only written down as refused."""
        self.check_unlocked()
        self.start_window.prepare_for(call)
        self.steps += 1
        recorder.add(Started(step=self.steps, look=recorder.look(self.work.look), call=call))
        variables, started_at = dict(self.work.variables), time.time()
        scenes, was_animated = [self.work.scene], bool(self.work.rest.animated)
        if refusal:
            receipt = Receipt(action=self.executor.words(call), effect="refused", detail=refusal)
        else:
            try:
                receipt = self.executor.execute(call, shown, recall, self._progress(recorder, scenes))
            finally:
                recorder.withhold(self.work.passwords)
        self.last_step = self.step_of(self.steps, call, receipt, scenes[-1], self.work.scene)
        if self.last_step:
            self._has_acted = True
            self.activity.note(self.last_step, started_at, was_animated, judged=bool(recall and receipt.delivered))
        self.record_end(call, receipt, recorder, dict(self.work.variables.items() - variables.items()))
        return receipt

    def step_of(self, number: int, call: Call, receipt: Receipt, before: Scene, after: Scene) -> PerformedStep | None:
        """Return the step as the judge sees it, or None if nothing came of the call."""
        with contextlib.suppress(ActionError):  # a stored call may no longer be valid
            if receipt.effect != "refused":
                return PerformedStep(number, self.executor.parse(call)[0], receipt, before, after)
        return None

    def record_end(self, call: Call, receipt: Receipt, recorder: Recorder, saved: dict[str, str]) -> None:
        look, window = recorder.look(self.work.look), self.work.scene.window
        target = window and TargetWindow(id=window.id, pid=window.pid, title=window.title)
        recorder.add(Finished(step=self.steps, look=look, receipt=receipt, saved=saved, window=target))
        self.emit(Acted(self.steps, call, receipt))

    def _progress(self, recorder: Recorder, scenes: list[Scene]) -> Progress:
        """Record each phase, and add the scene in which the target was found to `scenes`."""

        def ready(look: Observation, target: ResolvedTarget | None) -> None:
            scenes.append(look.scene)
            event = Ready(step=self.steps, look=recorder.look(look))
            if target:
                event.node_id, event.point = target.node.id or None, target.point
            if target and target.end:
                event.end_node_id, event.end_point = target.end.node.id or None, target.end.point
            recorder.add(event)

        return Progress(ready, lambda: recorder.add(Sent(step=self.steps)))

    @property
    def ends_applications(self) -> bool:
        """Whether the desktop is private, so that its applications end with it."""
        return self.options.virtual and not self.work.desktop.shared_as

    def await_work(self) -> list[Pending]:
        """Wait for the work that the last action set going, and return what is still pending."""
        self._awaited = self.activity.last_action
        return await_in_flight(self.work, self.activity, self.ends_applications)

    def wind_up(self) -> list[Pending]:
        """Return what is left pending. On a private desktop, first wait for work in flight; then close applications."""
        pending: list[Pending] = []
        closes, self._has_acted = self._has_acted and self.ends_applications, False
        try:
            with contextlib.suppress(MioError):
                self.work.held.release_all()
                if closes and self._awaited is not self.activity.last_action and not self.scope.ended:
                    self.scope.limit(WORK_S + CLOSING_S)
                    self.await_work()
            with contextlib.suppress(MioError):
                pending = find_pending(self.work, self.activity, self.ends_applications)
                if closes:
                    self.scope.limit(CLOSING_S)
                    known = {item.document for item in pending}
                    discarded = close_applications(self.work, self.activity.windows)
                    pending += [unsaved(title) for title in discarded if title not in known]
        finally:
            self.scope.limit(math.inf)
        return pending

    def close(self) -> None:
        try:
            self.leave_desktop()
        finally:
            if switch := self._switch:
                self._switch = None
                switch.close()

    def leave_desktop(self) -> None:
        """It can be opened again."""
        with self._exits, contextlib.suppress(DesktopError):
            if self.is_open:
                self.is_open = False
                self.work.held.release_all()
                self.work.put_pointer_back()
                if self._has_acted and self.ends_applications:
                    for item in self.wind_up():
                        self.tell(self.work.redact(item.description))
