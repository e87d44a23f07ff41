"""Reads the badge at the right end of a browser's toolbar, where Chromium marks an incognito window."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from mio_cua.config.settings import Settings
from mio_cua.core.errors import ActionError
from mio_cua.core.redaction import Redactor
from mio_cua.desktop.protocols import Desktop
from mio_cua.perception.scene_builder import SceneBuilder
from mio_cua.perception.window_reader import observe_pixels
from mio_cua.scene.graph import Window
from mio_cua.vision.images import load_image

_WIDTH, _HEIGHT = 560, 220  # of the corner that holds the badge, at up to 200% and under a title bar
# From a screenshot of Chromium at 100% (the Chromium Authors, BSD licence), for the scripts that OCR can't read.
_ICON = Path(__file__).with_name("incognito.png")
_ALIKE = 0.95
_DARK = 110
_TOOLBAR = 80  # the height of tabs and toolbar at 100%
_LINES_DOWN, _LINES_IN = 6, 9  # in the text's own height, which follows the scale; the page starts below


class BadgeReader:
    def __init__(self, desktop: Desktop, is_badge: Callable[[str], bool]) -> None:
        self._desktop = desktop
        self._is_badge = is_badge
        self._builder: SceneBuilder | None = None  # it caches what it has read

    def shows_badge(self, window: Window, settings: Settings) -> bool | None:
        """Return whether the toolbar has the badge, or None if the toolbar can't be seen.

        An incognito window's toolbar is always dark, so a light one needs no OCR.
        """
        try:
            frame = None if window.minimized else self._desktop.capture(window)
        except ActionError:
            return None
        if not frame or frame.partial:
            return None
        corner = np.ascontiguousarray(frame.image[:_HEIGHT, -_WIDTH:])
        if np.median(corner[:_TOOLBAR]) > _DARK or corner.min() == corner.max():
            return False
        toolbar, icon = corner[:_TOOLBAR], load_image(_ICON)
        if min(toolbar.shape[:2]) > len(icon) and cv2.matchTemplate(toolbar, icon, cv2.TM_CCOEFF_NORMED).max() > _ALIKE:
            return True
        self._builder = self._builder or SceneBuilder(settings, Redactor())
        nodes = observe_pixels(corner, self._builder).scene.nodes
        boxes = (node.ink or node.box for node in nodes if self._is_badge(node.text))
        return any(b.top < _LINES_DOWN * b.height and corner.shape[1] - b.right < _LINES_IN * b.height for b in boxes)
