"""Real pointer and key input through SendInput."""

import contextlib
import ctypes
import functools
from collections.abc import Callable, Generator, Iterator, Sequence
from ctypes import byref
from ctypes.wintypes import POINT

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError, PartialInputError
from mio_cua.core.keys import Chord
from mio_cua.desktop.common.gestures import Button, Direction, Keyboard, WaitIdle, chord_for
from mio_cua.desktop.common.real_pointer import RealPointer
from mio_cua.desktop.common.system_chords import is_system_chord
from mio_cua.desktop.common.watchdog import CleanupWatchdog
from mio_cua.desktop.windows import handles
from mio_cua.desktop.windows.api import INPUT, INPUTUNION, KEYBDINPUT, MOUSEINPUT, user32
from mio_cua.desktop.windows.input_method import input_method_closed
from mio_cua.desktop.windows.keys import EXTENDED, code_units, key_codes, scan_code
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import Window

OUR_MARK = 0x6D696F  # in dwExtraInfo, by which the stop key's hook knows our own keys
_INPUT_MOUSE, _INPUT_KEYBOARD = 0, 1
_KEY_EXTENDED, _KEY_UP, _KEY_UNICODE = 0x1, 0x2, 0x4
_MOVE, _VIRTUALDESK, _ABSOLUTE, _WHEEL, _HWHEEL = 0x1, 0x4000, 0x8000, 0x800, 0x1000
_BUTTON_DOWN = {"left": 0x2, "right": 0x8, "middle": 0x20}  # each "up" is twice its "down"
_NOTCHES = {"up": (_WHEEL, 120), "down": (_WHEEL, -120), "left": (_HWHEEL, -120), "right": (_HWHEEL, 120)}
_SM_SWAPBUTTON, _SM_VIRTUALSCREEN = 23, (76, 77, 78, 79)
_MONITOR_DEFAULTTONULL = 0
_SLOW_CONTROLS = {"RichEditD2DPT": 0.03}  # it garbles Unicode input that comes faster


def _send(events: Sequence[INPUT]) -> None:
    sent = user32.SendInput(len(events), (INPUT * len(events))(*events), ctypes.sizeof(INPUT))
    if sent != len(events):
        raise PartialInputError("{why}", why=_blocked()) if sent else _blocked()


def _blocked() -> ActionError:
    return ActionError("Windows blocked the input.", "The screen may be locked, or a security prompt open.")


def _mouse(flags: int, x: int = 0, y: int = 0, data: int = 0) -> INPUT:
    return INPUT(_INPUT_MOUSE, INPUTUNION(mi=MOUSEINPUT(x, y, data & 0xFFFFFFFF, flags, 0, OUR_MARK)))


def send_mouse(flags: int, x: int = 0, y: int = 0, data: int = 0) -> None:
    _send([_mouse(flags, x, y, data)])


def _send_button(button: Button, *downs: bool) -> None:
    if button != "middle" and user32.GetSystemMetrics(_SM_SWAPBUTTON):  # SendInput names the physical buttons
        button = "right" if button == "left" else "left"
    _send([_mouse(_BUTTON_DOWN[button] * (1 if down else 2)) for down in downs])


def release(button: Button, x: int, y: int) -> None:
    handles.see_physical_pixels()
    user32.SetCursorPos(x, y)
    _send_button(button, False)


def _key(code: int, scan: int, flags: int) -> INPUT:
    return INPUT(_INPUT_KEYBOARD, INPUTUNION(ki=KEYBDINPUT(code, scan, flags, 0, OUR_MARK)))


def normalized(point: Point, screen: Box) -> Point:
    """The middle of a pixel, on SendInput's scale of 0 to 65535 across all monitors."""
    x, y = point[0] - screen.left, point[1] - screen.top
    return (x * 65536 + 32768) // screen.width, (y * 65536 + 32768) // screen.height


