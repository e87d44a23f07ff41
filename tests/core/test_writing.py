"""Atomic writes."""

import os
import sys

import pytest

from mio_cua.core.writing import atomic_writer


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
@pytest.mark.parametrize(("mode", "expected"), [(0o600, 0o600), (None, 0o664)])
def test_a_file_has_the_given_mode_from_its_first_byte_or_else_keeps_its_own(tmp_path, mode, expected):
    (path := tmp_path / "token").write_text("old")
    path.chmod(0o664)
    with atomic_writer(path, mode) as file:
        assert mode in (None, os.fstat(file.fileno()).st_mode & 0o777)
        file.write(b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", expected)
