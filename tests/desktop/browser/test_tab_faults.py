"""A tab's faults that a real browser can't be made to show, against a stand-in for the link."""

from concurrent.futures import Future
from pathlib import Path
from types import SimpleNamespace as Stub

import pytest

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import PartialInputError
from mio_cua.desktop.browser import tab
from mio_cua.desktop.browser.session import DebuggerSession
from mio_cua.desktop.browser.tabs import Tabs

SILENT = Stub(post=lambda op, **_: Future(), ask=lambda op, **_: 7)


def test_an_answer_to_a_dialog_that_the_browser_does_not_confirm_has_broken_off(monkeypatch):
    monkeypatch.setattr(tab, "_DIALOG_S", 0.01)
    session = DebuggerSession(SILENT, 7, CancelScope())
    session.dialog = {"type": "confirm", "message": "Sure?", "url": "about:blank"}
    with pytest.raises(PartialInputError, match="outcome is unknown"):
        tab.Tab(session, CancelScope(), Path).sheet.accept()


def test_a_tab_that_closes_as_it_is_opened_has_broken_off(monkeypatch):
    monkeypatch.setattr(Tabs, "links", lambda _: [SILENT])
    with pytest.raises(PartialInputError, match="has closed"):
        Tabs(CancelScope(), Path).open("file:///page.html")
