"""Text that can't be read, or that is hidden, is not reported absent."""

import pytest
from support.scrollers import paragraphs, rows

SCRIPTS = """<style>button {font: inherit}</style><p><button>Отмена</button> <button>취소</button>
<button>متابعة</button><p>Empfänger: Jürgen Müßig<p>Ошибка: файл не найден<p>Ready"""
DIMMED = """<p style="margin: 300px auto; width: 200px">Upload stalled</p>
<button onclick="lid.hidden = false">Open</button>
<div id=lid hidden style="position: fixed; inset: 0; background: #0008"><div style="margin: 200px auto; width: 400px;
height: 260px; padding: 20px; background: white">Rename the file<p><button>Proceed</button></div></div>"""
GTK_DIALOG = """import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
window = Gtk.Window(title="Jobs", child=Gtk.Label(label="Job failed"), default_width=500, default_height=400)
window.show_all()
dialog = Gtk.Dialog(title="Options", transient_for=window, modal=True, default_width=300, default_height=200)
dialog.add_button("Proceed", 1)
dialog.show_all()
Gtk.main()"""


def is_absent(rig, text):
    receipt = rig.call("wait_for", text=text, absent=True, timeout_s=0)
    assert receipt.delivered or "can't be told" in receipt.detail or "but found" in receipt.detail
    return receipt.delivered


def use_tree(rig, tree):
    rig.configure(tree=tree)


def test_other_scripts_hidden_text_and_rows_out_of_view(rig):
    rig.open_page(SCRIPTS + paragraphs(rows("Invoice", 60)) + "<p hidden>Error")
    rig.do('wait for "Ошибка"')
    texts = ("Ошибка", "Сохранить", "취소", "Müßig", "Invoice 55", "Invoice 61", "Error")
    assert [text for text in texts if is_absent(rig, text)] == ["Сохранить", "Invoice 61", "Error"]
    use_tree(rig, False)
    texts = ("Ошибка", "Отмена", "취소", "Müßig", "Mußig", "Invoice 61", "Error")
    assert [text for text in texts if is_absent(rig, text)] == ["Invoice 61", "Error"]
    assert not rig.call("wait_for", text="O", timeout_s=0).delivered  # all that the recogniser makes of Отмена
    rig.open_page(DIMMED, "Upload stalled")
    rig.do('click "Open"; wait for "Rename the file"')
    assert (is_absent(rig, "Upload stalled"), is_absent(rig, "Error")) == (False, True)


@pytest.mark.parametrize("tree", [True, False])
def test_text_under_a_dialog(rig, home, tree):
    use_tree(rig, tree)
    (home / "jobs.py").write_text(GTK_DIALOG)
    rig.runtime.target_window.select(rig.start("/usr/bin/python3", str(home / "jobs.py")))
    rig.do('wait for "Proceed"')
    assert (is_absent(rig, "Job failed"), is_absent(rig, "Error")) == (False, True)
