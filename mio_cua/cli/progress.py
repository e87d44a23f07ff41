"""The terminal while many tasks run: a bar on standard error, which gives way to lines and questions."""

import contextlib
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

from mio_cua.cli import output
from mio_cua.config.settings import Settings
from mio_cua.core.cancellation import CancelScope
from mio_cua.core.messages import tr
from mio_cua.desktop.common import terminal
from mio_cua.runners.worker_pool import WorkerPool, are_isolated
from mio_cua.runners.workers import LocalWorker, Worker
from mio_cua.scene.text import printable


class Bar:
    def __init__(self, total: int) -> None:
        console = Console(stderr=True)
        columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TimeRemainingColumn()
        self._progress = Progress(
            *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
        )
        self._task = self._progress.add_task("", total=total)
        self._progress.start()

    @contextlib.contextmanager
    def hidden(self, advance: int = 0) -> Iterator[None]:
        self._progress.stop()
        yield
        self._progress.advance(self._task, advance)
        self._progress.start()

    def close(self) -> None:
        self._progress.stop()

    def pool(self, size: int, settings: Settings, new_worker: Callable[[], Worker] = LocalWorker) -> WorkerPool:
        """Return a worker pool whose questions come to this terminal, if somebody is there to see them."""

        def ask(question: str, scope: CancelScope) -> bool:
            with self.hidden():
                return terminal.ask_yes_no(printable(question), scope, settings.confirm_timeout_s)

        can_ask = terminal.is_attended() and (settings.desktop == "current" or are_isolated(False))
        return WorkerPool(size, settings, ask if can_ask else None, new_worker)


def local_worker_count(wanted: int, on_current: bool) -> int:
    if wanted == 1 or are_isolated(on_current):
        return wanted
    output.note(tr("These tasks share one mouse and keyboard, so they run one at a time."))
    return 1
