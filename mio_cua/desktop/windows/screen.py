"""Captures the screen through mss."""

import mss
import numpy as np

from mio_cua.desktop.protocols import CaptureError, not_black
from mio_cua.scene.geometry import Box
from mio_cua.vision.images import Frame


def grab(box: Box) -> Frame:
    try:
        with mss.MSS() as screen:  # for one use: it keeps the monitors that it first saw, and belongs to one thread
            shot = screen.grab({"left": box.left, "top": box.top, "width": box.width, "height": box.height})
    except mss.ScreenShotError:
        raise CaptureError("The screen can't be captured.", "It may be locked, or its remote session closed.") from None
    return not_black(np.frombuffer(shot.raw, np.uint8).reshape(shot.height, shot.width, 4), box)
