"""What a virtual desktop's programs write to standard error."""

import logging
import os

import psutil
import pytest
from support.process import eventually

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import DesktopError
from mio_cua.desktop.linux.x11.virtual import VirtualDesktop


def test_a_service_that_fails_to_start_is_quoted_and_logged(home, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG, "mio_cua")
    (home / "Xvfb").write_text("#!/bin/sh\necho no screens found >&2\n")
    (home / "Xvfb").chmod(0o700)
    monkeypatch.setenv("PATH", str(home), prepend=os.pathsep)
    with pytest.raises(DesktopError, match=r"^Xvfb didn't start: no screens found$"):
        VirtualDesktop(os.environ, CancelScope())
    assert "no screens found" in caplog.text


def test_a_launched_application_is_not_logged(rig, caplog):
    caplog.set_level(logging.DEBUG, "mio_cua")
    virtual = rig.desktop._virtual
    application = virtual.start(["sh", "-c", "echo a private document >&2"], virtual.env, virtual.folder)
    assert eventually(lambda: not psutil.pid_exists(application))
    virtual.start(["sh", "-c", "echo a service >&2"], virtual.env, virtual.folder, virtual.folder / "service.out")
    assert eventually(lambda: "a service" in caplog.text)
    assert "private" not in caplog.text
