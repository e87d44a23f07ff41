import contextlib
import logging
import os

import psutil
import pytest
from support.process import ROOT, eventually

from mio_cua.core.cancellation import CancelScope
from mio_cua.desktop.common.worker import WorkerFailed, WorkerLost, WorkerProcess
from mio_cua.desktop.common.worker_tree import WorkerTree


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


def test_a_worker_that_cannot_start_is_a_failure_that_quotes_its_error():
    with worker("no_such_module") as broken, pytest.raises(WorkerFailed, match="No module named no_such_module"):
        broken.call("echo", 60)


def tree_reader(home, body):
    source = f"import sys\nclass Reader:\n  def read(self, **_):\n    {body}\n"
    (home / "reader.py").write_text(source + "from mio_cua.desktop.common.worker import serve\nserve(Reader)")
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(home), str(ROOT)])}
    tree = WorkerTree("reader", env, CancelScope())
    tree.timeout_s = 60
    return contextlib.closing(tree)


def test_a_crash_of_the_tree_reader_is_named_and_its_traceback_is_logged(home, caplog):
    caplog.set_level(logging.DEBUG, "mio_cua")
    with tree_reader(home, "return 1 / 0") as tree:
        assert tree.read([]).problem == "reading the accessibility tree failed: ZeroDivisionError: division by zero"
        assert eventually(lambda: "ZeroDivisionError" in caplog.text)
    assert 'reader.py", line 4, in read' in caplog.text
    assert {(record.name, record.levelname) for record in caplog.records} == {("mio_cua.helper", "DEBUG")}


def test_more_error_output_than_a_pipe_holds_neither_blocks_a_helper_nor_is_printed(home, capfd):
    with tree_reader(home, r"sys.stderr.buffer.write((b'\xff' * 999 + b'\n') * 500); return {}") as tree:
        assert tree.read([]).problem == "this window has no accessibility tree"
    assert capfd.readouterr() == ("", "")
