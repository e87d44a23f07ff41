"""Displays that are not the usual one."""

import psutil
import pytest
from support.process import eventually

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import DesktopError
from mio_cua.desktop.backends import open_desktop
from mio_cua.desktop.options import DesktopOptions


def end_service(rig, name):
    """Ends one of this rig's own servers."""
    process = psutil.Process(rig.desktop._virtual._pids[name])
    process.terminate()
    assert eventually(lambda: not process.is_running())


def test_a_display_with_no_window_manager(rig):
    end_service(rig, "openbox")
    assert rig.do('open "galculator"; click "7"; type "8"').diff == ["display: 7 → 78"]


def test_a_minimized_target_is_restored_for_input(rig):
    rig.do('open "galculator"')
    rig.person_minimizes(rig.look().window)
    assert eventually(lambda: rig.look().notes) == ("the window is minimized; focus it to see it",)
    assert rig.do('click "7"').diff == ["display: 0 → 7"]


def test_a_left_handed_button_map(rig):
    rig.x.display.set_pointer_mapping([3, 2, 1, *rig.x.display.get_pointer_mapping()[3:]])
    assert rig.do('open "galculator"; click "7"').diff == ["display: 0 → 7"]


def test_a_lost_display_is_one_clear_error(rig):
    rig.do('open "galculator"')
    end_service(rig, "Xvfb")
    with pytest.raises(DesktopError, match="connection to the display was lost"):
        rig.call("click", target="7")


def test_the_monitors(rig):
    assert [monitor.box for monitor in rig.desktop.monitors()] == [(0, 0, 1280, 800)]


def test_text_left_on_the_clipboard_can_be_pasted(rig):
    assert rig.call("clipboard_set", text="粘贴 me").effect == "confirmed"
    rig.do('open "mousepad"; press ctrl+v; expect "粘贴 me"; type "!"; press ctrl+a; press ctrl+c')
    assert rig.call("clipboard_get").output == "粘贴 me!"


def test_a_frozen_helper_is_an_error_and_no_endless_wait(rig, monkeypatch):
    background, virtual = rig.desktop.background, rig.desktop._virtual
    background.shield((), launching=True)
    monkeypatch.setattr("mio_cua.desktop.common.helper_process._ANSWER_S", 0.2)
    for helper, ask in (
        (background._shield, background.focus_stealers),
        (virtual._supervisor, lambda: virtual.start(["true"], virtual.env, virtual.folder)),
    ):
        psutil.Process(helper.pid).suspend()
        with pytest.raises(DesktopError, match="didn't answer"):
            ask()
        assert helper.returncode is not None


def test_missing_extensions_are_named(rig, monkeypatch):
    rig.as_users_desktop(monkeypatch)
    left = set(rig.x.display.list_extensions()) - {"MIT-SCREEN-SAVER", "SHAPE", "XKEYBOARD"}
    monkeypatch.setattr("Xlib.display.Display.list_extensions", lambda _: list(left))
    with pytest.raises(DesktopError, match="lacks extensions: MIT-SCREEN-SAVER, SHAPE, XKEYBOARD"):
        open_desktop(DesktopOptions(), CancelScope())
