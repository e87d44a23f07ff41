"""A table of customers with a form, in GTK 3 or Qt 5. It appends what it stores to the file in its second argument."""

import itertools
import sys
from pathlib import Path

HEADINGS = ("Customer", "Referred by")
ROWS = [("Bob Ray", "Al Stone"), ("Cy Dow", "Eve Fox"), ("Dan Wu Jr", "Cy Dow"), ("Zed Hill", "Bob Ray")]
_serials = itertools.count(98, 451)


def store(event):
    with Path(sys.argv[2]).open("a") as file:
        print(event, file=file)


def add(name):
    if "@" in name:
        return "Error: the name is not valid"
    if name == "Twin":
        return "We have that one"
    store(f"added {name}")
    return f"Added {name} as number {next(_serials)}"


def credit(row):
    store(f"credited {row[0]}")
    return f"Voucher {next(_serials)} goes to {row[0]}, thanks to {row[1]}"


def gtk3():
    import gi

    gi.require_version("Gtk", "3.0")
    from gi.repository import Gtk

    window, grid = Gtk.Window(title="Customers"), Gtk.Grid(column_spacing=50, row_spacing=10, margin=20)
    status, field = Gtk.Label(label="Waiting", xalign=0), Gtk.Entry()

    def button(caption, act):
        made = Gtk.Button(label=caption)
        made.connect("clicked", lambda _: status.set_text(act()))
        return made

    for top, row in enumerate([HEADINGS, *ROWS]):
        for left, text in enumerate(row):
            grid.attach(Gtk.Label(label=text, xalign=0), left, top, 1, 1)
        if top:
            grid.attach(button("Credit", lambda row=row: credit(row)), 2, top, 1, 1)
    form = Gtk.Label(label="Name", xalign=0, mnemonic_widget=field), field, button("Add", lambda: add(field.get_text()))
    for left, widget in enumerate(form):
        grid.attach(widget, left, 6, 1, 1)
    grid.attach(status, 0, 7, 3, 1)
    window.add(grid)
    window.set_default_size(560, 300)
    window.show_all()
    Gtk.main()


def qt():
    from PyQt5 import QtWidgets as Qt

    application = Qt.QApplication(["customers"])
    window, table = Qt.QWidget(windowTitle="Customers"), Qt.QTableWidget(len(ROWS), 3)
    status, field, label = Qt.QLabel("Waiting"), Qt.QLineEdit(), Qt.QLabel("Name")
    label.setBuddy(field)
    table.setHorizontalHeaderLabels([*HEADINGS, "Action"])
    table.horizontalHeader().setDefaultSectionSize(150)
    for top, row in enumerate(ROWS):
        for left, text in enumerate((*row, "Credit")):
            table.setItem(top, left, Qt.QTableWidgetItem(text))
    table.cellClicked.connect(lambda top, _: status.setText(credit(ROWS[top])))
    form, column = Qt.QHBoxLayout(), Qt.QVBoxLayout(window)
    for widget in (label, field, Qt.QPushButton("Add", clicked=lambda: status.setText(add(field.text())))):
        form.addWidget(widget)
    column.addWidget(table)
    column.addLayout(form)
    column.addWidget(status)
    window.resize(560, 320)
    window.show()
    application.exec_()


{"gtk3": gtk3, "qt": qt}[sys.argv[1]]()
