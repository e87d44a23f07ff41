"""mio-cua stop and mio-cua unlock"""

from typer import Exit

from mio_cua.cli import output
from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import UsageError
from mio_cua.core.messages import tr
from mio_cua.desktop.common import terminal
from mio_cua.guard.kill_switch import set_switch

_ANSWER_TIMEOUT_S = 60


def stop() -> None:
    """Stop every run, session and server of yours on this machine."""
    with output.reported():
        set_switch("stop")
    output.say(tr("Stopped. Runs end; sessions and servers wait for `mio-cua unlock`."))


def unlock() -> None:
    """Let stopped sessions and servers act again. Only a person at a terminal can."""
    with output.reported():
        if not terminal.is_attended():
            raise UsageError("Only a person at a terminal can unlock.")
        if not terminal.ask_yes_no(tr("Let mio-cua act again?"), CancelScope(), _ANSWER_TIMEOUT_S):
            raise Exit(1)
        set_switch("unlock")
    output.say(tr("Unlocked."))
