"""Selects a plain Latin layout for a while, through Text Input Source Services, which PyObjC doesn't wrap."""

import contextlib
import ctypes
import time
from collections.abc import Iterator
from ctypes import c_bool, c_char_p, c_int32, c_long, c_uint32, c_void_p
from functools import cache
from typing import Any

from mio_cua.core.errors import ActionError
from mio_cua.desktop.common.watchdog import CleanupWatchdog

_UTF8 = 0x08000100
_MAX_ID_BYTES = 512
_NOTICE_S = 0.15  # applications learn of a change by a notification, and macOS can't be asked when they have
_SIGNATURES = {
    "TISCopyCurrentKeyboardInputSource": (c_void_p,),
    "TISCopyCurrentASCIICapableKeyboardLayoutInputSource": (c_void_p,),
    "TISCreateInputSourceList": (c_void_p, c_void_p, c_bool),
    "TISGetInputSourceProperty": (c_void_p, c_void_p, c_void_p),
    "TISSelectInputSource": (c_int32, c_void_p),
    "CFArrayGetCount": (c_long, c_void_p),
    "CFArrayGetValueAtIndex": (c_void_p, c_void_p, c_long),
    "CFStringGetCString": (c_bool, c_void_p, c_char_p, c_long, c_uint32),
    "CFRelease": (None, c_void_p),
}


@cache
def _carbon() -> Any:
    library: Any = ctypes.CDLL("/System/Library/Frameworks/Carbon.framework/Carbon")
    for name, (result, *parameters) in _SIGNATURES.items():
        getattr(library, name).restype, getattr(library, name).argtypes = result, parameters
    library.id_key = c_void_p.in_dll(library, "kTISPropertyInputSourceID")
    return library


@contextlib.contextmanager
def _released(reference: int) -> Iterator[int]:
    try:
        yield reference
    finally:
        _carbon().CFRelease(reference)


def _id_of(source: int) -> str:
    carbon, text = _carbon(), ctypes.create_string_buffer(_MAX_ID_BYTES)
    carbon.CFStringGetCString(carbon.TISGetInputSourceProperty(source, carbon.id_key), text, len(text), _UTF8)
    return text.value.decode()


def _select(source_id: str) -> bool:
    """Select the input source with this id, and return whether that worked."""
    carbon = _carbon()
    with _released(carbon.TISCreateInputSourceList(None, False)) as listed:
        sources = [carbon.CFArrayGetValueAtIndex(listed, index) for index in range(carbon.CFArrayGetCount(listed))]
        return any(_id_of(source) == source_id and not carbon.TISSelectInputSource(source) for source in sources)


@contextlib.contextmanager
def latin_layout(watchdog: CleanupWatchdog) -> Iterator[None]:
    with (
        _released(_carbon().TISCopyCurrentKeyboardInputSource()) as source,
        _released(_carbon().TISCopyCurrentASCIICapableKeyboardLayoutInputSource()) as layout,
    ):
        current, latin = _id_of(source), _id_of(layout)
    if current == latin:
        yield
        return
    with watchdog.if_we_die(_select, current):
        if not _select(latin):
            raise ActionError(
                "The input method {name} would alter the text, and can't be switched off.",
                "Add a Latin layout to the input sources in System Settings > Keyboard.",
                name=current,
            )
        try:
            time.sleep(_NOTICE_S)
            yield
        finally:
            time.sleep(_NOTICE_S)
            _select(current)
