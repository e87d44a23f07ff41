"""Puts a desktop, its guard and the executor together, for every way in."""

import contextlib
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from mio_cua.agent.task import Acted, Listener, Notice
from mio_cua.desktop.backends import has_display, open_desktop
from mio_cua.desktop.options import DesktopOptions
from mio_cua.formats.actions import Call, Receipt
from mio_cua.formats.run import Finished, Started
from mio_cua.guard.confirmation import Confirm
from mio_cua.guard.guard import Guard
from mio_cua.guard.secrets import read_secrets
from mio_cua.guard.stop import stop_key
from mio_cua.guard.switch import Switch
from mio_cua.planners.model.profiles import key_variables
from mio_cua.records.recorder import Recorder
from mio_cua.scene.graph import Scene
from mio_cua.scene.masking import Mask
from mio_cua.settings.config import Settings
from mio_cua.settings.errors import DesktopError, Stopped
from mio_cua.settings.messages import tr, use_language
from mio_cua.settings.waiting import Waiter
from mio_cua.tools.catalogue import catalogue
from mio_cua.tools.executor import Executor
from mio_cua.tools.workspace import Workspace

_SHORTEST_KEY = 8  # a local server's "key" is often a plain word, which must not vanish from the screen


class Bench:
    """Checks its arguments at once, but touches no desktop until open()."""

    work: Workspace
    executor: Executor

    def __init__(
        self,
        settings: Settings,
        *,
        secrets: Iterable[str] = (),
        tools: Iterable[Callable[..., object]] = (),
        confirm: Confirm | None = None,
        listener: Listener | None = None,
        options: DesktopOptions | None = None,
        lasting: bool = False,
    ) -> None:
        """A `lasting` bench outlives a stop: it refuses everything until a person unlocks it."""
        use_language(settings.language)
        self.settings, self.waiter = settings, Waiter()
        self.emit: Listener = listener or (lambda event: None)
        self.tools = catalogue(tools)
        self.secrets: Mapping[str, str] = read_secrets(list(secrets))
        keys = {
            name: key
            for name in key_variables(settings)
            if len(key := os.environ.get(name, "").strip()) >= _SHORTEST_KEY
        }
        self.mask = Mask({**keys, **self.secrets})
        virtual = settings.desktop == "virtual" or (settings.desktop is None and not has_display())
        withheld = frozenset({*key_variables(settings), *self.secrets})
        self.options = replace(options or DesktopOptions(), virtual=virtual, withheld=withheld)
        self.steps = 0
        self.is_open = False
        self._stop_key = stop_key(settings)
        self._confirm, self._lasting = confirm, lasting
        self._exits = contextlib.ExitStack()

    def tell(self, text: str) -> None:
        self.emit(Notice(text))

    def open(self, window: str | None = None) -> None:
        self._exits.callback(Switch(self.waiter, self._lasting).close)
        if self.options.virtual and self.settings.desktop is None:
            self.tell(tr("There is no display, so a virtual desktop is used."))
        desktop = self._exits.enter_context(contextlib.closing(open_desktop(self.options, self.waiter)))
        for note in desktop.notes:
            self.tell(note)
        guard = Guard(desktop, self.options, self.settings, self.waiter, self._confirm, self.tell)
        self._exits.callback(guard.close)
        try:
            desktop.watch_key(self._stop_key, lambda: self.waiter.stop(str(self._stop_key).upper()))
        except DesktopError as error:
            self.tell(str(error))
            guard.turn.barred = str(error) if desktop.shared_as else ""
        self.work = Workspace(desktop, guard, self.waiter, self.mask)
        self.executor = Executor(self.work, self.tools, self.secrets)
        self.is_open = True
        self.work.start_in(window)

    def check_unlocked(self) -> None:
        confirmation = self.work.guard.confirmation
        if not self.waiter.stopped_by:
            confirmation.withdraw_offer()
        elif self._lasting:
            confirmation.offer_unlock(self.work.settings.confirm_timeout_s)
            raise Stopped(
                "Stopped by {by}.", "A person can lift that with `mio-cua unlock`.", by=self.waiter.stopped_by
            )

    def act(self, call: Call, recorder: Recorder, shown: Scene | None = None, refusal: str | None = None) -> Receipt:
        """One recorded step. With `refusal`, the call is only written down as refused."""
        self.check_unlocked()
        self.steps += 1
        recorder.add(Started(step=self.steps, look=recorder.look(self.work.look), call=call))
        if refusal:
            receipt = Receipt(action=self.executor.words(call), effect="refused", detail=refusal)
        else:
            try:
                receipt = self.executor.execute(call, shown)
            finally:
                recorder.withhold(self.work.passwords)
        recorder.add(Finished(step=self.steps, look=recorder.look(self.work.look), receipt=receipt))
        self.emit(Acted(self.steps, call, receipt))
        return receipt

    def close(self) -> None:
        with self._exits, contextlib.suppress(DesktopError):
            if self.is_open:
                self.is_open = False
                self.work.put_pointer_back()
