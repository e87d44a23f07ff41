"""Draws random windows with Qt. Arguments: first seed, count."""

import os
import random
import sys
from collections.abc import Callable
from random import choice, randint

import numpy as np
from PyQt5 import QtWidgets as W
from PyQt5.QtCore import QPoint, QRect, QSize, Qt
from PyQt5.QtGui import QColor, QFont, QIcon, QImage, QPalette, QPixmap

from mio_cua.scene.geometry import Box
from training.layouts import Designer, Widget, chance
from training.screens import Screen
from training.sources import use_fetched
from training.typefaces import SCALES, interface_font, random_smoothing

Style = W.QStyle


class Drawing:
    def __init__(self, scale: float) -> None:
        self.scale = scale
        self._labellers: list[Callable[[], None]] = []
        self._icon_setters: list[tuple[Callable[[QIcon], None], int]] = []

    def screen(self, root: Widget) -> Screen:
        self._window = self._build(root)
        self._window.setFixedSize(randint(520, 1000), randint(420, 720))
        self._window.show()
        self._full = self._grab()
        # A second picture without icons tells a caption from the icon beside it.
        for set_icon, size in self._icon_setters:
            set_icon(self._qicon(np.zeros((round(size * self.scale),) * 2 + (4,), np.uint8)))
        self._bare = self._grab()
        self._icons = Screen(np.abs(self._full.image.astype(np.int16) - self._bare.image).astype(np.uint8), self.scale)
        for label in self._labellers:
            label()
        self._window.close()
        return Screen(self._full.image, self.scale, self._bare.labels + self._icons.labels)

    def _grab(self) -> Screen:
        W.QApplication.processEvents()
        image = self._window.grab().toImage().convertToFormat(QImage.Format_RGB32)
        pixels = np.frombuffer(image.bits().asstring(image.byteCount()), np.uint8)
        return Screen(pixels.reshape(image.height(), image.width(), 4)[:, :, :3].copy(), self.scale)

    def _qicon(self, rgba: np.ndarray) -> QIcon:
        pixmap = QPixmap.fromImage(QImage(rgba.tobytes(), len(rgba), len(rgba), QImage.Format_RGBA8888).copy())
        pixmap.setDevicePixelRatio(self.scale)
        return QIcon(pixmap)

    def _set_icon(self, setter: Callable[[QIcon], None], spec: Widget) -> None:
        if spec.icon:
            colour = W.QApplication.palette().windowText().color().getRgb()[:3]
            setter(self._qicon(spec.icon.draw(round(spec.size * self.scale), colour)))
            self._icon_setters.append((setter, spec.size))

    def _note(self, widget: W.QWidget, layer: str, kind: str, rect: Callable[[], QRect], text: str = "") -> None:
        def place(local: QRect) -> Box:
            at = widget.mapTo(self._window, QPoint())
            return Box(*(round(n * self.scale) for n in local.translated(at).getRect()))

        def label() -> None:
            if widget.isVisible() and (layer != "text" or text):
                area, view = place(rect()), place(widget.visibleRegion().boundingRect())
                if layer == "frame" or kind.startswith(("checkbox", "radio")):
                    self._bare.add(layer, kind, area, view)
                else:
                    (self._icons if layer == "mark" else self._bare).fit(layer, kind, area, view)

        self._labellers.append(label)

    def _build(self, spec: Widget) -> W.QWidget:
        family = {"window": "column", "row": "column", "panes": "column", "group": "column", "keypad": "form"}
        family |= {"hinted": "field", "password": "field", "editable": "combo", "radio": "checkbox", "link": "label"}
        family |= {"switch": "checkbox", "editor": "textarea", "list": "table", "tree": "table", "progress": "slider"}
        widget = getattr(self, f"_{family.get(spec.kind, spec.kind)}")(spec)
        widget.setEnabled(not spec.disabled)
        return widget

    def _space(self, spec: Widget) -> W.QWidget:
        return W.QWidget()

    def _column(self, spec: Widget) -> W.QWidget:
        box = W.QGroupBox(spec.text.replace("&", "")) if spec.kind == "group" else W.QWidget()
        layout = (W.QHBoxLayout if spec.kind in ("row", "panes") else W.QVBoxLayout)(box)
        if spec.kind == "group":
            option = W.QStyleOptionGroupBox()

            def title():
                return box.initStyleOption(option) or self._part(box, Style.CC_GroupBox, option, "GroupBoxLabel")

            self._note(box, "text", "text", lambda: title().adjusted(0, 1, 0, -1), spec.text)
        else:
            layout.setContentsMargins(*[choice([0, 0, 4])] * 4)
        for child in spec.children:
            layout.addWidget(self._build(child), child.grows or child.kind == "space")
        if spec.kind in ("row", "column") and not any(c.grows or c.kind == "space" for c in spec.children):
            layout.addStretch()
        if spec.kind == "column" and spec.grows:
            area = W.QScrollArea(widgetResizable=True, frameShape=choice([0, 6]))
            area.setWidget(box)
            return self._scrolling(area)
        return box

    @staticmethod
    def _part(widget: W.QWidget, control: int, option: W.QStyleOption, name: str) -> QRect:
        return widget.style().subControlRect(control, option, getattr(Style, f"SC_{name}"), widget)

    def _scrolling(self, area: W.QAbstractScrollArea) -> W.QWidget:
        for bar in (area.verticalScrollBar(), area.horizontalScrollBar()):
            self._note(bar, "frame", "scrollbar", bar.rect)
        return area

    def _form(self, spec: Widget) -> W.QWidget:
        grid = W.QGridLayout(box := W.QWidget())
        grid.setSpacing(choice([0, 2, 6]) if spec.kind == "keypad" else 6)
        for y, row in enumerate(spec.rows):
            for x, cell in enumerate(row):
                grid.addWidget(widget := self._build(cell), y, x)
                if spec.kind == "keypad":
                    widget.setSizePolicy(W.QSizePolicy.Ignored, W.QSizePolicy.Expanding)
                    widget.setMaximumHeight(70)
        return box

    def _label(self, spec: Widget) -> W.QWidget:
        words = spec.text[:70].replace("<", "")
        label = W.QLabel(f'<a href="#">{words}</a>' if spec.kind == "link" else f"<b>{words}</b>" if spec.on else words)
        self._note(label, "text", "link" if spec.kind == "link" else "text", label.rect, words)
        return label

    def _button(self, spec: Widget) -> W.QWidget:
        button = W.QToolButton(autoRaise=spec.flat) if spec.flat or not spec.text else W.QPushButton(default=spec.on)
        button.setText(spec.text.replace("&", "&&"))
        button.setIconSize(QSize(spec.size, spec.size))
        if spec.flat and spec.text:
            button.setToolButtonStyle(self._tool_style)
        self._set_icon(button.setIcon, spec)
        inset = 1 if spec.flat else 4

        def inside():
            return button.rect().adjusted(inset, inset, -inset, -inset)

        if not spec.flat:
            self._note(button, "frame", "button", lambda: button.rect().adjusted(1, 1, -1, -1))
        self._note(button, "text", "button", inside, spec.text)
        self._note(button, "mark", "icon" if spec.text else "button", button.rect)
        return button

    def _line_edit(self, edit: W.QLineEdit, kind: str, text: str, inset: int = 4) -> None:
        self._note(edit, "text", kind, lambda: edit.rect().adjusted(inset, inset, -inset, -inset), text)

    def _field(self, spec: Widget) -> W.QWidget:
        edit = W.QLineEdit(alignment=Qt.AlignRight if spec.on else Qt.AlignLeft)
        (edit.setPlaceholderText if spec.kind == "hinted" else edit.setText)(spec.text)
        edit.setEchoMode(edit.Password if spec.kind == "password" else edit.Normal)
        edit.setFocusPolicy(Qt.NoFocus)
        if spec.icon:
            self._set_icon(edit.addAction(QIcon(), choice([edit.LeadingPosition, edit.TrailingPosition])).setIcon, spec)
            self._note(edit, "mark", "icon", edit.rect)
        self._note(edit, "frame", "field", edit.rect)
        self._line_edit(edit, {"hinted": "hint", "password": "dots"}.get(spec.kind, "text"), spec.text)
        return edit

    def _spin(self, spec: Widget) -> W.QWidget:
        spin = W.QSpinBox(maximum=999, value=int(spec.text), focusPolicy=Qt.NoFocus)
        self._note(spin, "frame", "field", spin.rect)
        self._line_edit(spin.lineEdit(), "text", spec.text, 1)
        return spin

    def _combo(self, spec: Widget) -> W.QWidget:
        combo = W.QComboBox(editable=spec.kind == "editable", focusPolicy=Qt.NoFocus)
        combo.addItem(spec.text)
        option = W.QStyleOptionComboBox()

        def face():
            return combo.initStyleOption(option) or self._part(combo, Style.CC_ComboBox, option, "ComboBoxEditField")

        self._note(combo, "frame", "combo", combo.rect)
        self._note(combo, "text", "text", lambda: face().adjusted(0, 2, -3, -2), spec.text)
        return combo

    def _checkbox(self, spec: Widget) -> W.QWidget:
        kind, name = ("radio", "RadioButton") if spec.kind == "radio" else ("checkbox", "CheckBox")
        tick = getattr(W, f"Q{name}")(spec.text.replace("&", "&&"), autoExclusive=False, checked=spec.on)
        option = W.QStyleOptionButton()

        def part(suffix: str) -> QRect:
            tick.initStyleOption(option)
            return tick.style().subElementRect(getattr(Style, f"SE_{name}{suffix}"), option, tick)

        tick.setFocusPolicy(Qt.NoFocus)
        self._note(tick, "mark", kind + " on" * spec.on, lambda: part("Indicator"))
        self._note(tick, "text", "text", lambda: part("Contents"), spec.text)
        return tick

    def _slider(self, spec: Widget) -> W.QWidget:
        if spec.kind == "progress":
            return W.QProgressBar(value=randint(0, 99), textVisible=False)
        slider = W.QSlider(Qt.Horizontal, value=randint(0, 99), tickPosition=choice([0, 0, 2]))
        self._note(slider, "frame", "slider", slider.rect)
        return slider

    def _textarea(self, spec: Widget) -> W.QWidget:
        edit = W.QPlainTextEdit(spec.text, lineWrapMode=0, focusPolicy=Qt.NoFocus)
        if spec.kind == "textarea":
            edit.setFixedHeight(randint(50, 110))
            self._note(edit, "frame", "textarea", edit.rect)
        elif chance(0.6):
            edit.setFont(QFont(interface_font(fixed=True), randint(9, 12)))
        for number, line in enumerate(spec.text.split("\n")):
            block = edit.document().findBlockByNumber(number)

            def rect(block=block):
                return edit.blockBoundingGeometry(block).translated(edit.contentOffset()).toRect()

            self._note(edit.viewport(), "text", "text", rect, line.strip())
        return self._scrolling(edit)

    def _table(self, spec: Widget) -> W.QWidget:
        rows = spec.rows or [[child] for child in spec.children]
        gridded = spec.kind == "table" and chance(0.4)
        if gridded:
            view = W.QTableWidget(len(rows), len(rows[0]))
            view.setHorizontalHeaderLabels([child.text for child in spec.children])
            self._header(view.verticalHeader(), len(rows))
        else:
            view = W.QTreeWidget(rootIsDecorated=spec.kind == "tree", headerHidden=spec.kind != "table")
            view.setHeaderLabels([child.text for child in spec.children][: len(rows[0])])
        self._header(view.horizontalHeader() if gridded else view.header(), len(rows[0]))
        view.setAlternatingRowColors(chance(0.3))
        view.setFocusPolicy(Qt.NoFocus)
        view.setIconSize(QSize(rows[0][0].size, rows[0][0].size))
        for y, row in enumerate(rows):
            line = None if gridded else W.QTreeWidgetItem(view)
            if line and spec.kind == "tree" and chance(0.5):
                W.QTreeWidgetItem(line)
            for x, cell in enumerate(row):
                if gridded:
                    view.setItem(y, x, W.QTableWidgetItem())
                self._cell(view, y, x, cell)
        view.setCurrentIndex(view.model().index(randint(0, len(rows)), 0))
        if spec.kind != "table":
            view.setMaximumWidth(randint(130, 260))
        return self._scrolling(view)

    def _header(self, header: W.QHeaderView, count: int) -> None:
        def section(n: int) -> QRect:
            start, size = header.sectionViewportPosition(n) + 3, header.sectionSize(n) - 6
            across = header.orientation() == Qt.Horizontal
            return QRect(start, 3, size, header.height() - 6) if across else QRect(2, start, header.width() - 5, size)

        for n in range(count):
            self._note(header, "text", "header", lambda n=n: section(n), "?")

    def _cell(self, view: W.QAbstractItemView, y: int, x: int, cell: Widget) -> None:
        model = view.model()
        index = model.index(y, x)
        model.setData(index, cell.text)
        self._set_icon(lambda icon: model.setData(index, icon, Qt.DecorationRole), cell)

        def part(element: int) -> QRect:
            option = view.viewOptions()
            W.QStyledItemDelegate().initStyleOption(option, index)
            option.rect = view.visualRect(index)
            return view.style().subElementRect(element, option, view)

        if cell.kind == "checkbox":
            model.setData(index, 2 * cell.on, Qt.CheckStateRole)
            kind = "checkbox" + " on" * cell.on
            self._note(view.viewport(), "mark", kind, lambda: part(Style.SE_ItemViewItemCheckIndicator))

        def words():
            return part(Style.SE_ItemViewItemText).adjusted(1, 1, -1, -1)

        self._note(view.viewport(), "text", "text", words, cell.text)
        self._note(view.viewport(), "mark", "icon", lambda: view.visualRect(index))

    def _tiles(self, spec: Widget) -> W.QWidget:
        size = spec.children[0].size
        view = W.QListWidget(viewMode=1, iconSize=QSize(size, size), gridSize=QSize(size + 60, size + 40), resizeMode=1)
        view.setFocusPolicy(Qt.NoFocus)
        for y, child in enumerate(spec.children):
            view.addItem("")
            self._cell(view, y, 0, child)
        return self._scrolling(view)

    def _toolbar(self, spec: Widget) -> W.QWidget:
        bar = W.QToolBar()
        self._tool_style = Qt.ToolButtonTextUnderIcon if spec.on else Qt.ToolButtonTextBesideIcon
        for child in spec.children:
            bar.addSeparator() if child.kind == "separator" else bar.addWidget(self._build(child))
        return bar

    def _menubar(self, spec: Widget) -> W.QWidget:
        bar = W.QMenuBar()
        mnemonic = choice(["", "&"])
        for child in spec.children:
            action = bar.addAction(mnemonic + child.text)
            self._note(bar, "text", "menu", lambda a=action: bar.actionGeometry(a).adjusted(2, 2, -2, -2), child.text)
        return bar

    def _tabs(self, spec: Widget) -> W.QWidget:
        tabs = W.QTabWidget(tabsClosable=spec.on, documentMode=chance(0.2), usesScrollButtons=False)
        bar, current = tabs.tabBar(), random.randrange(len(spec.children))
        bar.setFocusPolicy(Qt.NoFocus)
        for n, child in enumerate(spec.children):
            tabs.addTab(self._build(spec.rows[0][0]) if n == current else W.QWidget(), child.text)
            self._set_icon(lambda icon, n=n: tabs.setTabIcon(n, icon), child)
            closer = bar.tabButton(n, bar.RightSide)

            def face(n=n, cut=closer):
                return bar.tabRect(n).adjusted(5, 5, -7 - (cut.width() + 3 if cut else 0), -4)

            self._note(bar, "text", "tab", face, child.text)
            self._note(bar, "mark", "icon", face)
            if closer:
                self._labellers.append(lambda closer=closer: self._own_icon(closer))
        tabs.setCurrentIndex(current)
        return tabs

    def _own_icon(self, button: W.QWidget) -> None:
        rect = button.rect().adjusted(1, 1, -1, -1).translated(button.mapTo(self._window, QPoint()))
        if not button.visibleRegion().isEmpty():
            self._bare.fit("mark", "button", Box(*(round(n * self.scale) for n in rect.getRect())))


