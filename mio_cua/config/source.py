"""The one source of the settings in force, which can change during a session."""

import contextlib
from collections.abc import Callable, Iterator

from mio_cua.config.settings import Settings


class SettingsSource:
    def __init__(self, settings: Settings) -> None:
        self.current = settings
        self.on_change: Callable[[Settings], None] = lambda settings: None

    def replace(self, settings: Settings) -> None:
        self.current = settings
        self.on_change(settings)

    @contextlib.contextmanager
    def overridden(self, settings: Settings) -> Iterator[None]:
        """Use other settings for a while. An edit of the settings file during that time stays in force."""
        before = self.current
        self.replace(settings)
        try:
            yield
        finally:
            if self.current is settings:
                self.replace(before)
