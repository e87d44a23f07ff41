"""One tab as a window: our toolbar, the page below it, and whatever sheet lies over that."""

import base64
import contextlib
import functools
import re
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import numpy as np

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, PartialInputError
from mio_cua.core.messages import tr
from mio_cua.desktop.browser import in_page
from mio_cua.desktop.browser.link import Refused
from mio_cua.desktop.browser.session import Blocked, DebuggerSession, Facts
from mio_cua.desktop.browser.sheets import TOOLBAR_HEIGHT, Dialog, DropDown, Sheet, Toolbar, Widget
from mio_cua.desktop.protocols import WindowChanged
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import Capabilities, Window
from mio_cua.scene.text import quote
from mio_cua.vision.images import Frame, Image, from_png

_LOAD_TIMEOUT_S, _DIALOG_S = 30.0, 5.0
_FRESH_S = 0.01  # an observation often follows the last screenshot of a wait at once
_ESCAPE = [{"type": kind, "key": "Escape", "windowsVirtualKeyCode": 27} for kind in ("rawKeyDown", "keyUp")]
TAB = "browser:"  # begins the id of a tab, and of its dialogs
_CAPABILITIES = Capabilities(on_screen=False, real_input=False, synchronous=True, web_page=True)


class Tab:
    def __init__(self, session: DebuggerSession, scope: CancelScope, vet_file: Callable[[str], Path]) -> None:
        self.session, self._scope, self._vet_file = session, scope, vet_file
        self.id, self.title = f"{TAB}{session.tab}", ""
        self.toolbar = Toolbar(self.go, self.step)
        self.scale = 1.0  # screenshot pixels per CSS pixel
        self.modifiers = 0  # the debugger's bit mask of those held
        self._page: Image = np.full((600, 1000, 3), 255, np.uint8)
        self._history: list[Facts] = []
        self._history_index = 0
        self._dialog_cache: tuple[Facts, Sheet] | None = None
        self._drop_down: tuple[int, Sheet] | None = None
        self._drawn = functools.lru_cache(4)(self._draw)

    @property
    def page_box(self) -> Box:
        return Box(0, self.toolbar.box.height, self._page.shape[1], self._page.shape[0])

    @property
    def box(self) -> Box:
        return Box(0, 0, self.page_box.width, self.page_box.bottom)

    def in_css(self, point: Point) -> dict[str, float]:
        return {"x": point[0] / self.scale, "y": (point[1] - self.page_box.top) / self.scale}

    @property
    def sheet(self) -> Sheet | None:
        session = self.session
        if request := session.dialog or session.chooser:
            if not self._dialog_cache or self._dialog_cache[0] is not request:
                self._dialog_cache = request, self._dialog(request) if "message" in request else self._chooser(request)
            return self._dialog_cache[1]
        if self._drop_down and not (session.is_attached and self._drop_down[0] == session.pages):
            self._drop_down = None
        return self._drop_down[1] if self._drop_down else None

    def surface_of(self, sheet: Sheet) -> str:
        return f"{self.id}:{sheet.serial}"

    def windows(self) -> list[Window]:
        app = self.session.link.browser
        own = [Window(self.id, self.title or self.toolbar.url, self.box, app, capabilities=_CAPABILITIES)]
        if sheet := self.sheet:
            id_, kind, modal = self.surface_of(sheet), sheet.kind, sheet.kind == "dialog"
            own.append(Window(id_, sheet.title, sheet.box, app, 0, kind, self.id, modal, capabilities=_CAPABILITIES))
        return own

    def capture(self, window: Window) -> Frame:
        if window.id != self.id:
            if not (sheet := self.sheet) or self.surface_of(sheet) != window.id:
                raise WindowChanged
            return Frame(self._picture_of(sheet), sheet.box)
        with contextlib.suppress(Blocked):  # keep the last screenshot
            self.take_picture()
        if window.box != self.box:
            raise WindowChanged
        return Frame(np.vstack((self._picture_of(self.toolbar), self._page)), self.box)

    def take_picture(self) -> None:
        session = self.session
        session.attach()
        if not session.dialog and time.monotonic() > session.fresh_until:
            request = [session.post(f"Page.{what}") for what in ("getNavigationHistory", "getLayoutMetrics")]
            request.append(session.post("Page.captureScreenshot", format="png", optimizeForSpeed=True))
            history, metrics, picture = (answer.result() for answer in session.results(request))
            self._page = from_png(base64.b64decode(picture["data"]))
            self._history, self._history_index = history["entries"], history["currentIndex"]
            physical, css = (metrics[name] for name in ("visualViewport", "cssVisualViewport"))
            self.scale = physical["clientWidth"] / (css["clientWidth"] or 1) or 1
            self.toolbar.scale = max(1, round(self.scale / css.get("zoom", 1), 2))
            session.fresh_until = time.monotonic() + _FRESH_S
        self.toolbar.box = Box(0, 0, self._page.shape[1], round(TOOLBAR_HEIGHT * self.toolbar.scale))
        self.toolbar.steps = {0, *(step for step in (-1, 1) if self._entry(step))}

    def _picture_of(self, sheet: Sheet) -> Image:
        return self._drawn(sheet.box.width, sheet.box.height, sheet.scale, tuple(sheet.widgets()))

    def _draw(self, width: int, height: int, scale: float, widgets: tuple[Widget, ...]) -> Image:
        specs = [{"role": w.role, "text": w.text[:1000], "box": w.box, "states": list(w.states)} for w in widgets]
        png = self.session.link.ask("draw", width=width, height=height, scale=scale, widgets=specs)
        return from_png(base64.b64decode(png))

    def _entry(self, step: int) -> Facts | None:
        history, index = self._history, self._history_index + step
        return history[index] if 0 <= index < len(history) and _is_web(history[index]["url"]) else None

    def step(self, step: int) -> None:
        entry = self._entry(step) if step else None
        if step and not entry:
            raise ActionError("The tab's history has no such page.")
        self.toolbar.leave()
        self.session.has_crashed = False
        with contextlib.suppress(Blocked):
            if entry:
                self.session.call("Page.navigateToHistoryEntry", entryId=entry["id"])
            else:
                self.session.call("Page.reload")

    def go(self, address: str) -> None:
        """Load an address as typed in the address bar."""
        has_scheme = re.match(r"(?i)[a-z][a-z0-9+.-]*:(?!\d+(?:/|$))", address)
        is_local = re.match(r"localhost|\d+\.\d+\.\d+\.\d+", address)
        scheme = "http" if is_local else "https"
        url = address if has_scheme else f"{scheme}://{address}"
        if url.lower().startswith("file:"):
            url = self._vet_file(url2pathname(urlsplit(url).path)).as_uri()
        self.load(url)

    def load(self, url: str) -> None:
        session = self.session
        if not _is_web(url):
            raise ActionError("Only web pages and files are opened in a tab, never the browser's own pages.")
        session.attach()
        with contextlib.suppress(Blocked):
            loaded = session.results([session.post("Page.navigate", url=url)], _LOAD_TIMEOUT_S)[0].result()
            if loaded.get("errorText") and not loaded.get("isDownload"):
                raise PartialInputError("{url} didn't load: {why}.", url=quote(url), why=loaded["errorText"])
        self.await_load(_LOAD_TIMEOUT_S)

    def await_load(self, timeout_s: float) -> None:
        session = self.session
        self._scope.until(lambda: not session.is_loading or session.dialog or not session.link.is_open, timeout_s)

    def close(self) -> None:
        if sheet := self.sheet:
            sheet.close()
        self.session.link.ask("close", tab=self.session.tab)

    def _dialog(self, request: Facts) -> Sheet:
        session, kind = self.session, request["type"]

        def answer(text: str | None) -> None:
            sent = session.post("Page.handleJavaScriptDialog", accept=text is not None, promptText=text or "")
            try:
                self._scope.result(sent, _DIALOG_S)
            except TimeoutError:
                raise PartialInputError("The application didn't answer, so the outcome is unknown.") from None
            if session.dialog is request:
                session.dialog = None

        leaving = tr("Leave this page, and discard the changes that are not saved?")
        message = leaving if kind == "beforeunload" else request["message"]
        title = tr("{site} says", site=urlsplit(request["url"]).netloc or tr("This page"))
        default = request.get("defaultPrompt", "") if kind == "prompt" else None
        return Dialog(self.box, self.toolbar.scale, title, message, default, answer, kind != "alert")

    def _chooser(self, request: Facts) -> Sheet:
        session, several = self.session, request["mode"] == "selectMultiple"

        def answer(text: str | None) -> None:
            if text is not None:
                names = re.findall(r'"([^"]+)"', text) or [text.strip()]
                if len(names) > 1 and not several:
                    raise ActionError("This page takes one file.")
                files = [self._vet_file(name) for name in names]
                if missing := [file for file in files if not file.is_file()]:
                    raise ActionError("{path} is not a file.", path=missing[0])
                with contextlib.suppress(Blocked):
                    where = {"backendNodeId": request.get("backendNodeId"), "files": list(map(str, files))}
                    session.call("DOM.setFileInputFiles", request["session"], **where)
            session.chooser = None

        label = tr("File names, each in quotes:") if several else tr("File name:")
        return Dialog(self.box, self.toolbar.scale, tr("Choose a file to upload"), label, "", answer, True)

    def show_drop_down(self, at: Point, by_click: bool) -> None:
        """Replace the browser's drop-down with ours, if the last input has opened one."""
        session = self.session
        with contextlib.suppress(Blocked, Refused):
            if not (session.is_attached and not self.sheet and (select := in_page.opened_select(session, by_click))):
                return
            if select.is_open:
                session.send_input(*(("Input.dispatchKeyEvent", params) for params in _ESCAPE))

            def choose(index: int | None) -> None:
                self._drop_down = None
                if index is not None:
                    with contextlib.suppress(Blocked):
                        in_page.choose(session, select, index)

            sheet = DropDown(self.box, self.toolbar.scale, at, select.options, select.chosen, choose)
            self._drop_down = session.pages, sheet


def _is_web(url: str) -> bool:
    return url.lower().startswith(("http://", "https://", "file:"))
