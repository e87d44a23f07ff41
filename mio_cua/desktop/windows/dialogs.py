"""Shows a question or a notification."""

import contextlib
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from ctypes import byref

from mio_cua.core.cancellation import CancelScope
from mio_cua.desktop.common.question import TITLE
from mio_cua.desktop.windows import handles
from mio_cua.desktop.windows.api import NOTIFYICONDATAW, shell32, sized, user32

_CLOSE_RETRY_S, _MAX_CLOSE_TRIES = 0.05, 40
_STYLE = 0x1 | 0x30 | 0x100 | 0x40000  # MB_OKCANCEL, MB_ICONWARNING, MB_DEFBUTTON2, MB_TOPMOST
_IDOK, _IDCANCEL, _WM_COMMAND = 1, 2, 0x111
_NIM_ADD, _NIM_DELETE, _NIF_ICON, _NIF_INFO, _NIIF_INFO, _IDI_INFORMATION = 0, 2, 0x2, 0x10, 0x1, 32516


@contextlib.contextmanager
def hidden_window() -> Iterator[int]:
    hwnd = user32.CreateWindowExW(0, "STATIC", "", 0, 0, 0, 0, 0, None, None, None, None)
    try:
        yield hwnd
    finally:
        user32.DestroyWindow(hwnd)


def ask(question: str, scope: CancelScope, timeout_s: float) -> bool:
    """Ask with Cancel as the default. OK has no access key, unlike Yes, so stray typing allows nothing."""
    answer: Future[int] = Future()
    answer.set_running_or_notify_cancel()
    box = threading.Thread(
        target=lambda: answer.set_result(user32.MessageBoxW(None, question, TITLE, _STYLE)), daemon=True
    )
    box.start()
    try:
        return scope.result(answer, timeout_s) == _IDOK
    except TimeoutError:
        return False
    finally:
        for _ in range(_MAX_CLOSE_TRIES):
            for hwnd in handles.enumerated(user32.EnumThreadWindows, box.native_id or 0) if box.is_alive() else ():
                user32.PostMessageW(hwnd, _WM_COMMAND, _IDCANCEL, 0)
            box.join(_CLOSE_RETRY_S)


@contextlib.contextmanager
def notification(title: str, message: str) -> Iterator[bool]:
    """Show a notification and its tray icon until the context ends."""
    with hidden_window() as hwnd:
        data = sized(NOTIFYICONDATAW)
        data.hWnd, data.uFlags, data.dwInfoFlags = hwnd, _NIF_ICON | _NIF_INFO, _NIIF_INFO
        data.hIcon = user32.LoadIconW(None, _IDI_INFORMATION)
        data.szInfoTitle, data.szInfo = _truncate(title, 63), _truncate(message or " ", 255)
        try:
            yield bool(shell32.Shell_NotifyIconW(_NIM_ADD, byref(data)))
        finally:
            shell32.Shell_NotifyIconW(_NIM_DELETE, byref(data))


def _truncate(text: str, units: int) -> str:
    return text.encode("utf-16-le")[: 2 * units].decode("utf-16-le", "ignore")
