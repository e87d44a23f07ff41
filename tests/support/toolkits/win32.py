"""Classic controls, and a canvas that is the rest of the window."""

import ctypes
from ctypes import wintypes

from report import Report

user32 = ctypes.windll.user32
PROCEDURE = ctypes.WINFUNCTYPE(ctypes.c_ssize_t, wintypes.HWND, wintypes.UINT, wintypes.WPARAM, wintypes.LPARAM)
user32.DefWindowProcW.argtypes = PROCEDURE._argtypes_
CHILD, PRESS, NAME, NOTES, MORE, EN_CHANGE, EN_VSCROLL = 0x50010000, 1, 2, 3, 4, 0x300, 0x602
HEARD = {0x203: "double-click", 0x204: "right-click", 0x20A: "scroll"}


@PROCEDURE
def procedure(hwnd, message, wparam, lparam):
    at, command = (lparam & 0xFFFF, lparam >> 16 & 0xFFFF), (wparam & 0xFFFF, wparam >> 16) if message == 0x111 else ()
    if message in HEARD:
        report.log(HEARD[message])
    elif message in (0x200, 0x201, 0x202):
        (report.moved, report.down, report.up)[message - 0x200](*at)
    elif command in ((PRESS, 0), (NOTES, EN_VSCROLL)):
        report.log("click" if command[0] == PRESS else "scroll")
    elif command == (NAME, EN_CHANGE):
        user32.GetDlgItemTextW(hwnd, NAME, text := ctypes.create_unicode_buffer(200), 200)
        report.typed(text.value)
    elif command == (MORE, 0):
        user32.AppendMenuW(menu := user32.CreatePopupMenu(), 0, 9, "Sharpen")
        user32.TrackPopupMenu(menu, 0, 330, 170, 0, hwnd, None)
    elif message == 0x2:
        user32.PostQuitMessage(0)
    return user32.DefWindowProcW(hwnd, message, wparam, lparam)


class WindowClass(ctypes.Structure):
    _fields_ = (
        ("style", wintypes.UINT),
        ("procedure", PROCEDURE),
        ("unused", ctypes.c_void_p * 2),
        *((name, ctypes.c_void_p) for name in ("icon", "cursor", "brush", "menu")),
        ("name", wintypes.LPCWSTR),
    )


def control(kind, caption, style, box, parent=None, number=0):
    return user32.CreateWindowExW(0, kind, caption, style, *box, parent, number, None, None)


icon = user32.LoadIconW(None, 32512)
user32.RegisterClassW(ctypes.byref(WindowClass(style=0x8, procedure=procedure, icon=icon, brush=6, name="Classic")))
window = control("Classic", "", 0x10CF0000, (200, 100, 440, 400))
report = Report(lambda title: user32.SetWindowTextW(window, title))
control("Button", "Press", CHILD, (10, 10, 100, 30), window, PRESS)
control("Button", "More", CHILD, (130, 10, 100, 30), window, MORE)
control("Static", "Name", CHILD, (10, 54, 50, 20), window)
control("Edit", "", CHILD | 0x800080, (64, 50, 300, 26), window, NAME)
control("Static", "Notes", CHILD, (10, 94, 50, 20), window)
control("Edit", "\r\n".join(f"Line {n}" for n in range(50)), CHILD | 0xA00004, (64, 90, 300, 80), window, NOTES)
message = wintypes.MSG()
while user32.GetMessageW(ctypes.byref(message), None, 0, 0) > 0:
    if message.message == 0x100 and message.wParam == 0x0D:
        report.log("key")
    elif message.message == 0x100 and message.wParam == ord("K") and user32.GetKeyState(0x11) & 0x8000:
        report.log("chord")
    elif message.message == 0x100 and message.wParam == 0x76:  # F7
        user32.ShowWindow(window, 0)
    else:
        user32.TranslateMessage(ctypes.byref(message))
        user32.DispatchMessageW(ctypes.byref(message))
