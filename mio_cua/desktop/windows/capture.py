"""Captures a window from the screen, or with PrintWindow if another covers it."""

import ctypes
from ctypes import byref

import numpy as np

from mio_cua.desktop.protocols import CaptureError, WindowChanged, not_black
from mio_cua.desktop.windows import handles, listing, screen
from mio_cua.desktop.windows.api import BITMAPINFOHEADER, gdi32, sized, user32
from mio_cua.scene.graph import Window
from mio_cua.vision.images import Frame

_PW_RENDERFULLCONTENT = 2  # also what is drawn with DirectX, as browsers and packaged apps are
_DIB_RGB_COLORS = 0
_BLANK = 128


def capture(window: Window) -> Frame:
    hwnd = handles.hwnd_of(window)
    stack = listing.drawn()
    if hwnd not in stack:
        raise WindowChanged
    root_owner = user32.GetAncestor(hwnd, handles.GA_ROOTOWNER)
    foreign = [other for other in stack[: stack.index(hwnd)] if _hides(other, window, root_owner)]
    shown = [window.box.clip(monitor.box) for monitor in listing.monitors()]
    if sum(part.area for part in shown) == window.box.area and not foreign:
        return screen.grab(window.box)
    try:
        return _print_window(hwnd, window)
    except CaptureError:
        covers = [handles.visible_box(other) for other in foreign]
        if any(window.box.share_in(cover) > 0.9 for cover in covers):
            raise
    # What the screen shows of it, with the rest blanked: another window's pixels must not pass for its own.
    frame = Frame(np.full((window.box.height, window.box.width, 3), _BLANK, np.uint8), window.box, partial=True)
    for part in (part for part in shown if part.area):
        frame.crop(part)[:] = screen.grab(part).image
    for cover in covers:
        frame.crop(cover)[:] = _BLANK
    return frame


def _hides(other: int, window: Window, root_owner: int) -> bool:
    """Return whether `other` covers the window. Its own menus and dialogs don't, nor do overlays."""
    if user32.IsIconic(other) or not handles.visible_box(other).clip(window.box).area:
        return False
    own_menu = handles.thread_and_process(other)[1] == window.pid and not handles.title_of(other)
    overlay = handles.styles_of(other)[1] & handles.WS_EX_TRANSPARENT
    return not (own_menu or overlay or user32.GetAncestor(other, handles.GA_ROOTOWNER) == root_owner)


def _print_window(hwnd: int, window: Window) -> Frame:
    # PrintWindow waits for the window with no timeout.
    if not handles.answers(hwnd):
        raise CaptureError("The application is not answering.")
    outer = handles.outer_box(hwnd)
    header, bits = sized(BITMAPINFOHEADER), ctypes.c_void_p()
    header.biWidth, header.biHeight, header.biPlanes, header.biBitCount = outer.width, -outer.height, 1, 32
    context = gdi32.CreateCompatibleDC(None)
    bitmap = gdi32.CreateDIBSection(context, byref(header), _DIB_RGB_COLORS, byref(bits), None, 0)
    previous = gdi32.SelectObject(context, bitmap)
    try:
        if not (bits.value and user32.PrintWindow(hwnd, context, _PW_RENDERFULLCONTENT)):
            raise CaptureError("The screen can't be captured.")
        gdi32.GdiFlush()
        pixels = np.frombuffer(ctypes.string_at(bits.value, outer.area * 4), np.uint8)
    finally:
        gdi32.SelectObject(context, previous)
        gdi32.DeleteObject(bitmap)
        gdi32.DeleteDC(context)
    box = window.box.clip(outer)
    return not_black(pixels.reshape(outer.height, outer.width, 4)[box.relative_to(outer).slices], box)
