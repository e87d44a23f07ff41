"""A tab's faults that a real browser can't be made to show, against a stand-in for the link."""

from concurrent.futures import Future
from pathlib import Path
from types import SimpleNamespace as Stub

import pytest

from mio_cua.desktop.browser import tab
from mio_cua.desktop.browser.session import Session
from mio_cua.desktop.browser.tabs import Tabs
from mio_cua.settings.errors import BrokeOff
from mio_cua.settings.waiting import Waiter

SILENT = Stub(post=lambda op, **_: Future(), ask=lambda op, **_: 7)


def test_an_answer_to_a_dialog_that_the_browser_does_not_confirm_has_broken_off(monkeypatch):
    monkeypatch.setattr(tab, "_DIALOG_S", 0.01)
    session = Session(SILENT, 7, Waiter())
    session.dialog = {"type": "confirm", "message": "Sure?", "url": "about:blank"}
    with pytest.raises(BrokeOff, match="outcome is unknown"):
        tab.Tab(session, Waiter(), Path).sheet.accept()


def test_a_tab_that_closes_as_it_is_opened_has_broken_off(monkeypatch):
    monkeypatch.setattr(Tabs, "links", lambda _: [SILENT])
    with pytest.raises(BrokeOff, match="has closed"):
        Tabs(Waiter(), Path).open("file:///page.html")
