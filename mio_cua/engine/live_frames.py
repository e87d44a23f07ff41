"""The last seconds of the target window, kept in memory while a run waits and acts."""

import contextlib
import io
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from mio_cua.core.errors import ActionError, MioError
from mio_cua.engine.runtime import Runtime
from mio_cua.perception.capture import with_pixels
from mio_cua.vision.animation import write_gif, write_mp4
from mio_cua.vision.images import Frame, Image, from_png, to_png

_GAP_S = 0.2
_LAST_FRAME_S = 1.0
_MAX_BYTES = 100 << 20


class LiveFrames:
    def __init__(self, runtime: Runtime, seconds: float) -> None:
        self._runtime = runtime
        self._seconds = seconds
        self._kept: deque[tuple[float, Future[bytes]]] = deque()
        self._encoder = ThreadPoolExecutor(1, "live frames")
        self._last: Frame | None = None
        self._due = 0.0

    @contextlib.contextmanager
    def recording(self) -> Iterator[Self]:
        """Take frames whenever the thread waits. Raise ActionError if the run has secrets."""
        if self._runtime.has_secrets:
            raise ActionError("Live frames are not kept in a run with secrets, since they could show one half typed.")
        with self._encoder, self._runtime.scope.while_idle(self.take):
            yield self

    def take(self) -> None:
        now, runtime = time.monotonic(), self._runtime
        if now < self._due or (self._kept and not self._kept[-1][1].done()):
            return
        total_bytes = sum(len(png.result()) for _, png in self._kept)
        self._due = now + _GAP_S
        with contextlib.suppress(MioError):
            frame = with_pixels(runtime.desktop, runtime.observer.listing()).composed()
            if frame and not (self._last and frame.same_as(self._last)):
                self._kept.append((now, self._encoder.submit(to_png, frame.image)))
                self._last = frame
        while len(self._kept) > 1 and (self._kept[1][0] < now - self._seconds or total_bytes > _MAX_BYTES):
            total_bytes -= len(self._kept.popleft()[1].result())

    @property
    def count(self) -> int:
        return len(self._kept)

    def video(self, mp4: bool = False) -> bytes | None:
        for _, png in self._kept:
            png.result()
        self._due = 0
        self.take()
        if not self._kept:
            return None
        sizes = [from_png(png.result()).shape for _, png in self._kept]
        size = max(s[1] for s in sizes), max(s[0] for s in sizes)
        (write_mp4 if mp4 else write_gif)(file := io.BytesIO(), self._frames(), size)
        return file.getvalue()

    def _frames(self) -> Iterator[tuple[Image, float]]:
        times = [taken for taken, _ in self._kept]
        for (taken, png), until in zip(self._kept, [*times[1:], times[-1] + _LAST_FRAME_S], strict=True):
            image = from_png(png.result())  # it may show an API key
            yield self._runtime.image_redactor.without_secrets(image), min(until - taken, self._seconds)
