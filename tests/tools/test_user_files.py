"""The file tools and the commands read a user's file right or not at all, and lose nothing of it."""

import subprocess
import sys
from pathlib import Path

import pytest
from support.offline import written

from mio_cua.core.file_edits import append, overwrite
from mio_cua.core.writing import write_file, write_numbered


def test_append_loses_no_line_of_a_log_that_is_open(home):
    with (log := home / "app.log").open("a", buffering=1, encoding="utf-8", newline="") as program:
        program.write("one\n")
        append(log, "two\n", None)
        program.write("three\n")
        assert log.read_bytes() == b"one\ntwo\nthree\n"
        overwrite(log, b"anew\n")
        program.write("four\n")
    assert log.read_bytes() == b"anew\nfour\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("write", ["append(path, 'x' * 9000, None)", "overwrite(path, b'x' * 9000)"])
def test_a_write_that_finds_no_room_leaves_the_file_as_it_was(write):
    path = written("notes.txt", "old")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))"
    code = f"from mio_cua.core.file_edits import *; {limit}; path = Path('notes.txt'); {write}"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60, check=False)
    assert ("File too large" in done.stderr, path.read_text()) == (True, "old")


def test_a_report_keeps_the_users_own_file_of_that_name(home):
    written("run.html", "mine")
    for text in (b"first", b"second"):
        write_file(Path("run.html"), text)
    written("run.html", "edited")
    write_file(Path("run.html"), b"third")
    kept = {path.name: path.read_text() for path in home.glob("run.html*")}
    assert kept == {"run.html": "third", "run.html.bak": "mine", "run.html.bak1": "edited"}


def test_a_picture_that_an_older_file_refers_to_stays(home):
    names = [write_numbered(home / "a.pictures", 1, png) for png in (b"old", b"new", b"old")]
    assert (names, (home / names[0]).read_bytes()) == (["a.pictures/1.png", "a.pictures/2.png", names[0]], b"old")
