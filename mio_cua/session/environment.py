"""Where a session acts. This is the real desktop; a simulation has a subclass."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from mio_cua.config.settings import Settings
from mio_cua.core.cancellation import CancelScope
from mio_cua.core.redaction import Redactor
from mio_cua.desktop.backends import open_desktop
from mio_cua.desktop.options import DesktopOptions
from mio_cua.desktop.protocols import Desktop
from mio_cua.engine.executor import ActionRunner
from mio_cua.engine.runtime import Runtime
from mio_cua.guard.guard import Guard
from mio_cua.records.format import Origin


class Environment:
    def __init__(self, options: DesktopOptions | None = None) -> None:
        self.options = options or DesktopOptions()

    def open_desktop(self, scope: CancelScope, vet_file: Callable[[str], Path], exits: contextlib.ExitStack) -> Desktop:
        return exits.enter_context(contextlib.closing(open_desktop(self.options, scope, vet_file)))

    def build_engine(
        self, desktop: Desktop, guard: Guard, scope: CancelScope, redactor: Redactor, has_secrets: bool
    ) -> tuple[Runtime, ActionRunner]:
        return Runtime.build(desktop, guard, scope, redactor, has_secrets), ActionRunner()

    def origin(self, planner: str, settings: Settings) -> Origin:
        return Origin(
            planner=planner,
            folder=str(self.options.folder),
            home=str(self.options.home),
            virtual=self.options.virtual,
            given=sorted(settings.model_fields_set),
            config=str(settings.file) if settings.file and settings.file.exists() else None,
        )

    def check_step(self) -> None:
        """Raise MioError if the run can't go on after the step that was just recorded."""

    def unfinished(self) -> str | None:
        """Return why the task can't be over, whatever the planner says."""
        return None
