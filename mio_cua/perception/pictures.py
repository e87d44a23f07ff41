"""Makes pictures for callers: redacted, and of a size that clients don't shrink."""

import contextlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from mio_cua.config.settings import Settings
from mio_cua.core.errors import ActionError
from mio_cua.core.redaction import Redactor
from mio_cua.desktop.protocols import Desktop
from mio_cua.perception.capture import Capture, blank
from mio_cua.perception.scene_builder import SceneBuilder
from mio_cua.perception.window_reader import observe_pixels
from mio_cua.scene.geometry import Box, Viewport
from mio_cua.scene.graph import Window
from mio_cua.vision.images import Frame, Image

# Within what Anthropic's models take unshrunk; a model can't click by a picture that was shrunk behind our back.
MAX_PIXELS, MAX_SIDE = 1280 * 800, 1366


@dataclass(frozen=True, eq=False)
class Picture:
    image: Image
    box: Box  # what it shows of the screen
    windows: Sequence[Window] = ()  # those in it, lowest first; none in a picture that is only for looking at

    @property
    def viewport(self) -> Viewport:
        return Viewport(self.box.corner, self.image.shape[1] / self.box.width)


def picture_of(frame: Frame, windows: Sequence[Window] = (), largest_scale: float = 1) -> Picture:
    box = frame.box
    scale = min(largest_scale, MAX_SIDE / max(box.width, box.height), math.sqrt(MAX_PIXELS / box.area))
    size = max(1, round(box.width * scale)), max(1, round(box.height * scale))
    image = cv2.resize(frame.image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    return Picture(np.asarray(image, np.uint8), box, windows)


class ImageRedactor:
    """Paints over the secrets in pixels that were not observed. It is not thread-safe."""

    def __init__(self, settings: Settings, redactor: Redactor) -> None:
        self._builder = SceneBuilder(settings, redactor) if redactor.hides_anything else None

    def without_secrets(self, image: Image) -> Image:
        painted = observe_pixels(image, self._builder).frame if self._builder else None
        return painted.image if painted else image


def screen_of(desktop: Desktop, window: Window | None) -> Box:
    monitors = sorted(desktop.monitors(), key=lambda monitor: not monitor.primary)
    return max(monitors, key=lambda monitor: monitor.box.clip(window.box).area if window else 0).box


def compose(box: Box, listed: Capture, pixels_of: Callable[[Window], Frame]) -> tuple[Frame, list[Window]]:
    """Compose the windows that may be seen, with the target's on top, as after a click on it."""
    others = [window for window in reversed(listed.others) if window.capabilities.on_screen]
    shown = [w for w in (*others, *listed.surfaces) if not w.minimized and w.box.touches(box)]
    whole = blank(box, partial=False)
    for index, window in enumerate(shown):
        if not any(window.box.clip(box).share_in(above.box) == 1 for above in shown[index + 1 :]):
            with contextlib.suppress(ActionError):  # it has closed, or gives no picture
                frame = pixels_of(window)
                part = frame.box.clip(box)
                whole.crop(part)[:] = frame.crop(part)
    return whole, shown
