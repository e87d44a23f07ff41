"""A GTK 3 form with a limit, a clamp, a completion, a covered button, an expander and a late dialog."""

import gi
from report import CITIES, DIALOG_AT, pressed, report

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402


def button(label, **more):
    made = Gtk.Button(label=label, **more)
    made.connect("clicked", lambda _: pressed.append(label))
    return made


def ask(_):
    if len(fields["Notes"].get_text()) == DIALOG_AT:
        dialog = Gtk.MessageDialog(transient_for=window, modal=True, text="Still there?", buttons=Gtk.ButtonsType.OK)
        dialog.connect("response", lambda *_: (pressed.append("answer"), dialog.destroy()))
        dialog.show()


window, grid = Gtk.Window(title="Pitfalls"), Gtk.Grid(row_spacing=10, column_spacing=10, margin=16)
fields = {
    "Code": Gtk.Entry(max_length=5),
    "Qty": Gtk.SpinButton.new_with_range(0, 99, 1),
    "City": Gtk.Entry(),
    "Notes": Gtk.Entry(width_chars=60),
}
for row, (name, field) in enumerate(fields.items()):
    grid.attach(Gtk.Label(label=name, mnemonic_widget=field, xalign=0), 0, row, 1, 1)
    grid.attach(field, 1, row, 1, 1)
cities = Gtk.ListStore(str)
for city in CITIES:
    cities.append([city])
completion = Gtk.EntryCompletion(model=cities, inline_completion=True, popup_completion=False)
completion.set_text_column(0)
fields["City"].set_completion(completion)
fields["Notes"].connect("changed", ask)
overlay, expander = Gtk.Overlay(), Gtk.Expander(label="More options")
overlay.add(button("Under", halign=Gtk.Align.START))
overlay.add_overlay(button("On top"))
equals = button("=", halign=Gtk.Align.START)
equals.get_accessible().set_name("Calculate result")
expander.add(Gtk.Label(label="Inside"))
for row, widget in enumerate((button("Deactivate"), overlay, equals, expander), len(fields)):
    grid.attach(widget, 0, row, 2, 1)
window.add(grid)
window.connect("destroy", Gtk.main_quit)
window.show_all()
GLib.timeout_add(30, lambda: report(open=expander.get_expanded(), **{n: f.get_text() for n, f in fields.items()}))
Gtk.main()
