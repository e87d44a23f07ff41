"""What the keyboards of both routes work with."""

from collections.abc import Mapping
from dataclasses import dataclass

from mio_cua.desktop.claims import Claims
from mio_cua.desktop.warden import Warden
from mio_cua.desktop.x11.connection import Connection
from mio_cua.desktop.x11.windows import Windows
from mio_cua.settings.waiting import Waiter


@dataclass(frozen=True)
class KeyboardSetup:
    x: Connection
    windows: Windows
    waiter: Waiter
    warden: Warden
    env: Mapping[str, str]
    claims: Claims
