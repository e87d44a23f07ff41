"""Draws random windows and pages with Chromium. Arguments: first seed, count."""

import random
import shutil
import sys
from pathlib import Path
from random import choice, randint

import cv2
import numpy as np
from playwright.sync_api import sync_playwright

from mio_cua.scene.geometry import Box
from training.screens import Screen
from training.sources import WORK, use_fetched
from training.typefaces import SCALES, random_smoothing
from training.web_pages import Page

_LABELS = Path(__file__).with_name("web_labels.js").read_text()
_OFFLINE = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-quic", "--disable-gpu"]


def main(first: int, count: int) -> None:
    random.seed(first)
    scale, file = choice(SCALES), WORK / f"page-{first}.html"
    use_fetched(*random_smoothing())
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=_OFFLINE, ignore_default_args=["--hide-scrollbars"]
        )
        size = {"width": round(randint(900, 1280) / scale**0.4), "height": round(randint(640, 800) / scale**0.4)}
        tab = browser.new_page(viewport=size, device_scale_factor=scale, offline=True)
        for seed in range(first, first + count):
            random.seed(seed)
            file.write_text(Page(scale).html())
            tab.goto(file.as_uri())
            picture = tab.screenshot(type="png", animations="disabled", caret="initial")
            screen = Screen(cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR), scale)
            for layer, kind, *areas in tab.evaluate(_LABELS):
                box, view = (Box.from_edges(*(round(edge * scale) for edge in area)) for area in areas)
                whole = layer == "frame" or (layer == "mark" and kind not in ("icon", "button"))
                (screen.add if whole else screen.fit)(layer, kind, box, view)
            screen.save(f"web-{seed}")
    file.unlink()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
