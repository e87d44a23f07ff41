"""Closes the input method of a window's thread for a while, as the person's English mode does."""

import contextlib
from collections.abc import Iterator

from mio_cua.desktop.common.watchdog import CleanupWatchdog
from mio_cua.desktop.windows import handles
from mio_cua.desktop.windows.api import imm32

_WM_IME_CONTROL = 0x283
_GET_CONVERSION_MODE, _SET_CONVERSION_MODE, _GET_OPEN_STATUS, _SET_OPEN_STATUS = 1, 2, 5, 6


@contextlib.contextmanager
def input_method_closed(hwnd: int, watchdog: CleanupWatchdog) -> Iterator[None]:
    """Another process's input context is reached only through its thread's default IME window."""
    ime = imm32.ImmGetDefaultIMEWnd(handles.focus_within(hwnd) or hwnd)
    if not (ime and handles.send(ime, _WM_IME_CONTROL, _GET_OPEN_STATUS)):
        yield
        return
    mode = handles.send(ime, _WM_IME_CONTROL, _GET_CONVERSION_MODE)
    with watchdog.if_we_die(reopen, ime, mode):
        try:
            handles.send(ime, _WM_IME_CONTROL, _SET_OPEN_STATUS, 0)
            yield
        finally:
            handles.await_queue(ime)
            reopen(ime, mode)


def reopen(ime: int, mode: int | None) -> None:
    handles.send(ime, _WM_IME_CONTROL, _SET_OPEN_STATUS, 1)
    if mode is not None:  # opening may reset Chinese or English, and the width of letters
        handles.send(ime, _WM_IME_CONTROL, _SET_CONVERSION_MODE, mode)
