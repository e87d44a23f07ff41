"""Reads and writes the clipboard's text."""

import contextlib
import ctypes
from collections.abc import Iterator

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError
from mio_cua.desktop.windows.api import kernel32, user32
from mio_cua.desktop.windows.dialogs import hidden_window

_CF_UNICODETEXT, _GMEM_MOVEABLE = 13, 0x2
_TIMEOUT_S = 2


@contextlib.contextmanager
def _opened(scope: CancelScope) -> Iterator[None]:
    with hidden_window() as owner:  # with no owner, SetClipboardData fails
        if not scope.until(lambda: user32.OpenClipboard(owner), _TIMEOUT_S):
            raise ActionError("The application that holds the clipboard doesn't answer.")
        try:
            yield
        finally:
            user32.CloseClipboard()


def get_text(scope: CancelScope) -> str:
    with _opened(scope):
        memory = user32.GetClipboardData(_CF_UNICODETEXT)
        if not (address := memory and kernel32.GlobalLock(memory)):
            return ""
        data = ctypes.string_at(address, kernel32.GlobalSize(memory))
        kernel32.GlobalUnlock(memory)
    return data.decode("utf-16-le", "replace").partition("\0")[0].replace("\r\n", "\n")


def set_text(text: str, scope: CancelScope) -> None:
    data = (text.replace("\r\n", "\n").replace("\n", "\r\n") + "\0").encode("utf-16-le")
    with _opened(scope):
        memory = kernel32.GlobalAlloc(_GMEM_MOVEABLE, len(data))
        ctypes.memmove(kernel32.GlobalLock(memory), data, len(data))
        kernel32.GlobalUnlock(memory)
        if not (user32.EmptyClipboard() and user32.SetClipboardData(_CF_UNICODETEXT, memory)):
            kernel32.GlobalFree(memory)
            raise ActionError("The clipboard didn't take the text.")
