"""The test windows in support/toolkits, each of which keeps what it has received in its title."""

import json
import shutil
import sys

from support.process import ROOT, eventually

FOLDER = ROOT / "tests/support/toolkits"


class Specimen:
    def __init__(self, stage, toolkit):
        self._stage = stage
        if toolkit == "chromium":
            shutil.copy(FOLDER / "chromium.html", stage.folder)
            stage.do('open "chromium.html"')
            self.window = stage.look().window
        else:
            python = sys.executable if toolkit in ("tk", "win32") else "/usr/bin/python3"
            self.window = stage.start(python, str(FOLDER / f"{toolkit}.py"))
            stage.runtime.target_window.select(self.window)
        assert eventually(
            lambda: any("Press" in node.names and (node.ref or toolkit == "tk") for node in stage.look().nodes)
        )

    def state(self):
        return json.loads(self._stage.window(self.window.id).title.removesuffix(" - Chromium"))

    def got(self, what, timeout_s=5):
        return bool(eventually(lambda: what in (*self.state()["events"], self.state()["text"]), timeout_s))


def posture(stage):
    """What background input must leave as it is."""
    return stage.desktop.pointer.position(), stage.active(), [window.id for window in stage.desktop.windows()]
