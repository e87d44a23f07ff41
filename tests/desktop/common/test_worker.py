import contextlib
import os

import psutil
import pytest
from support.process import ROOT, eventually

from mio_cua.core.cancellation import CancelScope
from mio_cua.desktop.common.worker import WorkerFailed, WorkerLost, WorkerProcess


def worker(module):
    return contextlib.closing(WorkerProcess(module, os.environ | {"PYTHONPATH": str(ROOT / "tests")}, CancelScope()))


def test_a_call_that_hangs_costs_the_worker_and_the_next_call_has_a_new_one():
    with worker("support.echo_worker") as echo:
        text, first = echo.call("echo", 60, text="你好 😀\n")
        with pytest.raises(WorkerFailed, match="ValueError: no"):
            echo.call("fail", 60)
        assert [text, first] == echo.call("echo", 60, text="你好 😀\n")
        with pytest.raises(WorkerLost):
            echo.call("hang", 0.2)
        _, second = echo.call("echo", 60, text="")
    assert (text, first != second) == ("你好 😀\n", True)
    assert eventually(lambda: not psutil.pid_exists(first) and not psutil.pid_exists(second))


def test_a_worker_that_cannot_start_is_a_failure():
    with worker("no_such_module") as broken, pytest.raises(WorkerFailed):
        broken.call("echo", 60)
