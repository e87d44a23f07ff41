"""Recording the target window as a video."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from mio_cua.config.timeouts import TIMEOUTS
from mio_cua.core.errors import ActionError
from mio_cua.core.file_edits import save
from mio_cua.core.messages import tr
from mio_cua.engine.live_frames import LiveFrames
from mio_cua.engine.spec import system_spec
from mio_cua.engine.tool import OptionalPath, Tool, ToolContext, ToolResult
from mio_cua.vision.animation import check_mp4


class VideoRecorder(contextlib.ExitStack):
    frames: LiveFrames | None = None


class Record(Tool):
    """start keeps the last seconds of the target window in memory; save writes them as a video; stop drops them."""

    spec = system_spec(name="record", kind="write", audiences=("mcp",), destructive=False)

    action: Literal["start", "save", "stop"]
    seconds: int = Field(60, ge=1, le=TIMEOUTS.max_wait)
    path: OptionalPath = Field(
        None, pattern=r"(?i)\.(gif|mp4)$", description="A new .gif or .mp4; stop may have one too"
    )

    @model_validator(mode="after")
    def _has_a_path(self) -> Self:
        if self.action == "save" and not self.path:
            raise ValueError(tr("give path"))
        return self

    @classmethod
    def needs_server(cls, args: Mapping[str, Any]) -> str | None:
        return "record"

    def run(self, ctx: ToolContext) -> ToolResult:
        recorder = ctx.state_of(VideoRecorder)
        if self.action == "start":
            return self._start(ctx, recorder)
        if not recorder.frames:
            raise ActionError("Nothing is being recorded.", "Call record with action start first.")
        dropped = ToolResult(True, tr("the frames were dropped"))
        result = _save(ctx.paths.locate(self.path), recorder.frames) if self.path else dropped
        if self.action == "stop":
            recorder.close()
        return result

    def _start(self, ctx: ToolContext, recorder: VideoRecorder) -> ToolResult:
        recorder.close()
        recorder.frames = recorder.enter_context(LiveFrames(ctx, self.seconds).recording())
        recorder.callback(setattr, recorder, "frames", None)
        ctx.desktop.on_close(recorder.close)
        return ToolResult(True, tr("the last {seconds} s are kept", seconds=self.seconds))


def _save(path: Path, frames: LiveFrames) -> ToolResult:
    if os.path.lexists(path):
        raise ActionError("{path} exists.", path=path)
    if is_mp4 := path.suffix.lower() == ".mp4":
        check_mp4()
    if not (video := frames.video(is_mp4)):
        raise ActionError("There is no frame yet, since no window has been the target.")
    save(path, video)
    return ToolResult(True, tr("{path}, with {count} frames", path=path, count=frames.count), paths=(path,))
