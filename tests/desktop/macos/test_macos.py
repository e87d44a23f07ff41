"""The macOS backend's own logic, against stand-ins for Apple's frameworks."""

import subprocess
import sys
from types import SimpleNamespace as Stub

import numpy as np
import pytest

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import DesktopError
from mio_cua.desktop.macos import backend, keyboard, launcher
from mio_cua.desktop.macos.quartz import Quartz
from mio_cua.desktop.options import DesktopOptions
from mio_cua.desktop.protocols import CaptureError


def entry(number, level, pid, title, x, y, width, height):
    bounds = {"X": x, "Y": y, "Width": width, "Height": height}
    names = ("Number", "Layer", "OwnerPID", "Name", "Bounds", "OwnerName")
    return {
        f"kCGWindow{name}": value for name, value in zip(names, (number, level, pid, title, bounds, "App"), strict=True)
    }


@pytest.fixture
def quartz(monkeypatch):
    """A Retina display, and a plain one to its left."""
    stub = Stub(
        kCGWindowListOptionOnScreenOnly=1,
        kCGWindowListOptionIncludingWindow=8,
        kCGWindowListExcludeDesktopElements=16,
        kCGWindowImageBoundsIgnoreFraming=1,
        kCGNullWindowID=0,
        CGRectNull=None,
        CGPreflightScreenCaptureAccess=lambda: True,
        CGGetActiveDisplayList=lambda *_: (0, (2, 1), 2),
        CGDisplayCopyDisplayMode=lambda display: display,
        CGDisplayModeGetWidth=lambda mode: 1000,
        CGDisplayModeGetPixelWidth=lambda mode: 1000 * mode,
        CGDisplayIsMain=lambda display: display == 2,
        CGDisplayBounds=lambda d: Stub(origin=Stub(x=1000 * (d - 2), y=0), size=Stub(width=1000, height=600)),
        CGWindowListCopyWindowInfo=lambda *_: [
            entry(6, 101, 7, "", 10, 20, 80, 40),
            entry(5, 24, 1, "Menubar", 0, 0, 1000, 24),
            entry(4, 0, 7, "Window", 10, 30, 66, 20),
            entry(3, 0, 7, "", 100, 60, 200, 100),
            entry(2, 0, 7, "Notes", 10, 30, 400, 300),
            entry(1, 0, 8, "Left", -500, 40, 110, 60),
        ],
        CGImageGetHeight=lambda image: image.shape[0],
        CGImageGetWidth=lambda image: image.shape[1] - 2,
        CGImageGetBytesPerRow=lambda image: image.shape[1] * 4,
        CGImageGetDataProvider=lambda image: image,
        CGDataProviderCopyData=lambda image: image.tobytes(),
    )
    monkeypatch.setitem(sys.modules, "Quartz", stub)
    return stub


def test_windows_and_monitors_are_in_pixels(quartz):
    assert [(m.box, m.primary, m.scale) for m in Quartz().monitors()] == [
        ((0, 0, 2000, 1200), True, 2),
        ((-2000, 0, 2000, 1200), False, 1),
    ]
    assert [(w.id, w.kind, w.owner, w.active, w.box) for w in Quartz().listing(front_pid=7)] == [
        ("0x1", "window", None, False, (-1000, 80, 220, 120)),
        ("0x2", "window", None, False, (20, 60, 800, 600)),
        ("0x3", "dialog", "0x2", True, (200, 120, 400, 200)),
        ("0x6", "popup", None, False, (20, 40, 160, 80)),
    ]


def test_a_capture_is_unpadded_and_scaled_and_black_is_no_picture(quartz):
    window, image = Quartz().listing(0)[0], np.zeros((60, 112, 4), np.uint8)
    quartz.CGWindowListCreateImage = lambda *_: image
    image[:, 110:] = 255  # the rows' padding
    with pytest.raises(CaptureError, match="black"):
        Quartz().capture(window)
    image[:, :110] = (10, 20, 30, 255)
    frame = Quartz().capture(window)
    assert (frame.image.shape, frame.image[-1, -1].tolist()) == ((120, 220, 3), [10, 20, 30])


@pytest.mark.parametrize(
    ("capture", "trusted", "named"),
    [
        (False, True, "Screen Recording"),
        (True, False, "Accessibility"),
        (False, False, "Screen Recording, Accessibility"),
    ],
)
def test_a_missing_permission_names_the_app_that_needs_it(quartz, monkeypatch, capture, trusted, named):
    quartz.CGPreflightScreenCaptureAccess = lambda: capture
    monkeypatch.setitem(sys.modules, "AppKit", Stub())
    monkeypatch.setitem(sys.modules, "ApplicationServices", Stub(AXIsProcessTrusted=lambda: trusted))
    line = (
        "/bin/zsh",
        "/Applications/Editor.app/Contents/Frameworks/Helper.app/Contents/MacOS/Helper",
        "/sbin/launchd",
    )
    monkeypatch.setattr(
        backend.psutil, "Process", lambda: Stub(parents=lambda: [Stub(exe=lambda p=p: p) for p in line])
    )
    with pytest.raises(DesktopError, match=rf"^Editor lacks the permission for {named}\. Allow it in System Settings"):
        backend.MacDesktop(DesktopOptions(), CancelScope())


def test_launching_goes_through_open_and_asks_about_programs(home, monkeypatch):
    (home / "Apps/TextEdit.app").mkdir(parents=True)
    (home / "go.command").touch()
    monkeypatch.setattr(launcher, "_FOLDERS", (str(home / "Apps"),))
    resolve = launcher.OpenLauncher({}, DesktopOptions(), CancelScope(), list).resolve
    assert resolve("记事本 -n").argv == ("/usr/bin/open", "-a", str(home / "Apps/TextEdit.app"), str(home / "-n"))
    assert [resolve(name).runs_commands for name in ("textedit", "https://example.com", "go.command")] == [
        False,
        False,
        True,
    ]


def test_the_ansi_key_codes_are_apples():
    assert [keyboard._ANSI.index(char) for char in "asvq1=0]l/n.`"] == [0, 1, 9, 12, 18, 24, 29, 30, 37, 44, 45, 47, 50]


def test_a_notification_that_hangs_was_not_shown(monkeypatch):
    def hang(command, timeout, **_):
        raise subprocess.TimeoutExpired(command, timeout)

    monkeypatch.setattr(subprocess, "run", hang)
    assert not backend.MacDesktop.notify(Stub(), "Done", "")
