"""A Qt form with a limit, a clamp, a completion, a covered button and a late dialog that a letter answers."""

from PyQt5 import QtCore, QtWidgets
from report import CITIES, DIALOG_AT, pressed, report


def button(label, parent):
    return QtWidgets.QPushButton(label, parent, clicked=lambda: pressed.append(label))


def ask(text):
    if len(text) == DIALOG_AT:
        answers = QtWidgets.QMessageBox.Yes | QtWidgets.QMessageBox.No
        box = QtWidgets.QMessageBox(QtWidgets.QMessageBox.Question, "Idle", "Still there?", answers, window)
        box.finished.connect(lambda _: pressed.append("answer"))
        box.open()


app = QtWidgets.QApplication([])
window = QtWidgets.QWidget(windowTitle="Pitfalls", minimumWidth=600)
form = QtWidgets.QFormLayout(window)
fields = {name: QtWidgets.QLineEdit() for name in ("Code", "Qty", "City", "Notes")}
for name, field in fields.items():
    form.addRow(name, field)
fields["Code"].setMaxLength(5)
fields["Qty"].editingFinished.connect(lambda: fields["Qty"].setText(str(min(99, int(fields["Qty"].text() or 0)))))
fields["City"].setCompleter(QtWidgets.QCompleter(CITIES, completionMode=QtWidgets.QCompleter.InlineCompletion))
fields["Notes"].textChanged.connect(ask)
form.addRow(button("Deactivate", window))
form.addRow(holder := QtWidgets.QWidget(minimumHeight=50))
button("Under", holder).move(10, 10)
button("On top", holder).setGeometry(0, 0, 300, 50)
timer = QtCore.QTimer(interval=30, timeout=lambda: report(**{name: field.text() for name, field in fields.items()}))
timer.start()
window.show()
app.exec()
