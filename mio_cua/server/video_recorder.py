"""The record tool."""

import contextlib
import os

from mio_cua.core.errors import ActionError
from mio_cua.core.file_edits import save
from mio_cua.core.messages import tr
from mio_cua.engine.actionability import Actionability
from mio_cua.engine.live_frames import LiveFrames
from mio_cua.server.commands import Record
from mio_cua.session.session import Bench
from mio_cua.vision.animation import check_mp4


class VideoRecorder:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._exits = bench, contextlib.ExitStack()
        self.frames: LiveFrames | None = None

    def do(self, record: Record) -> str:
        if record.action == "start":
            return self._start(record.seconds)
        if not self.frames:
            raise ActionError("Nothing is being recorded.", "Call record with action start first.")
        told = self._save(self.frames, record.path) if record.path else tr("the frames were dropped")
        if record.action == "stop":
            self.close()
        return told

    def _start(self, seconds: int) -> str:
        bench = self._bench
        if bench.secrets:
            raise ActionError("Live frames are not kept in a run with secrets, since they could show one half typed.")
        self.close()
        self.frames = self._exits.enter_context(contextlib.closing(LiveFrames(bench.work, seconds)))
        self._exits.enter_context(bench.scope.while_idle(self.frames.take))
        return tr("the last {seconds} s are kept", seconds=seconds)

    def _save(self, frames: LiveFrames, name: str) -> str:
        work = self._bench.work
        if os.path.lexists(path := work.paths.locate(name)):
            raise ActionError("{path} exists.", path=path)
        if mp4 := path.suffix.lower() == ".mp4":
            check_mp4()
        Actionability(work, lambda: f"record {name}", []).require(work.paths.risk(name), in_window=False)
        if not (video := frames.video(mp4)):
            raise ActionError("There is no frame yet, since no window has been the target.")
        save(path, video)
        return tr("{path}, with {count} frames", path=path, count=frames.count)

    def close(self) -> None:
        self.frames = None
        self._exits.close()