def _dress(app: W.QApplication) -> None:
    styles = ["Fusion"] * 5 + ["Windows"] * 2 + ["Adwaita", "Adwaita-Dark", "cleanlooks", "plastique"]
    app.setStyle(style := choice(styles))
    palette = app.style().standardPalette()
    if "Adwaita" not in style and chance(0.5):
        level = choice([randint(35, 70), randint(35, 70), randint(200, 250)])
        palette = QPalette(QColor(*(level + randint(-5, 5) for _ in range(3))))
        palette.setColor(QPalette.Base, QColor(*[level - 15 if level < 128 else 255] * 3))
        palette.setColor(QPalette.Link, QColor("#6af" if level < 128 else "#00e"))
        palette.setColor(QPalette.Highlight, QColor.fromHsv(randint(0, 359), 190, 190))
    app.setPalette(palette)
    app.setFont(QFont(interface_font(), choice([8, 9, 9, 9, 10, 10, 11, 12])))


def main(first: int, count: int) -> None:
    random.seed(first)
    scale = choice(SCALES)
    use_fetched(*random_smoothing())
    os.environ.update(QT_SCALE_FACTOR=str(scale), QT_FONT_DPI="96")
    W.QApplication.setAttribute(Qt.AA_UseHighDpiPixmaps)
    app = W.QApplication([])
    for seed in range(first, first + count):
        random.seed(seed)
        _dress(app)
        Drawing(scale).screen(Designer().window()).save(f"qt-{seed}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
