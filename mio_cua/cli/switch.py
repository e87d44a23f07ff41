"""mio-cua stop and mio-cua unlock"""

from typer import Exit

from mio_cua.cli import output
from mio_cua.desktop import terminal
from mio_cua.guard.switch import throw
from mio_cua.settings.errors import UsageError
from mio_cua.settings.messages import tr
from mio_cua.settings.waiting import Waiter

_ANSWER_S = 60


def stop() -> None:
    """Stop every run, session and server of yours on this machine."""
    with output.reported():
        throw("stop")
    output.say(tr("Stopped. Runs end; sessions and servers wait for `mio-cua unlock`."))


def unlock() -> None:
    """Let stopped sessions and servers act again. Only a person at a terminal can."""
    with output.reported():
        if not terminal.someone_there():
            raise UsageError("Only a person at a terminal can unlock.")
        if not terminal.agrees(tr("Let mio-cua act again?"), Waiter(), _ANSWER_S):
            raise Exit(1)
        throw("unlock")
    output.say(tr("Unlocked."))
