"""Holds what the keyboards of both routes need."""

from collections.abc import Mapping
from dataclasses import dataclass

from mio_cua.core.cancellation import CancelScope
from mio_cua.desktop.common.claims import Claims
from mio_cua.desktop.common.watchdog import CleanupWatchdog
from mio_cua.desktop.linux.x11.connection import Connection
from mio_cua.desktop.linux.x11.windows import Windows


@dataclass(frozen=True)
class KeyboardSetup:
    x: Connection
    windows: Windows
    scope: CancelScope
    watchdog: CleanupWatchdog
    env: Mapping[str, str]
    claims: Claims
