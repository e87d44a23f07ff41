"""A form that stores its name in a file behind a progress bar, and rejects one with an @ in a label."""

from pathlib import Path

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

window, box = Gtk.Window(title="Entry", default_width=400), Gtk.Box(orientation="vertical", spacing=12, margin=12)
name, button, status = Gtk.Entry(), Gtk.Button(label="Add"), Gtk.Label()
bar = Gtk.ProgressBar(no_show_all=True)
for widget in (Gtk.Label(label="Name", mnemonic_widget=name, xalign=0), name, button, bar, status):
    box.add(widget)


def advance():
    bar.set_fraction(bar.get_fraction() + 0.025)
    if bar.get_fraction() < 1:
        return True
    bar.hide()
    if "@" in name.get_text():
        status.set_text("保存失败")
    else:
        Path("stored.txt").write_text(name.get_text())
    return False


def add(_):
    bar.show()
    GLib.timeout_add(100, advance)


button.connect("clicked", add)
window.connect("destroy", Gtk.main_quit)
window.add(box)
window.show_all()
Gtk.main()
