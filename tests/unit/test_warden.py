import os

from mio_cua.desktop.warden import Warden


def test_a_release_that_fails_does_not_skip_the_others(home):
    warden = Warden(os.environ)
    with warden.if_we_die(os.mkdir, str(home / "released")), warden.if_we_die(os.rmdir, str(home / "missing")):
        warden.close()  # its input ends, as when we are killed
        assert (home / "released").is_dir()
    warden.close()
