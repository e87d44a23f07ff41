import os

import gi
from report import Report

os.environ["GSK_RENDERER"] = "cairo"
gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk  # noqa: E402

window = Gtk.Window(default_width=420)
report = Report(window.set_title)
column = Gtk.Box(orientation="vertical", spacing=10)
press, entry, canvas = Gtk.Button(label="Press"), Gtk.Entry(), Gtk.DrawingArea(content_height=160)
press.connect("clicked", lambda _: report.log("click"))
entry.update_property([Gtk.AccessibleProperty.LABEL], ["Name"])
entry.connect("changed", lambda _: report.typed(entry.get_text()))
entry.connect("activate", lambda _: report.log("key"))
click, drag, motion = Gtk.GestureClick(button=0), Gtk.GestureDrag(), Gtk.EventControllerMotion()
wheel = Gtk.EventControllerScroll(flags=Gtk.EventControllerScrollFlags.VERTICAL)
click.connect("pressed", lambda _, count, *at: count == 2 and report.log("double-click"))
click.connect("pressed", lambda *_: click.get_current_button() == 3 and report.log("right-click"))
drag.connect("drag-begin", lambda *_: report.down(0, 0, drag.get_current_event_time()))
drag.connect("drag-update", lambda _, x, y: report.moved(x, y))
drag.connect("drag-end", lambda _, x, y: report.up(x, y, drag.get_current_event_time()))
motion.connect("motion", lambda *_: report.log("hover"))
wheel.connect("scroll", lambda _, x, y: y > 0 and report.log("scroll"))
for controller in (click, drag, motion, wheel):
    canvas.add_controller(controller)
window.add_controller(shortcuts := Gtk.ShortcutController())
chord = Gtk.CallbackAction.new(lambda *_: report.log("chord") or True)
shortcuts.add_shortcut(Gtk.Shortcut.new(Gtk.ShortcutTrigger.parse_string("<Control>k"), chord))
notes = Gtk.TextView()
notes.get_buffer().set_text("Line\n" * 50)
scroller = Gtk.ScrolledWindow(child=notes, min_content_height=80, overlay_scrolling=False)
scroller.get_vadjustment().connect("value-changed", lambda _: report.log("scroll"))
for widget in (press, entry, scroller, canvas):
    column.append(widget)
window.set_child(column)
window.present()
GLib.MainLoop().run()
