"""The last seconds of the target window, kept in memory while a run waits and acts."""

import contextlib
import io
import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from mio_cua.perception.eyes import look_at_pixels
from mio_cua.perception.glance import with_pixels
from mio_cua.perception.sight import Sight
from mio_cua.settings.errors import MioError
from mio_cua.tools.workspace import Workspace
from mio_cua.vision.animation import write_gif
from mio_cua.vision.images import Frame, Image, from_png, to_png

_GAP_S = 0.2
_LAST_S = 1.0


class LiveFrames:
    """Frames are taken on the run's own thread, in its waits, since a backend serves one thread."""

    def __init__(self, work: Workspace, seconds: float) -> None:
        self._work, self._seconds, self._thread = work, seconds, threading.current_thread()
        self._kept: deque[tuple[float, Future[bytes]]] = deque()
        self._packer = ThreadPoolExecutor(1, "live frames")
        self._last: Frame | None = None
        self._due = 0.0

    def take(self) -> None:
        now, work = time.monotonic(), self._work
        if (
            now < self._due
            or threading.current_thread() is not self._thread
            or (self._kept and not self._kept[-1][1].done())
        ):
            return
        self._due = now + _GAP_S
        with contextlib.suppress(MioError), work.waiter.doing(None):
            frame = with_pixels(work.desktop, work.eyes.listed(work.target)).composed()
            if frame and not (self._last and frame.same_as(self._last)):
                self._kept.append((now, self._packer.submit(to_png, frame.image)))
                self._last = frame
        while len(self._kept) > 1 and self._kept[1][0] < now - self._seconds:
            self._kept.popleft()

    def gif(self) -> bytes | None:
        self._due = 0
        self.take()
        if not self._kept:
            return None
        sizes = [from_png(packed.result()).shape for _, packed in self._kept]
        write_gif(file := io.BytesIO(), self._frames(), (max(s[1] for s in sizes), max(s[0] for s in sizes)))
        return file.getvalue()

    def _frames(self) -> Iterator[tuple[Image, float]]:
        mask, times = self._work.mask, [taken for taken, _ in self._kept]
        sight = Sight(self._work.settings, mask, lambda: None) if mask.hides_anything else None
        for (taken, packed), until in zip(self._kept, [*times[1:], times[-1] + _LAST_S], strict=True):
            image = from_png(packed.result())
            painted = look_at_pixels(image, sight).frame if sight else None  # an API key may be on screen
            yield painted.image if painted else image, min(until - taken, self._seconds)

    def close(self) -> None:
        self._packer.shutdown()
