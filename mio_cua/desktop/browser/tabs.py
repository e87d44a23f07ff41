"""The tabs that the agent may see, in every browser that is connected now."""

import contextlib
import hashlib
import math
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, PartialInputError
from mio_cua.core.messages import tr
from mio_cua.desktop.browser import channel
from mio_cua.desktop.browser.link import Link
from mio_cua.desktop.browser.registration import packed_manifest
from mio_cua.desktop.browser.session import DebuggerSession, Facts
from mio_cua.desktop.browser.tab import Tab
from mio_cua.scene.graph import Window
from mio_cua.scene.text import quote

_SCAN_S = 0.25
_NO_DANGER = ("safe", "accepted", "deepScannedSafe", "allowlistedByPolicy")
_LOST_FOR_S = 120.0  # a tab of a browser that has gone stays listed, so that input fails instead of going elsewhere


class Tabs:
    def __init__(self, scope: CancelScope, vet_file: Callable[[str], Path]) -> None:
        self._scope, self._vet_file = scope, vet_file
        self._links: dict[Path, Link] = {}
        self._tabs: dict[int, Tab] = {}
        self._lost_at: dict[int, float] = {}
        self._events: deque[tuple[Link, Facts]] = deque()  # for the agent's own thread
        self._news: deque[str | Facts] = deque(maxlen=10)
        self._scanned_at = -math.inf

    def _on_event(self, link: Link, event: Facts) -> None:
        """Handle an event, on the link's thread."""
        sessions = [tab.session for tab in list(self._tabs.values())]
        for session in (s for s in sessions if s.link is link and event.get("tab") in (s.tab, None)):
            if event["event"] == "cdp":
                session.on_event(event["method"], event["params"], event["session"])
            elif event["event"] in ("detached", "released"):
                session.forget()
        if event.get("reason") == "canceled_by_user":
            self._scope.stop(tr("the browser's debugging bar"))
        if event["event"] in ("tabs", "download"):
            self._events.append((link, event))

    def links(self) -> list[Link]:
        """Scan for new browsers, and return the open links."""
        if time.monotonic() > self._scanned_at + _SCAN_S:
            self._scanned_at, files = time.monotonic(), channel.host_files()
            self._links = {file: link for file, link in self._links.items() if link.is_open or file in files}
            for file in files:
                if file not in self._links and (connected := channel.connect(file)):
                    self._greet(file, Link(*connected, self._scope, self._on_event))
        return [link for link in self._links.values() if link.is_open]

    def _greet(self, file: Path, link: Link) -> None:
        self._links[file] = link
        try:
            hello = link.post("hello").result(3)
        except (ActionError, TimeoutError):
            hello = {}
        if hello.get("version") == packed_manifest()["version"]:
            link.install = hello["install"]
            self._update(link, hello["tabs"])
            return
        link.close()
        if hello:
            self._news.append(tr("The extension is of another version; run `mio-cua browser setup`, and reload it."))
        else:
            del self._links[file]

    def _update(self, link: Link, listed: list[Facts]) -> None:
        for facts in listed:
            if not (tab := self._tabs.get(facts["id"])):
                session = DebuggerSession(link, facts["id"], self._scope)
                tab = self._tabs[facts["id"]] = Tab(session, self._scope, self._vet_file)
            if tab.session.link is not link:
                tab.session.link = link
                tab.session.forget()
            tab.title, tab.toolbar.url = facts["title"], facts["url"]
        known = {id_ for id_, tab in self._tabs.items() if tab.session.link.install == link.install}
        for id_ in known - {facts["id"] for facts in listed}:
            self._drop(id_)

    def _drop(self, id_: int) -> None:
        self._lost_at.pop(id_, None)
        title = quote(self._tabs.pop(id_).title, 60)
        self._news.append(tr("the tab {title} is closed, or no longer the agent's", title=title))

    def all(self) -> list[Tab]:
        self.links()
        while self._events:
            link, event = self._events.popleft()
            self._update(link, event["tabs"]) if event["event"] == "tabs" else self._note_download(event)
        for id_, tab in list(self._tabs.items()):
            if tab.session.link.is_open:
                self._lost_at.pop(id_, None)
            elif time.monotonic() > self._lost_at.setdefault(id_, time.monotonic()) + _LOST_FOR_S:
                self._drop(id_)
        return list(self._tabs.values())

    def _note_download(self, download: Facts) -> None:
        if tab := self._tabs.get(download["tab"]):
            tab.toolbar.status = _download_status(download)
        reported = [old["download"] for old in self._news if isinstance(old, dict)]
        if tab and download["state"] != "in_progress" and download["download"] not in reported:
            self._news.append(download)

    def news(self) -> list[str]:
        self.all()
        news, self._news = self._news, deque(maxlen=10)
        return [item if isinstance(item, str) else _download_report(item) for item in news]

    def tab_of(self, window: Window) -> Tab:
        return self._find(lambda tab: tab.id in (window.id, window.owner))

    def _find(self, fits: Callable[[Tab], bool]) -> Tab:
        if not (tab := next(filter(fits, self.all()), None)):
            raise ActionError("The tab has closed, or is no longer the agent's.")
        return tab

    def browser(self) -> str | None:
        return next((link.browser for link in reversed(self.links())), None)

    def note_unconnected(self) -> None:
        self._news.append(tr("no browser's extension is connected, so it is not in a background tab"))

    def open(self, url: str) -> Window:
        """Open a blank tab, then load the URL, so that the debugger is attached while the page loads."""
        if not (links := self.links()):
            raise ActionError("The connection to the browser was lost.")
        id_ = links[-1].ask("open", url="about:blank")
        try:
            tab = self._find(lambda tab: tab.session.tab == id_)
            tab.load(url)
        except ActionError as error:
            links[-1].post("close", tab=id_)
            self._tabs.pop(id_, None)
            raise PartialInputError("{why}", why=error) from None
        with contextlib.suppress(ActionError):
            tab.take_picture()  # for its size
        return tab.windows()[0]

    def close(self) -> None:
        for link in self._links.values():
            link.close()


def _download_status(download: Facts) -> str:
    name = Path(download["path"]).name
    if download["state"] == "complete":
        return tr("Downloaded {name}", name=name)
    if download["state"] == "interrupted":
        return tr("Download failed: {why}", why=download["error"])
    is_running = download["state"] == "in_progress" and download["danger"] in _NO_DANGER
    return tr("Downloading {name}", name=name) if is_running else tr("A download waits for the person")


def _download_report(download: Facts) -> str:
    """Describe a download that has ended, with the size and digest of the file itself."""
    if download["state"] != "complete":
        return _download_status(download)
    try:
        with Path(path := download["path"]).open("rb") as file:
            digest, size = hashlib.file_digest(file, "sha256").hexdigest(), file.tell()
    except OSError as error:
        return tr("Can't read {path}: {why}.", path=path, why=error.strerror)
    return tr("downloaded {path}, {size} bytes, SHA-256 {digest}", path=quote(path, 4096), size=size, digest=digest)
