import sys

import pytest

from mio_cua.desktop.browser.channel import browser_folder, host_files, listening


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_only_the_user_can_read_the_key(home):
    browser_folder().mkdir(parents=True)
    with listening(0) as listener, listener:
        assert [file.stat().st_mode & 0o777 for file in host_files()] == [0o600]
    assert not list(browser_folder().iterdir())
