"""Trusted input for a tab, through the debugger. What lands on one of our sheets never reaches the page."""

import contextlib
import sys
from collections.abc import Callable, Iterator

from mio_cua.core.cancellation import CancelScope
from mio_cua.core.errors import ActionError
from mio_cua.core.keys import Chord
from mio_cua.desktop.browser.in_page import keep_context_menu_shut
from mio_cua.desktop.browser.session import Facts, InputEvent
from mio_cua.desktop.browser.sheets import Sheet
from mio_cua.desktop.browser.tab import Tab
from mio_cua.desktop.common.background import Background
from mio_cua.desktop.common.gestures import Button, Direction, Keyboard, Pointer, WaitIdle
from mio_cua.desktop.common.us_keys import SIGN_CODES
from mio_cua.scene.geometry import Point
from mio_cua.scene.graph import Window

TabOf = Callable[[Window], Tab]
_NOTCH, _ROWS_PER_NOTCH = 100, 3
_DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_BUTTONS = {"left": 1, "right": 2, "middle": 4}
_SHORTCUT = "win" if sys.platform == "darwin" else "ctrl"
_MODIFIERS = {"alt": 1, "ctrl": 2, "win": 4, "shift": 8}
# Each key's name in the DOM, and its Windows key code, which the browser goes by on every system.
_NAMED = {
    "alt": ("Alt", 18), "ctrl": ("Control", 17), "win": ("Meta", 91), "shift": ("Shift", 16), "enter": ("Enter", 13),
    "tab": ("Tab", 9), "esc": ("Escape", 27), "space": (" ", 32), "backspace": ("Backspace", 8),
    "delete": ("Delete", 46), "insert": ("Insert", 45), "home": ("Home", 36), "end": ("End", 35),
    "pageup": ("PageUp", 33), "pagedown": ("PageDown", 34), "left": ("ArrowLeft", 37), "up": ("ArrowUp", 38),
    "right": ("ArrowRight", 39), "down": ("ArrowDown", 40),
    **{f"f{number}": (f"F{number}", 111 + number) for number in range(1, 25)},
}  # fmt: skip
# On macOS the application's menu handles these shortcuts.
_MAC_COMMANDS = {"a": "selectAll", "c": "copy", "v": "paste", "x": "cut", "z": "undo", "down": "moveToEndOfDocument"}
_HISTORY = {"alt+left": -1, "alt+right": 1, "f5": 0, "ctrl+r": 0}


def _sheet_for(tab: Tab, window: Window) -> Sheet | None:
    """Return the open sheet. Raise ActionError if one has opened or closed since the window was chosen."""
    sheet = tab.sheet
    if (sheet and window.id == tab.surface_of(sheet)) or (window.id == tab.id and (not sheet or sheet.kind == "popup")):
        return sheet
    raise ActionError("Another window covers the target.")


class TabPointer(Pointer):
    def __init__(self, tab_of: TabOf, scope: CancelScope, wait_idle: WaitIdle) -> None:
        super().__init__(scope, wait_idle)
        self._tab_of, self._at, self._clicks = tab_of, (0, 0), 0
        self._down: Button | None = None
        self._is_dragging = False

    def hover(self, window: Window, point: Point) -> None:
        self._tab, self._clicks = self._tab_of(window), 0
        self.move(point)

    def _sheet(self) -> Sheet | None:
        tab = self._tab
        return tab.sheet or (tab.toolbar if self._at[1] < tab.page_box.top and not self._down else None)

    @contextlib.contextmanager
    def _on(self, window: Window, point: Point) -> Iterator[None]:
        _sheet_for(self._tab, window)
        yield

    def _mouse(self, kind: str, **more: object) -> InputEvent:
        held = {"buttons": _BUTTONS.get(self._down or "", 0), "button": self._down or "none"}
        return self._event("Input.dispatchMouseEvent", kind, held | more)

    def _drag(self, kind: str) -> InputEvent:
        return self._event("Input.dispatchDragEvent", kind, {"data": self._tab.session.dragged})

    def _event(self, method: str, kind: str, params: Facts) -> InputEvent:
        return method, {"type": kind, **self._tab.in_css(self._at), "modifiers": self._tab.modifiers, **params}

    def move(self, point: Point) -> None:
        self._at, session = point, self._tab.session
        if self._down and session.dragged:  # the page has started a drag and drop, which the system would take over
            session.send_input(*map(self._drag, ["dragOver"] if self._is_dragging else ["dragEnter", "dragOver"]))
            self._is_dragging = True
        elif not self._sheet():
            session.send_input(self._mouse("mouseMoved"))

    def send_button(self, button: Button, *downs: bool) -> None:
        tab, sheet = self._tab, self._sheet()
        if sheet and not self._down:
            if downs[0] and button == "left":
                sheet.click(self._at) if sheet.box.contains(self._at) else sheet.close()
            return
        events = [event for down in downs for event in (self._press(button) if down else self._release(button))]
        tab.session.send_input(*events)
        if button == "left" and downs == (True, False):
            tab.show_drop_down(self._at, by_click=True)

    def _press(self, button: Button) -> list[InputEvent]:
        tab = self._tab
        tab.toolbar.leave()
        if button == "right":
            keep_context_menu_shut(tab.session)
        self._down, self._clicks, self._is_dragging, tab.session.dragged = button, self._clicks + 1, False, None
        return [("Input.setInterceptDrags", {"enabled": True}), self._mouse("mousePressed", clickCount=self._clicks)]

    def _release(self, button: Button) -> list[InputEvent]:
        if not self._down:
            return []
        self._down, dropped = None, self._is_dragging and not self._scope.ended
        if self._tab.session.dragged:
            last = self._drag("drop" if dropped else "dragCancel")
        else:
            last = self._mouse("mouseReleased", button=button, clickCount=max(1, self._clicks))
        return [last, ("Input.setInterceptDrags", {"enabled": False})]

    def send_wheel(self, direction: Direction) -> None:
        across, down = _DIRECTIONS[direction]
        if sheet := self._sheet():
            sheet.scroll(down * _ROWS_PER_NOTCH)
        else:
            step = _NOTCH / self._tab.scale
            self._tab.session.send_input(self._mouse("mouseWheel", deltaX=across * step, deltaY=down * step))


