import gi
from report import Report

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0"})
from gi.repository import Gdk, Gtk  # noqa: E402

window = Gtk.Window(default_width=420)
report = Report(window.set_title)
column, bar, menu = Gtk.Box(orientation="vertical", spacing=10), Gtk.MenuBar(), Gtk.Menu()
menu.append(Gtk.MenuItem(label="Polish"))
bar.append(Gtk.MenuItem(label="Tools", submenu=menu))
press, jump, more = (Gtk.Button(label=caption) for caption in ("Press", "Jump", "More"))
press.connect("clicked", lambda _: report.log("click"))
jump.connect("clicked", lambda _: (report.log("jump"), window.present_with_time(Gtk.get_current_event_time())))
extra = Gtk.Menu()
extra.append(Gtk.MenuItem(label="Sharpen", visible=True))
more.connect("clicked", lambda _: extra.popup_at_widget(more, Gdk.Gravity.SOUTH, Gdk.Gravity.NORTH, None))
entry, short = Gtk.Entry(), Gtk.Entry(max_length=3)
entry.get_accessible().set_name("Name")
short.get_accessible().set_name("Code")
entry.connect("changed", lambda _: report.typed(entry.get_text()))
entry.connect("activate", lambda _: report.log("key"))
canvas = Gtk.DrawingArea(height_request=160, events=Gdk.EventMask.ALL_EVENTS_MASK & ~Gdk.EventMask.SMOOTH_SCROLL_MASK)
canvas.set_events(canvas.get_events() & ~Gdk.EventMask.POINTER_MOTION_HINT_MASK)


def pressed(_, event):
    if event.button == 3:
        report.log("right-click")
    elif event.type == Gdk.EventType.DOUBLE_BUTTON_PRESS:
        report.log("double-click")
    else:
        report.down(event.x, event.y, event.time)


canvas.connect("button-press-event", pressed)
canvas.connect("button-release-event", lambda _, event: report.up(event.x, event.y, event.time))
canvas.connect("motion-notify-event", lambda _, event: report.moved(event.x, event.y))
canvas.connect("scroll-event", lambda _, event: event.direction == Gdk.ScrollDirection.DOWN and report.log("scroll"))
window.add_accel_group(shortcuts := Gtk.AccelGroup())
shortcuts.connect(*Gtk.accelerator_parse("<Control>k"), 0, lambda *_: report.log("chord"))
for widget in (bar, press, jump, more, entry, short, canvas):
    column.add(widget)
window.add(column)
window.show_all()
Gtk.main()
