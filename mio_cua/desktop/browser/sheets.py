"""Sheets replace the browser's own controls, which are in neither a tab's screenshot nor its tree: the toolbar, a
page's dialog, the file chooser and an open drop-down. They are drawn and read like any control, so need no tools."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from rich.cells import chop_cells

from mio_cua.core.keys import Chord
from mio_cua.core.messages import tr
from mio_cua.scene.geometry import Box, Point
from mio_cua.scene.graph import Element, Role, State

TOOLBAR_HEIGHT = 44
_ROW, _MARGIN, _BUTTON, _DIALOG_WIDTH = 28, 16, 96, 560
_LINE_CELLS, _MAX_LINES, _MAX_ROWS = 60, 12, 14
_serials = itertools.count(1)
_Answer = Callable[[str | None], None]
_Choose = Callable[[int | None], None]
_Options = Sequence[tuple[str, bool]]  # each option's text, and whether it is disabled


@dataclass(frozen=True)
class Widget:
    role: Role
    text: str
    box: Box  # in the sheet
    states: frozenset[State] = frozenset()
    name: str = ""  # of a field
    press: Callable[[], None] = field(default=lambda: None, compare=False)


class Sheet:
    """A sheet has at most one field. Sizes are given for a scale of 1."""

    kind: Literal["dialog", "popup"] = "dialog"
    title = ""
    box: Box  # in the tab's window

    def __init__(self, scale: float, close: Callable[[], None] = lambda: None) -> None:
        self.scale, self.close, self.serial = scale, close, next(_serials)
        self.typed, self.is_typing, self._all_selected = "", False, True

    def widgets(self) -> list[Widget]:
        raise NotImplementedError

    def accept(self) -> None:
        raise NotImplementedError

    def _scaled(self, *box: float) -> Box:
        return Box(*(round(number * self.scale) for number in box))

    def _field(self, name: str, text: str, box: Box) -> Widget:
        return Widget("field", text, box, frozenset({"focused"} if self.is_typing else ()), name, self.focus)

    def focus(self) -> None:
        self.is_typing = self._all_selected = True

    def click(self, point: Point) -> None:
        at = point[0] - self.box.left, point[1] - self.box.top
        for widget in self.widgets():
            if widget.box.contains(at) and "disabled" not in widget.states:
                widget.press()

    def scroll(self, rows: int) -> None:
        pass

    def key(self, chord: Chord) -> None:
        name = str(chord).replace("cmd", "ctrl")
        if name in ("enter", "esc"):
            self.accept() if name == "enter" else self.close()
        elif name in ("ctrl+a", "end", "ctrl+end", "ctrl+down", "right"):
            self._all_selected = name == "ctrl+a"
        elif self.is_typing and (len(name) == 1 or name in ("space", "backspace")):
            kept = "" if self._all_selected else self.typed
            self.typed = kept[:-1] if name == "backspace" else kept + {"space": " "}.get(name, name)
            self._all_selected = False

    def elements(self, surface: str) -> list[Element]:
        found = []
        for number, widget in enumerate(self.widgets()):
            ref, box = f"{surface}/{self.serial}/{number}", widget.box.moved(*self.box.corner)
            name, value = widget.name or widget.text, widget.text if widget.role == "field" else None
            found.append(Element(ref, widget.role, name, box, surface, value=value, states=widget.states))
        return found


class Toolbar(Sheet):
    def __init__(self, go: Callable[[str], None], step: Callable[[int], None]) -> None:
        """`step` moves through the history; a step of 0 reloads the page."""
        super().__init__(1, self.leave)
        self._go, self._step = go, step
        self.box, self.url, self.status, self.steps = Box(0, 0, 0, TOOLBAR_HEIGHT), "", "", {0}

    def leave(self) -> None:
        self.is_typing = False

    def focus(self) -> None:
        self.typed = self.typed if self.is_typing else self.url
        super().focus()

    def accept(self) -> None:
        self._go(self.typed.strip())
        self.leave()

    def widgets(self) -> list[Widget]:
        found = []
        for index, (text, step) in enumerate([(tr("Back"), -1), (tr("Forward"), 1), (tr("Reload"), 0)]):
            states = frozenset[State](() if step in self.steps else {"disabled"})
            box = self._scaled(8 + index * 90, 7, 82, 30)
            found.append(Widget("button", text, box, states, press=partial(self._step, step)))
        room = max(60, self.box.width / self.scale - 286)
        address = self._scaled(278, 7, room * (0.6 if self.status else 1), 30)
        found.append(self._field(tr("Address"), self.typed if self.is_typing else self.url, address))
        if self.status:
            found.append(Widget("text", self.status, self._scaled(290 + room * 0.6, 7, room * 0.4 - 12, 30)))
        return found


class Dialog(Sheet):
    def __init__(
        self, window: Box, scale: float, title: str, message: str, text: str | None, answer: _Answer, may_cancel: bool
    ) -> None:
        """Lay out a dialog, with a field unless `text` is None. Cancel calls `answer` with None."""
        super().__init__(scale, lambda: answer(None))
        self.title, self._answer, self._may_cancel = title, answer, may_cancel
        self.typed, self.is_typing = text or "", text is not None
        lines = [part for line in message[:4000].splitlines() for part in _wrapped(line)]
        self._lines = lines if len(lines) <= _MAX_LINES else [*lines[: _MAX_LINES - 2], "…", lines[-1]]
        rows = len(self._lines) + (1.4 if self.is_typing else 0) + 1
        size = self._scaled(0, 0, _DIALOG_WIDTH, 3 * _MARGIN + _ROW * rows)
        self.box = size.moved(max(0, (window.width - size.width) // 2), round(2 * TOOLBAR_HEIGHT * scale))

    def accept(self) -> None:
        self._answer(self.typed)

    def widgets(self) -> list[Widget]:
        width, bottom = _DIALOG_WIDTH - 2 * _MARGIN, self.box.height / self.scale - _MARGIN - 30
        found = []
        for row, line in enumerate(self._lines):
            found.append(Widget("text", line, self._scaled(_MARGIN, _MARGIN + row * _ROW, width, _ROW)))
        if self.is_typing:
            box = self._scaled(_MARGIN, _MARGIN + len(self._lines) * _ROW + 4, width, 30)
            found.append(self._field(self._lines[-1] if self._lines else self.title, self.typed, box))
        answers = [(tr("OK"), self.accept), (tr("Cancel"), self.close)]
        for index, (text, press) in enumerate(answers if self._may_cancel else answers[:1]):
            box = self._scaled(_DIALOG_WIDTH - (index + 1) * (_BUTTON + _MARGIN), bottom, _BUTTON, 30)
            found.append(Widget("button", text, box, press=press))
        return found


def _wrapped(line: str) -> list[str]:
    lines: list[str] = []
    for word in line.split():
        if lines and len(chop_cells(f"{lines[-1]} {word}", _LINE_CELLS)) == 1:
            lines[-1] += f" {word}"
        else:
            lines += chop_cells(word, _LINE_CELLS)
    return lines


class DropDown(Sheet):
    kind = "popup"

    def __init__(self, window: Box, scale: float, at: Point, options: _Options, chosen: int, choose: _Choose) -> None:
        super().__init__(scale, lambda: choose(None))
        self._options, self._selected, self._choose = options, max(0, chosen), choose
        self._rows, self._first = max(1, min(len(options), _MAX_ROWS, int(window.height / scale / _ROW) - 2)), 0
        longest = max((len(text.encode()) for text, _ in options), default=0)
        size = self._scaled(0, 0, min(600, max(160, 40 + 9 * longest)), self._rows * _ROW)
        top = min(at[1] + round(_MARGIN * scale), window.height - size.height)
        self.box = size.moved(max(0, min(at[0], window.width - size.width)), max(0, top))
        self.scroll(self._selected - self._rows // 2)

    def accept(self) -> None:
        self._choose(None if self._options[self._selected][1] else self._selected)

    def scroll(self, rows: int) -> None:
        self._first = max(0, min(self._first + rows, len(self._options) - self._rows))

    def key(self, chord: Chord) -> None:
        if step := {"up": -1, "down": 1}.get(str(chord)):
            self._selected = max(0, min(self._selected + step, len(self._options) - 1))
            self.scroll(0 if 0 <= self._selected - self._first < self._rows else step)
        super().key(chord)

    def widgets(self) -> list[Widget]:
        def item(index: int, text: str, disabled: bool) -> Widget:
            states: dict[State, bool] = {"selected": index == self._selected, "disabled": disabled}
            box = self._scaled(0, (index - self._first) * _ROW, self.box.width / self.scale, _ROW)
            return Widget("item", text, box, frozenset(filter(states.get, states)), press=lambda: self._choose(index))

        return [item(index, *option) for index, option in enumerate(self._options)][self._first :][: self._rows]
