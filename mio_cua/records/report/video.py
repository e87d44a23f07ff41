"""Writes a run as a GIF or an MP4: each step's screen with its target, then what came of it."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont

from mio_cua.core.errors import UsageError
from mio_cua.core.writing import output_file
from mio_cua.records.reader import Run
from mio_cua.records.report.timeline import targets, timeline
from mio_cua.scene.geometry import Box, Viewport
from mio_cua.scene.text import printable
from mio_cua.vision.animation import BACKGROUND, check_mp4, write_gif, write_mp4
from mio_cua.vision.images import Image

_MAX_SIZE, _MIN_WIDTH, _CAPTION, _MARGIN = (1280, 800), 640, 56, 12
_TARGET_S, _DONE_S, _END_S = 0.7, 0.9, 2.5
# Those that have Chinese first. Pillow looks for a name in the system's folders.
_FONTS = "msyh.ttc,PingFang.ttc,Hiragino Sans GB.ttc,NotoSansCJK-Regular.ttc,wqy-microhei.ttc,DejaVuSans.ttf".split(",")
_TARGET, _PLAIN, _GOOD, _BAD = (122, 0, 230), (234, 230, 228), (140, 210, 98), (143, 143, 255)  # BGR


def write_video(run: Run, path: Path) -> None:
    if not (write := {".gif": write_gif, ".mp4": write_mp4}.get(path.suffix.lower())):
        raise UsageError("A video's name must end in .gif or .mp4.")
    if write is write_mp4:
        check_mp4()
    video = _Video(run)
    with output_file(path) as file:
        write(file, video.frames(), video.size)


class _Video:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._items = [item for item in timeline(run) if item.step]
        looks = {look for item in self._items for look in (item.before, item.after)}
        if not (boxes := [picture[1] for look in looks if (picture := run.picture(look))]):
            raise UsageError("Run {id} has no screenshot.", id=run.header.task_id)
        width, height = max(box.width for box in boxes), max(box.height for box in boxes)
        self._scale = min(1, _MAX_SIZE[0] / width, _MAX_SIZE[1] / height)
        width, height = (round(side * self._scale) + 2 * _MARGIN for side in (width, height))
        self._area = max(_MIN_WIDTH, width), height
        self.size = self._area[0], self._area[1] + _CAPTION
        self._font = _font()

    def frames(self) -> Iterator[tuple[Image, float]]:
        run, look = self._run, None
        for item in self._items:
            assert item.step
            title, receipt = f"{item.step.number}  {item.action}", item.step.receipt
            if run.picture(item.before):
                points = [Box(*event.point, 0, 0) for event in receipt.trace if event.point] if receipt else []
                yield self._frame(item.before, [*targets(run, item.step), *points], title, "", _PLAIN), _TARGET_S
            look, colour = item.after or item.before, _GOOD if item.step.delivered else _BAD
            yield self._frame(look, (), title, receipt.outcome if receipt else item.detail, colour), _DONE_S
        summary = f"{run.status}  {run.header.result.summary if run.header.result else ''}"
        colour = _GOOD if run.status == "SUCCESS" else _BAD
        yield self._frame(look, (), run.task.replace("\n", "; "), summary, colour), _END_S

    def _frame(self, look: int | None, marks: Sequence[Box], title: str, result: str, colour: tuple[int, ...]) -> Image:
        canvas = PIL.Image.new("RGB", self.size, BACKGROUND)
        pen = PIL.ImageDraw.Draw(canvas)
        if frame := self._run.frame(look):
            view = Viewport(frame.box.corner, self._scale)
            whole = view.to_picture(frame.box)
            corner = (self._area[0] - whole.width) // 2, (self._area[1] - whole.height) // 2
            size = max(1, whole.width), max(1, whole.height)
            canvas.paste(PIL.Image.fromarray(frame.image).resize(size, PIL.Image.Resampling.LANCZOS), corner)
            for box in (view.to_picture(box).moved(*corner).grown(*[2 if box.area else 9] * 2) for box in marks):
                pen.rounded_rectangle((*box.corner, box.right, box.bottom), 6, outline=_TARGET, width=3)
        for line, (text, ink) in enumerate(((title, _PLAIN), (result, colour))):
            text = printable(" ".join(text.split()))[:300]
            while self._font.getlength(text) > self.size[0] - 2 * _MARGIN:
                text = text[:-4] + "…"
            pen.text((_MARGIN, self._area[1] + 24 * line), text, ink, self._font)
        return np.asarray(canvas)


def _font() -> PIL.ImageFont.FreeTypeFont | PIL.ImageFont.ImageFont:
    for name in _FONTS:
        with contextlib.suppress(OSError):
            return PIL.ImageFont.truetype(name, 17)
    return PIL.ImageFont.load_default(17)
