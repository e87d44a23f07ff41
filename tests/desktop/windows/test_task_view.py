"""Task-view desktops against a stand-in for pyvda, which needs the real Explorer."""

import sys
from types import SimpleNamespace

import pytest

from mio_cua.core.errors import DesktopError
from mio_cua.desktop.windows import task_view


@pytest.fixture
def desktops(monkeypatch):
    class Desktop:
        stuck = False

        def __init__(self):
            self.id = object()
            Desktop.all.append(self)

        def go(self):
            Desktop.shown = Desktop.shown if Desktop.stuck else self

        def remove(self, fallback):
            Desktop.all.remove(self)

    Desktop.all = []
    Desktop.create, Desktop.current, Desktop.shown = Desktop, lambda: Desktop.shown, Desktop()
    monkeypatch.setitem(sys.modules, "pyvda", SimpleNamespace(VirtualDesktop=Desktop))
    monkeypatch.setattr(task_view, "_TIMEOUT_S", 0.1)
    return Desktop


def test_it_switches_to_a_new_desktop_then_back_and_removes_it(desktops):
    theirs, made = desktops.shown, task_view.TaskViewDesktop()
    assert desktops.all == [theirs, desktops.shown]
    made.close()
    assert desktops.all == [desktops.shown] == [theirs]


def test_a_switch_that_did_not_happen_is_an_error_and_leaves_nothing(desktops):
    desktops.stuck = True
    with pytest.raises(DesktopError, match="didn't switch"):
        task_view.TaskViewDesktop()
    assert len(desktops.all) == 1


@pytest.mark.usefixtures("as_the_run_command")
def test_a_build_of_windows_that_pyvda_does_not_know(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyvda", None)
    with pytest.raises(DesktopError, match="--desktop current"):
        task_view.TaskViewDesktop()
