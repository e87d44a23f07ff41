import os

from content import content, log
from PyQt5 import QtCore, QtGui, QtWidgets

shown = content(os.environ["LEDGER_DRIFT"])
app = QtWidgets.QApplication(["ledger"])
ink = QtGui.QColor("#eee" if shown["dark"] else "#222")
if shown["dark"]:
    app.setPalette(QtGui.QPalette(QtGui.QColor("#353535")))
window, status, pages = QtWidgets.QWidget(windowTitle="Ledger"), QtWidgets.QLabel("Ready"), QtWidgets.QTabWidget()
table, holder, bar = QtWidgets.QGridLayout(), QtWidgets.QWidget(), QtWidgets.QHBoxLayout()


def later(act, times=1):
    QtCore.QTimer.singleShot(times * shown["delay_ms"], act)


def button(event, then, *look):
    made = QtWidgets.QPushButton(*look)
    made.clicked.connect(lambda: (log(event() if callable(event) else event), later(then)))
    return made


def drawn(icon):
    picture = QtGui.QIcon.fromTheme(f"{icon}-symbolic").pixmap(64)
    pen = QtGui.QPainter(picture)
    pen.setCompositionMode(pen.CompositionMode_SourceIn)
    pen.fillRect(picture.rect(), ink)
    pen.end()
    return QtGui.QIcon(picture)


def ask(name):
    box = QtWidgets.QMessageBox(window, windowTitle="Settle", text=f"Mark {name} as settled?")
    box.addButton("Cancel", box.RejectRole).clicked.connect(lambda: log(f"cancel {name}"))
    box.addButton("Confirm", box.AcceptRole).clicked.connect(
        lambda: (log(f"confirm {name}"), later(lambda: status.setText(f"{name} is settled")))
    )
    box.show()


def fill(rows):
    while item := table.takeAt(0):
        item.widget().deleteLater()
    for top, row in enumerate(rows):
        cells = [QtWidgets.QLabel(text) for text in row]
        cells.append(button(f"open {row[0]}", lambda row=row: ask(row[0]), "Open"))
        cells.append(button(f"pin {row[0]}", lambda row=row: status.setText(f"{row[0]} is pinned"), "Pin"))
        for left, cell in enumerate(cells):
            table.addWidget(cell, top, left)


def fill_form():
    form, fields, news = QtWidgets.QGridLayout(holder), [], QtWidgets.QCheckBox("Newsletter")
    for top, name in enumerate(("Name", "City")):
        fields.append(QtWidgets.QLineEdit())
        form.addWidget(label := QtWidgets.QLabel(name), top, 0)
        form.addWidget(fields[-1], top, 1)
        label.setBuddy(fields[-1])
    form.addWidget(news, 2, 1)
    for place, section in enumerate(shown["sections"]):

        def saved(section=section):
            return f"save {section} {' '.join(field.text() for field in fields)} {news.isChecked():d}"

        form.addWidget(QtWidgets.QLabel(section), 4 + 3 * place, 0)
        form.setRowMinimumHeight(3 + 3 * place, 8)
        form.addWidget(button(saved, lambda s=section: status.setText(f"{s} was saved"), "Save"), 5 + 3 * place, 0)
    form.setRowStretch(9, 1)


QtGui.QIcon.setThemeSearchPaths(["/usr/share/icons"])
QtGui.QIcon.setThemeName("Adwaita")
for name, icon in shown["tools"]:
    bar.addWidget(tool := button(name.lower(), lambda name=name: status.setText(f"{name} was chosen"), drawn(icon), ""))
    tool.setAccessibleName(name)
bar.addStretch()
pages.addTab(first := QtWidgets.QWidget(), "Invoices")
first.setLayout(table)
pages.addTab(holder, "Customer")
pages.currentChanged.connect(lambda number: number and not holder.layout() and later(fill_form))
column = QtWidgets.QVBoxLayout(window)
column.addLayout(bar)
column.addWidget(pages)
column.addWidget(status)
fill(shown["first_rows"])
if shown["delay_ms"]:
    later(lambda: fill(shown["rows"]), 2)
window.resize(560, 380)
window.show()
app.exec()
