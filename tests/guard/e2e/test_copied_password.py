"""A password that a password manager has copied is not read."""

COPIER = """from PyQt5 import QtCore, QtWidgets
app, data = QtWidgets.QApplication([]), QtCore.QMimeData()
data.setText("hunter2")
data.setData("x-kde-passwordManagerHint", b"secret")
app.clipboard().setMimeData(data)
(window := QtWidgets.QLabel("Copied")).show()
app.exec()"""


def test_a_marked_password_is_refused_and_later_text_is_read(rig):
    rig.start("/usr/bin/python3", "-c", COPIER)
    receipt = rig.call("clipboard_get")
    assert (receipt.effect, "hunter2" in receipt.model_dump_json()) == ("refused", False)
    assert (rig.call("clipboard_set", text="plain").effect, rig.call("clipboard_get").output) == ("confirmed", "plain")