class TabKeyboard(Keyboard):
    def __init__(self, tab_of: TabOf, scope: CancelScope, wait_idle: WaitIdle) -> None:
        super().__init__(scope, wait_idle)
        self._tab_of = tab_of

    def press(self, window: Window, chord: Chord) -> None:
        tab, name = self._tab_of(window), str(chord).replace("cmd", "ctrl")
        if sheet := _sheet_for(tab, window):
            sheet.key(chord)
        elif name in _HISTORY:
            tab.step(_HISTORY[name])
        elif name in ("ctrl+w", "ctrl+f4"):
            tab.close()
        elif name in ("ctrl+l", "alt+d", "f6"):
            tab.toolbar.focus()
        elif tab.toolbar.is_typing:
            tab.toolbar.key(chord)
        else:
            self._to_page(tab, chord)

    def _to_page(self, tab: Tab, chord: Chord) -> None:
        before = tab.modifiers
        try:
            downs = [_key(tab, key, down=True) for key in chord.keys]
            events = [*downs, *(_key(tab, key, down=False) for key in reversed(chord.keys))]
        finally:
            tab.modifiers = before
        tab.session.send_input(*events)
        if str(chord) in ("space", "alt+down", "f4"):
            tab.show_drop_down(tab.page_box.center, by_click=False)

    @contextlib.contextmanager
    def held(self, window: Window, key: str) -> Iterator[None]:
        tab = self._tab_of(window)
        try:
            tab.session.send_input(_key(tab, key, down=True))
            yield
        finally:
            method, params = _key(tab, key, down=False)
            tab.session.post(method, **params)

    def _pace_s(self, window: Window) -> float:
        return 0  # each key is answered before the next is sent


def _key(tab: Tab, name: str, down: bool) -> InputEvent:
    """Return a key's event. For a modifier, also update the tab's held modifiers."""
    name = _SHORTCUT if name == "cmd" else name
    if len(name) > 1 and name not in _NAMED:
        raise ActionError("This keyboard layout can't press {keys}.", keys=name)
    tab.modifiers = tab.modifiers | _MODIFIERS.get(name, 0) if down else tab.modifiers & ~_MODIFIERS.get(name, 0)
    plain = name.isascii() and name.isalnum()
    sign_code = 32 if name == " " else SIGN_CODES.get(name, 0)
    key, code = _NAMED.get(name) or (name, ord(name.upper()) if plain else sign_code)
    key = key.upper() if len(key) == 1 and tab.modifiers == _MODIFIERS["shift"] else key
    if len(key) > 1:
        physical, text = f"{key}Left" if name in _MODIFIERS else key, "\r" if key == "Enter" else ""
    elif plain and key != " ":
        physical, text = f"Digit{key}" if key.isdigit() else f"Key{key.upper()}", key
    else:
        physical, text = "Space" if key == " " else "", key
    text = text if down and not tab.modifiers & ~_MODIFIERS["shift"] else ""
    if len(text.encode("utf-16-le")) > 2:  # an emoji is not a key
        return "Input.insertText", {"text": text}
    kind = "keyDown" if text else "rawKeyDown"
    params = {"type": kind if down else "keyUp", "key": key, "code": physical, "windowsVirtualKeyCode": code}
    commands = [_MAC_COMMANDS[name]] if down and tab.modifiers == _MODIFIERS["win"] and name in _MAC_COMMANDS else []
    return "Input.dispatchKeyEvent", params | {"text": text, "modifiers": tab.modifiers, "commands": commands}


class TabInput(Background):
    def __init__(self, tab_of: TabOf, scope: CancelScope, wait_idle: WaitIdle) -> None:
        self.pointer, self.keyboard = TabPointer(tab_of, scope, wait_idle), TabKeyboard(tab_of, scope, wait_idle)

    def holds_input(self, popup: Window) -> bool:
        return False
