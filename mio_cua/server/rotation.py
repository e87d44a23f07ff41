"""Records a server's calls as runs. Each is ended after a while, so that old ones can be pruned."""

import time

from mio_cua.core.errors import RecordError
from mio_cua.core.messages import tr
from mio_cua.records.format import Result
from mio_cua.records.writer import Recorder
from mio_cua.session.session import Bench

_MOST_STEPS = 100
_IDLE_S = 300.0


class Journal:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._used_at = bench, 0.0
        self.open_run: Recorder | None = None

    def recorder(self) -> Recorder:
        if not self.open_run:
            self.open_run, self._bench.steps = self._bench.recorder({}, "assistant"), 0
        self._used_at = time.monotonic()
        return self.open_run

    def end_if_due(self) -> None:
        if self._bench.steps >= _MOST_STEPS or time.monotonic() - self._used_at > _IDLE_S:
            self.end()

    def end(self) -> None:
        bench, recorder, self.open_run = self._bench, self.open_run, None
        if not recorder:
            return
        stopped = bench.scope.stopped_by and tr("Stopped by {by}.", by=bench.scope.stopped_by)
        result = Result(
            status="ABORTED" if stopped else "SUCCESS",
            summary=stopped or tr("An assistant's calls. Whether they did its task was not checked."),
            task_id=recorder.task_id,
            steps=bench.steps,
            duration=recorder.elapsed,
            artifacts=str(recorder.folder),
        )
        try:
            recorder.finish(result)
        except RecordError as error:
            bench.tell(str(error))
