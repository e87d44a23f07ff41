"""The ways in which a person stops a run."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator

from mio_cua.config.settings import Settings
from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import UsageError
from mio_cua.core.keys import Chord, parse_chord

_SIGNALS = {"SIGINT": "Ctrl+C", "SIGBREAK": "Ctrl+Break", "SIGTERM": "SIGTERM", "SIGHUP": "SIGHUP"}


def stop_key(settings: Settings) -> Chord:
    try:
        return parse_chord(settings.emergency_key)
    except ValueError as error:
        raise UsageError("{origin} {why}", origin="emergency_key:", why=error) from None


def stop_on_signals(scope: CancelScope) -> contextlib.AbstractContextManager[None]:
    return on_signals(scope.stop)


@contextlib.contextmanager
def on_signals(stop: Callable[[str], None]) -> Iterator[None]:
    """Have signals call `stop` instead of raising mid-action, so that keys are released and the record is whole."""
    with contextlib.ExitStack() as exits:
        if threading.current_thread() is threading.main_thread():
            names = {getattr(signal, name): by for name, by in _SIGNALS.items() if hasattr(signal, name)}
            for number in names:
                if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN:  # nohup stays in force
                    before = signal.signal(number, lambda number, _: stop(names[number]))
                    exits.callback(signal.signal, number, before)
        yield
