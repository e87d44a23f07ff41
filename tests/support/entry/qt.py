"""A form that stores its name in a file after a while, and rejects one with an @ in a message box."""

from pathlib import Path

from PyQt5 import QtCore, QtWidgets

app = QtWidgets.QApplication([])
window = QtWidgets.QWidget(windowTitle="Entry")
name, button, status = QtWidgets.QLineEdit(), QtWidgets.QPushButton("Add"), QtWidgets.QLabel()
layout = QtWidgets.QFormLayout(window)
layout.addRow("Name", name)
layout.addRow(button)
layout.addRow(status)


def finish():
    status.clear()
    if "@" in name.text():
        QtWidgets.QMessageBox.critical(window, "Entry", "Impossible d'enregistrer la fiche.")
    else:
        Path("stored.txt").write_text(name.text())


def add():
    status.setText("Enregistrement en cours")
    QtCore.QTimer.singleShot(4000, finish)


button.clicked.connect(add)
window.resize(400, 200)
window.show()
app.exec_()
