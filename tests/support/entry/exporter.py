"""A window with a dialog that is slow to build, an export that goes on in the background, and a toast."""

import threading
import time
from pathlib import Path

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

window, box = Gtk.Window(title="Exporter", default_width=400), Gtk.Box(orientation="vertical", spacing=12, margin=12)
name, toast = Gtk.Entry(text="film.bin"), Gtk.Label()


def compute(until):
    """Keep the process busy while it still answers pings, and then show the dialog."""
    if time.monotonic() < until:
        return True
    Gtk.MessageDialog(transient_for=window, text="The report is ready.", buttons=Gtk.ButtonsType.OK).show()
    return False


def write(path):
    """Go on writing until the test makes the file "go"."""
    deadline = time.monotonic() + 60
    with path.open("wb", 0) as file:
        while not Path("go").exists() and time.monotonic() < deadline:
            file.write(b"x")
            time.sleep(0.05)
        file.write(b"end")


def export(_):
    Path("export.log").write_text("started")
    threading.Thread(target=write, args=(Path(name.get_text()),), daemon=True).start()


def on_key(_, event):
    """Show the toast at F2, and hide it at any other key."""
    toast.set_text("Upload failed" if event.keyval == Gdk.KEY_F2 else "")


for label, action in (("Report", lambda _: GLib.idle_add(compute, time.monotonic() + 2)), ("Export", export)):
    button = Gtk.Button(label=label)
    button.connect("clicked", action)
    box.add(button)
box.add(name)
box.add(toast)
window.connect("key-press-event", on_key)
window.connect("destroy", Gtk.main_quit)
window.add(box)
window.show_all()
Gtk.main()
