"""Windows drops input from a process to one of higher integrity, and reports success."""

import contextlib
import ctypes
import os
from ctypes import byref
from ctypes.wintypes import DWORD, HANDLE

from mio_cua.desktop.windows.api import advapi32, kernel32, last_error

_PROCESS_QUERY_LIMITED_INFORMATION, _TOKEN_QUERY, _TOKEN_INTEGRITY_LEVEL = 0x1000, 0x8, 25
_ERROR_ACCESS_DENIED = 5
HIGH = 0x3000


def level_of(pid: int) -> int:
    """Return the integrity level, or HIGH if we may not read the token."""
    with contextlib.ExitStack() as exits:
        token, label = HANDLE(), ctypes.create_string_buffer(256)
        if process := kernel32.OpenProcess(_PROCESS_QUERY_LIMITED_INFORMATION, False, pid):
            exits.callback(kernel32.CloseHandle, process)
        if not (process and advapi32.OpenProcessToken(process, _TOKEN_QUERY, byref(token))):
            return HIGH if last_error() == _ERROR_ACCESS_DENIED else 0
        exits.callback(kernel32.CloseHandle, token)
        if not advapi32.GetTokenInformation(token, _TOKEN_INTEGRITY_LEVEL, label, len(label), byref(DWORD())):
            return 0
        sid = ctypes.c_void_p.from_buffer(label)  # TOKEN_MANDATORY_LABEL starts with a pointer to it
        return int(advapi32.GetSidSubAuthority(sid, advapi32.GetSidSubAuthorityCount(sid)[0] - 1)[0])


def is_above_us(pid: int) -> bool:
    return level_of(pid) > level_of(os.getpid())
