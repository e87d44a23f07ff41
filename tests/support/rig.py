"""The stage on X11, with ways to play the person at it."""

import contextlib
import json
import subprocess

import psutil
from support.process import eventually
from support.stage import Stage
from Xlib import XK, X

from mio_cua.desktop.x11.connection import Connection

_DESKTOP_VARIABLES = ("DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "GSETTINGS_BACKEND")
# The page keeps the values of its controls, and whatever it passes to `log`, in its title.
_REPORTER = """<!doctype html><meta charset=utf-8><body style="font:16px sans-serif">{body}<script>
const events = []; const log = event => events.push(event);
setInterval(() => document.title = JSON.stringify({{events, ...Object.fromEntries(
  [...document.querySelectorAll("input[id],select[id],textarea[id]")].map(
    e => [e.id, ["checkbox", "radio"].includes(e.type) ? e.checked : e.value]))}}), 30)</script>"""


def processes_with(marker):
    """The living processes that were started with this value in their environment."""
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if marker in process.environ().values() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process.name())
    return found


class Rig(Stage):
    def __init__(self, folder, **settings):
        super().__init__(folder, **settings)
        self.env = {name: self.desktop.env[name] for name in _DESKTOP_VARIABLES}
        self.x = Connection(self.env)

    def close(self):
        self.x.close()
        super().close()

    def as_users_desktop(self, monkeypatch):
        for name, value in self.env.items():
            monkeypatch.setenv(name, value)

    def key_logger(self, title):
        """A terminal that writes what it is sent, unbuffered, to the returned file."""
        log = self.folder / f"{title}.log"
        window = self.start("xterm", "-u8", "-T", title, "-e", "sh", "-c", f"stty raw; exec cat > {log}")
        assert eventually(log.exists)
        return window, log

    def open_page(self, body, sign=None):
        """Waits for the page's tree, or with no tree for the text `sign`."""
        (self.folder / "page.html").write_text(_REPORTER.format(body=body), encoding="utf-8")
        self.do('open "page.html"')
        if sign:
            self.do(f'wait for "{sign}"')
        assert eventually(
            lambda: self.page_state() and (sign or any(n.region == "document" for n in self.look().nodes))
        )

    def page_state(self):
        titles = [w.title.removesuffix(" - Chromium") for w in self.desktop.windows() if w.title.startswith("{")]
        return json.loads(titles[0]) if titles else {}

    def page_shows(self, **expected):
        eventually(lambda: expected.items() <= self.page_state().items(), 5)
        state = self.page_state()
        assert {name: state.get(name) for name in expected} == expected

    def person_presses(self, name):
        keycode = self.x.display.keysym_to_keycode(XK.string_to_keysym(name))
        self.x.display.xtest_fake_input(X.KeyPress, keycode)
        self.x.display.xtest_fake_input(X.KeyRelease, keycode)
        self.x.display.sync()

    def person_moves(self, window, box):
        handle = self.x.window(int(window.id, 16))
        handle.configure(x=box.left, y=box.top, width=box.width, height=box.height)
        self.x.display.sync()
        assert eventually(lambda: self.window(window.id).box != window.box)

    def run_tool(self, *argv):
        return subprocess.run(argv, env=self.desktop.env, capture_output=True, text=True, check=True).stdout
