import contextlib

import pytest
from support.stage import Stage
from support.tabs import PersonsBrowser, Site


@pytest.fixture
def site():
    with contextlib.closing(Site()) as made:
        yield made


@pytest.fixture
def browser(rig, site, monkeypatch, request):
    rig.as_users_desktop(monkeypatch)
    return PersonsBrowser(rig, site, *getattr(request, "param", ()))


@pytest.fixture
def agent(browser, home):
    with contextlib.closing(Stage(home, desktop="current")) as made:
        yield made


@pytest.fixture
def covered(rig, browser, agent):
    """The agent, while the person works in a window that covers the browser. It must leave them as they were."""
    cover = rig.probe("Cover", "1280x800+0+0")

    def posture():
        return rig.desktop.pointer.position(), [(window.title, window.active) for window in rig.desktop.windows()]

    before = posture()
    yield agent
    assert posture() == before == (before[0], [("Home - Chromium", False), ("Cover", True)])
    cover.shows(events=[], text="")
