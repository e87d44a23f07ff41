"""The user's limits on where the agent acts, and how fast."""

import fnmatch
import time
from collections import deque
from collections.abc import Iterable, Sequence

from mio_cua.config.settings import Settings
from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError
from mio_cua.core.textmatch import normalize
from mio_cua.desktop.common.processes import program_name
from mio_cua.scene.geometry import Box
from mio_cua.scene.graph import Window


def is_listed(names: Iterable[str], patterns: Sequence[str]) -> bool:
    bare = [normalize(name).removesuffix(".exe") for name in names if name]
    return any(fnmatch.filter(bare, normalize(pattern).removesuffix(".exe")) for pattern in patterns)


def names_of(window: Window) -> tuple[str, str]:
    return window.app, program_name(window.pid)


def app_is_allowed(names: Sequence[str], settings: Settings) -> bool:
    allowed = not settings.allowed_apps or is_listed(names, settings.allowed_apps)
    return allowed and not is_listed(names, settings.blocked_apps)


def check_regions(touched: Iterable[Box], settings: Settings) -> None:
    if any(Box(*region).clip(box).area for box in touched for region in settings.blocked_regions):
        raise ActionError("That part of the screen is in blocked_regions.")


class RateLimiter:
    def __init__(self, scope: CancelScope) -> None:
        self._scope = scope
        self._times: deque[float] = deque()

    def acquire(self, per_minute: int) -> bool:
        """Wait until another action is within the limit. Return whether that took any time."""
        while len(self._times) > per_minute:
            self._times.popleft()
        wait_s = self._times[0] + 60 - time.monotonic() if len(self._times) == per_minute else 0
        self._scope.sleep(wait_s)
        self._times.append(time.monotonic())
        return wait_s > 0
