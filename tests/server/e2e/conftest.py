import contextlib

import pytest
from support.assistant import Assistant, Served


@pytest.fixture
def users_desktop(rig, monkeypatch):
    """The rig, as the desktop of the user who starts the servers."""
    rig.as_users_desktop(monkeypatch)
    return rig


@pytest.fixture
def exits(users_desktop):
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def stdio(exits):
    return lambda *flags, **options: exits.enter_context(contextlib.closing(Assistant.over_stdio(*flags, **options)))


@pytest.fixture
def serve(exits):
    return lambda *flags: exits.enter_context(contextlib.closing(Served(*flags)))
