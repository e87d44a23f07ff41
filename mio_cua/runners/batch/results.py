"""A batch's results file, and beside it the tasks that have started, so that none is repeated after a crash."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ValidationError

from mio_cua.core.errors import UsageError
from mio_cua.core.messages import tr
from mio_cua.core.user_files import error_at_line, first_error
from mio_cua.core.writing import write_errors_reported
from mio_cua.records.format import Result
from mio_cua.runners.batch.format import BatchOutcome
from mio_cua.runners.batch.tasks import BatchTask
from mio_cua.runners.workers import Failure


class Results:
    def __init__(self, file: Path) -> None:
        self.file, self._started_file = file, file.with_name(f".{file.name}.started")
        self.latest: dict[str, BatchOutcome] = {}
        self._running: dict[str, BatchOutcome] = {}

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        lock = FileLock(self.file.with_name(f".{self.file.name}.lock"), blocking=False)
        with contextlib.ExitStack() as exits:
            with write_errors_reported(self.file):
                try:
                    exits.enter_context(lock)
                except Timeout:
                    raise UsageError("Another batch is writing {path}.", path=self.file) from None
                self._load()
            yield
            if not self._running:
                self._started_file.unlink(missing_ok=True)

    def _load(self) -> None:
        ended = list(_read(self.file))
        self.latest = {outcome.key: outcome for outcome in ended}
        known = {(outcome.key, outcome.started) for outcome in ended}
        # With the results deleted, the person means to start again.
        for outcome in _read(self._started_file) if self.file.exists() else ():
            if (outcome.key, outcome.started) not in known:
                self._add(outcome)
        self.file.touch(0o600)
        self._started_file.unlink(missing_ok=True)

    def with_stored_key(self, task: BatchTask) -> BatchTask:
        """Return the task under the key that it has here, so that a new id or a default spelled out repeats nothing."""
        for key, digest in ((task.key, task.digest), *task.earlier):
            if key in self.latest and self.latest[key].digest == digest:
                return replace(task, key=key, digest=digest)
        return task

    def first_start(self, tasks: Iterable[BatchTask]) -> float:
        """Return when the first of these tasks started, or now."""
        starts = [datetime.now().timestamp()]
        for task in tasks:
            with contextlib.suppress(KeyError, ValueError):
                starts.append(datetime.fromisoformat(self.latest[task.key].started).timestamp())
        return min(starts)

    def start(self, task: BatchTask) -> None:
        """Record the task as KILLED, which stands if no result comes."""
        self._running[task.key] = outcome = BatchOutcome(
            id=task.id,
            status="KILLED",
            summary=tr("The batch was killed during this task."),
            started=datetime.now().astimezone().isoformat(),
            key=task.key,
            digest=task.digest,
        )
        _append(self._started_file, outcome)

    def end(self, task: BatchTask, result: Result | Failure) -> BatchOutcome:
        if isinstance(result, Result):
            facts = {name: value for name, value in result if name in BatchOutcome.model_fields}
        else:
            facts = {"summary": result.why} | ({} if result.may_have_acted else {"status": "FAIL", "steps": 0})
        self._add(outcome := self._running[task.key].model_copy(update=facts))
        del self._running[task.key]
        return outcome

    def _add(self, outcome: BatchOutcome) -> None:
        _append(self.file, outcome)
        self.latest[outcome.key] = outcome


def _read(file: Path) -> Iterator[BatchOutcome]:
    """Yield the outcomes, and repair a last line that a crash or an editor has left without its line break."""
    data = file.read_bytes() if file.exists() else b""
    lines = data.split(b"\n")
    for number, line in enumerate(lines, 1):
        try:
            if text := line.decode("utf-8-sig").strip():
                yield BatchOutcome.model_validate_json(text)
        except ValueError as error:
            if number == len(lines) and line[:11] == b'{"version":'[: len(line)] and not line.endswith(b"}"):
                os.truncate(file, len(data) - len(line))
                return
            why = first_error(error)[1] if isinstance(error, ValidationError) else error
            raise error_at_line(file, number, tr("this is not a batch's result ({why})", why=why)) from None
    if lines[-1]:
        with file.open("ab") as stream:
            stream.write(b"\n")


def _append(file: Path, outcome: BatchOutcome) -> None:
    with write_errors_reported(file):
        file.touch(0o600)
        with file.open("ab") as stream:
            stream.write(outcome.model_dump_json().encode() + b"\n")
            stream.flush()
            os.fsync(stream.fileno())
