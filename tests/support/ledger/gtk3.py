import os

import gi
from content import content, log

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

shown = content(os.environ["LEDGER_DRIFT"])
GLib.set_prgname("ledger")
window, status = Gtk.Window(title="Ledger", default_width=560), Gtk.Label(label="Ready", xalign=0, margin=8)
pages, table, bar = Gtk.Notebook(), Gtk.Grid(column_spacing=30, row_spacing=6, margin=12), Gtk.Box(spacing=6, margin=6)


def later(act):
    GLib.timeout_add(shown["delay_ms"], lambda: act() and False)


def button(event, then, **look):
    made = Gtk.Button(**look)
    made.connect("clicked", lambda _: (log(event() if callable(event) else event), later(then)))
    return made


def ask(name):
    dialog = Gtk.MessageDialog(transient_for=window, modal=True, title="Settle", text=f"Mark {name} as settled?")
    dialog.add_buttons("Cancel", 0, "Confirm", 1)

    def answered(_, yes):
        log(f"{'confirm' if yes else 'cancel'} {name}")
        dialog.destroy()
        later(lambda: yes and status.set_text(f"{name} is settled"))

    dialog.connect("response", answered)
    dialog.show()


def fill(rows):
    table.foreach(table.remove)
    for top, row in enumerate(rows):
        cells = [Gtk.Label(label=text, xalign=0, hexpand=True) for text in row]
        cells.append(button(f"open {row[0]}", lambda row=row: ask(row[0]), label="Open"))
        cells.append(button(f"pin {row[0]}", lambda row=row: status.set_text(f"{row[0]} is pinned"), label="Pin"))
        for left, cell in enumerate(cells):
            table.attach(cell, left, top, 1, 1)
    table.show_all()


for name, icon in shown["tools"]:
    image = Gtk.Image(icon_name=f"{icon}-symbolic")
    bar.add(tool := button(name.lower(), lambda name=name: status.set_text(f"{name} was chosen"), image=image))
    tool.get_accessible().set_name(name)
form, fields, news = Gtk.Grid(column_spacing=16, row_spacing=8, margin=12), [], Gtk.CheckButton(label="Newsletter")
for top, name in enumerate(("Name", "City")):
    fields.append(Gtk.Entry(hexpand=True))
    form.attach(Gtk.Label(label=name, xalign=0, mnemonic_widget=fields[-1]), 0, top, 1, 1)
    form.attach(fields[-1], 1, top, 1, 1)
form.attach(news, 1, 2, 1, 1)
for place, section in enumerate(shown["sections"]):

    def saved(section=section):
        return f"save {section} {' '.join(field.get_text() for field in fields)} {news.get_active():d}"

    form.attach(Gtk.Label(label=section, xalign=0, margin_top=8), 0, 3 + 2 * place, 1, 1)
    form.attach(
        button(saved, lambda s=section: status.set_text(f"{s} was saved"), label="Save"), 0, 4 + 2 * place, 1, 1
    )
pages.append_page(table, Gtk.Label(label="Invoices"))
pages.append_page(Gtk.Box(), Gtk.Label(label="Customer"))
holder = pages.get_nth_page(1)
pages.connect("switch-page", lambda _, page, number: number and later(lambda: (holder.add(form), form.show_all())))
column = Gtk.Box(orientation="vertical")
for part in (bar, pages, status):
    column.pack_start(part, part is pages, True, 0)
window.add(column)
fill(shown["first_rows"])
if shown["delay_ms"]:
    GLib.timeout_add(2 * shown["delay_ms"], lambda: fill(shown["rows"]))
window.show_all()
Gtk.main()
