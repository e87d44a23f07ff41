import os

from mio_cua.desktop.common.watchdog import CleanupWatchdog


def test_a_release_that_fails_does_not_skip_the_others(home):
    watchdog = CleanupWatchdog(os.environ)
    with watchdog.if_we_die(os.mkdir, str(home / "released")), watchdog.if_we_die(os.rmdir, str(home / "missing")):
        watchdog.close()  # its input ends, as when we are killed
        assert (home / "released").is_dir()
    watchdog.close()
