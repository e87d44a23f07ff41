import contextlib
import ctypes
import winreg

import psutil
import pytest


@pytest.fixture
def under_wine():
    if not hasattr(ctypes.windll.ntdll, "wine_get_version"):
        pytest.skip("it relies on Wine")
    # Debian's Wine associates no file types.
    winreg.SetValue(winreg.HKEY_CLASSES_ROOT, ".txt", winreg.REG_SZ, "txtfile")


@pytest.fixture
def notepad(stage, home, under_wine):
    """Wine's Notepad, a classic window, on note.txt."""
    (home / "note.txt").write_bytes(b"\xef\xbb\xbfFirst")
    stage.do('open "notepad note.txt"; wait for "First"')
    yield stage.look().window
    for process in {window.pid for window in stage.desktop.launcher.opened}:  # this test's own, perhaps unsaved
        with contextlib.suppress(psutil.Error):
            psutil.Process(process).kill()