class SendInputPointer(RealPointer):
    def __init__(self, scope: CancelScope, wait_idle: WaitIdle, watchdog: CleanupWatchdog) -> None:
        super().__init__(scope, wait_idle)
        self._watchdog = watchdog

    def position(self) -> Point:
        point = POINT()
        user32.GetCursorPos(byref(point))
        return point.x, point.y

    def _warp(self, point: Point) -> None:
        send_mouse(
            _MOVE | _ABSOLUTE | _VIRTUALDESK, *normalized(point, Box(*map(user32.GetSystemMetrics, _SM_VIRTUALSCREEN)))
        )
        if self.position() != point:  # the scale is off by a pixel or more between monitors of different DPI
            user32.SetCursorPos(*point)

    def reaches(self, point: Point, window: Window) -> bool:
        if not user32.MonitorFromPoint(POINT(*point), _MONITOR_DEFAULTTONULL):
            return False
        under = user32.WindowFromPoint(POINT(*point))
        # A drop-down's list is a child of the desktop, so it has no root above it.
        return bool(under) and handles.hwnd_of(window) in (under, user32.GetAncestor(under, handles.GA_ROOT))

    def _button(self, button: Button, *downs: bool) -> None:
        _send_button(button, *downs)

    def _released_if_we_die(self, button: Button, at: Point) -> contextlib.AbstractContextManager[None]:
        return self._watchdog.if_we_die(release, button, *at)

    def _wheel(self, direction: Direction) -> None:
        flag, delta = _NOTCHES[direction]
        send_mouse(flag, data=delta)


def _keys_of(window: Window, chord: Chord) -> list[tuple[int, int, int]]:
    hwnd = handles.hwnd_of(window)
    layout = user32.GetKeyboardLayout(handles.thread_and_process(handles.focus_within(hwnd) or hwnd)[0])
    return [(code, scan_code(code, layout), _KEY_EXTENDED * (code in EXTENDED)) for code in key_codes(chord, layout)]


def _ups(keys: Sequence[tuple[int, int, int]]) -> list[INPUT]:
    return [_key(code, scan, flags | _KEY_UP) for code, scan, flags in reversed(keys)]


def release_keys(keys: Sequence[tuple[int, int, int]]) -> None:
    _send(_ups(keys))


class SendInputKeyboard(Keyboard):
    def __init__(self, scope: CancelScope, wait_idle: WaitIdle, watchdog: CleanupWatchdog) -> None:
        super().__init__(scope, wait_idle)
        self._watchdog = watchdog

    def _past_input_method(self, window: Window) -> contextlib.AbstractContextManager[None]:
        return input_method_closed(handles.hwnd_of(window), self._watchdog)

    def press(self, window: Window, chord: Chord) -> None:
        # A system chord may itself change the input method.
        with contextlib.nullcontext() if is_system_chord(chord) else self._past_input_method(window):
            self._press(window, chord)

    def _keystrokes(self, window: Window, text: str) -> Generator[Callable[[], None], None, None]:
        with self._past_input_method(window):
            for char in text:
                yield functools.partial(self._press, window, chord_for(char))

    def _press(self, window: Window, chord: Chord) -> None:
        if not chord.modifiers and len(chord.key) == 1:
            self._character(window, chord.key)
            return
        keys = _keys_of(window, chord)
        self._send_to(window, [_key(*key) for key in keys] + _ups(keys))

    @contextlib.contextmanager
    def held(self, window: Window, key: str) -> Iterator[None]:
        keys = _keys_of(window, Chord((), key))
        with self._past_input_method(window), self._watchdog.if_we_die(release_keys, keys):
            self._send_to(window, [_key(*key) for key in keys])
            try:
                yield
            finally:
                release_keys(keys)

    def _pace_s(self, window: Window) -> float:
        control = handles.focus_within(handles.hwnd_of(window))
        return _SLOW_CONTROLS.get(handles.class_of(control) if control else "", super()._pace_s(window))

    def _character(self, window: Window, char: str) -> None:
        """As a VK_PACKET, which neither a layout nor Caps Lock alters."""
        self._send_to(window, [_key(0, unit, _KEY_UNICODE | up) for up in (0, _KEY_UP) for unit in code_units(char)])

    def _send_to(self, window: Window, events: Sequence[INPUT]) -> None:
        if self._scope.until(user32.GetForegroundWindow, 0.3) != handles.hwnd_of(window):
            raise ActionError("Another window has the keyboard focus.")
        _send(events)  # in one call, so that nothing comes between a key's press and its release
