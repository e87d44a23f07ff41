"""Draws random windows with GTK 3. Arguments: first seed, count."""

import os
import random
import sys
from collections.abc import Callable
from random import choice, randint

import cairo
import gi
import numpy as np

from mio_cua.scene.geometry import Box
from training.layouts import Designer, Widget, chance
from training.screens import Screen
from training.sources import use_fetched
from training.typefaces import interface_font, random_smoothing

random.seed(sys.argv[1])
SCALE = choice([1, 1, 1, 1, 1, 2])
use_fetched(*(SMOOTHING := random_smoothing()))  # before GTK starts
os.environ.update(GDK_SCALE=str(SCALE), GTK_OVERLAY_SCROLLING="0")
gi.require_versions({"Gtk": "3.0", "Gdk": "3.0"})
from gi.repository import Gdk, GdkPixbuf, GLib, Gtk  # noqa: E402

_THEMES = ["Adwaita"] * 7 + ["HighContrast", "Arc", "Arc-Dark", "Numix", "Materia", "Materia-dark-compact", "Menta"]
_THEMES += ["TraditionalOk", "Blue-Submarine", "BlackMATE", "Orchis-Light-Compact", "Orchis-Dark", "Materia-compact"]
_FAMILY = {"window": "column", "row": "column", "panes": "column", "keypad": "form", "hinted": "field"}
_FAMILY |= {"password": "field", "spin": "field", "editable": "combo", "radio": "checkbox", "editor": "textarea"}
_FAMILY |= {"list": "table", "tree": "table"}


class Drawing:
    def __init__(self) -> None:
        self._labellers: list[Callable[[], None]] = []
        self._window = Gtk.OffscreenWindow()
        self._window.get_style_context().add_class("background")
        colour = self._window.get_style_context().get_color(Gtk.StateFlags.NORMAL)
        self._colour = tuple(round(255 * part) for part in (colour.red, colour.green, colour.blue))

    def screen(self, root: Widget) -> Screen:
        holder = Gtk.ScrolledWindow(hscrollbar_policy=2, vscrollbar_policy=3)
        holder.add(self._build(root))
        holder.set_size_request(randint(520, 1000), height := randint(400, 640))
        self._window.add(holder)
        self._window.show_all()
        self._window.set_focus(None)
        GLib.timeout_add(30, Gtk.main_quit)
        Gtk.main()
        self._window.check_resize()
        width = min(1400, self._window.get_allocated_width())
        surface = cairo.ImageSurface(cairo.FORMAT_RGB24, width * SCALE, height * SCALE)
        surface.set_device_scale(SCALE, SCALE)
        self._window.draw(cairo.Context(surface))
        pixels = np.frombuffer(surface.get_data(), np.uint8).reshape(height * SCALE, width * SCALE, 4)
        self._screen = Screen(pixels[:, :, :3].copy(), SCALE)
        for label in self._labellers:
            label()
        self._window.destroy()
        return self._screen

    def _place(self, widget: Gtk.Widget, local: Box | None = None) -> Box:
        box = local or Box(0, 0, widget.get_allocated_width(), widget.get_allocated_height())
        return Box(*(SCALE * n for n in box.moved(*widget.translate_coordinates(self._window, 0, 0))))

    def _note(self, widget: Gtk.Widget, layer: str, kind: str, part: Callable[[], Box] | None = None) -> None:
        def label() -> None:
            if not widget.get_mapped():
                return
            view, above = self._place(self._window), widget
            while above := above.get_parent():
                view = view.clip(self._place(above.get_child() if isinstance(above, Gtk.ScrolledWindow) else above))
            add = self._screen.add if layer == "frame" else self._screen.fit
            add(layer, kind, self._place(widget, part and part()), view)

        self._labellers.append(label)

    def _note_inside(self, widget: Gtk.Widget, text_kind: str, icon_kind: str = "icon") -> None:
        if isinstance(widget, Gtk.Label | Gtk.Image):
            self._note(widget, *(("text", text_kind) if isinstance(widget, Gtk.Label) else ("mark", icon_kind)))
        elif isinstance(widget, Gtk.Container):
            widget.forall(lambda child: self._note_inside(child, text_kind, icon_kind))

    def _pixbuf(self, spec: Widget, scale: int = 1) -> GdkPixbuf.Pixbuf | None:
        size = spec.size * scale
        data = spec.icon and GLib.Bytes.new(spec.icon.draw(size, self._colour).tobytes())
        return data and GdkPixbuf.Pixbuf.new_from_bytes(data, 0, True, 8, size, size, 4 * size)

    def _face(self, spec: Widget, vertical: bool = False) -> Gtk.Widget:
        box = Gtk.Box(orientation=int(vertical), spacing=2 if vertical else 5, halign=3, valign=3)
        if spec.icon:
            box.add(Gtk.Image.new_from_surface(Gdk.cairo_surface_create_from_pixbuf(self._pixbuf(spec, SCALE), SCALE)))
        if spec.text:
            box.add(Gtk.Label(label=spec.text))
        return box

    def _build(self, spec: Widget) -> Gtk.Widget:
        widget = getattr(self, f"_{_FAMILY.get(spec.kind, spec.kind)}")(spec)
        widget.set_sensitive(not spec.disabled)
        return widget

    def _space(self, spec: Widget) -> Gtk.Widget:
        return Gtk.Box()

    def _separator(self, spec: Widget) -> Gtk.Widget:
        return Gtk.Separator(orientation=1, margin=4)

    def _progress(self, spec: Widget) -> Gtk.Widget:
        return Gtk.ProgressBar(fraction=random.random(), valign=3)

    def _scrolling(self, child: Gtk.Widget) -> Gtk.ScrolledWindow:
        area = Gtk.ScrolledWindow(shadow_type=choice([0, 1]))
        area.add(child)
        self._note(area.get_vscrollbar(), "frame", "scrollbar")
        self._note(area.get_hscrollbar(), "frame", "scrollbar")
        return area

    def _column(self, spec: Widget) -> Gtk.Widget:
        spacing = 0 if spec.kind == "window" else choice([0, 4, 6, 10]) if spec.kind == "row" else 6
        box = Gtk.Box(orientation=int(spec.kind in ("window", "column")), spacing=spacing, margin=min(spacing, 4))
        if not spacing and spec.kind == "row":
            box.get_style_context().add_class("linked")
        for child in spec.children:
            box.pack_start(self._build(child), child.grows or child.kind == "space", True, 0)
        return self._scrolling(box) if spec.kind == "column" and spec.grows else box

    def _group(self, spec: Widget) -> Gtk.Widget:
        frame = Gtk.Frame(label=spec.text, shadow_type=choice([0, 3, 3]))
        frame.add(self._build(spec.children[0]))
        self._note(frame.get_label_widget(), "text", "text")
        return frame

    def _form(self, spec: Widget) -> Gtk.Widget:
        keys = spec.kind == "keypad"
        gap = choice([0, 1, 3, 6]) if keys else choice([2, 6])
        grid = Gtk.Grid(row_spacing=gap, column_spacing=gap if keys else 10, column_homogeneous=keys, margin=4)
        height = choice([-1, randint(30, 60)]) if keys else -1
        for y, row in enumerate(spec.rows):
            for x, cell in enumerate(row):
                grid.attach(widget := self._build(cell), x, y, 1, 1)
                widget.set_properties(hexpand=x > 0, height_request=height)
        return grid

    def _label(self, spec: Widget) -> Gtk.Widget:
        words = GLib.markup_escape_text(spec.text[:70])
        label = Gtk.Label(label=f"<b>{words}</b>" if spec.on else words, use_markup=True, xalign=0)
        self._note(label, "text", "text")
        return label

    def _link(self, spec: Widget) -> Gtk.Widget:
        self._note_inside(link := Gtk.LinkButton(uri="about:blank", label=spec.text), "link")
        return link

    def _button(self, spec: Widget, vertical: bool = False) -> Gtk.Widget:
        button = Gtk.Button(relief=2 * spec.flat, can_focus=False)
        button.add(self._face(spec, vertical))
        for name, holds in (("suggested-action", spec.on), ("image-button", not spec.text)):
            if holds:
                button.get_style_context().add_class(name)
        if not spec.flat:
            self._note(button, "frame", "button")
        self._note_inside(button, "button", "icon" if spec.text else "button")
        return button

    def _entry_text(self, entry: Gtk.Entry, kind: str) -> None:
        self._note(entry, "text", kind, lambda: _box(entry.get_text_area()))

    def _field(self, spec: Widget) -> Gtk.Widget:
        entry = Gtk.SpinButton.new_with_range(0, 999, 1) if spec.kind == "spin" else Gtk.Entry(xalign=spec.on)
        entry.set_properties(visibility=spec.kind != "password", can_focus=False, valign=3)
        entry.set_property("placeholder_text" if spec.kind == "hinted" else "text", spec.text)
        if spec.icon:
            entry.set_icon_from_pixbuf(side := choice([0, 1]), self._pixbuf(spec))
            self._note(entry, "mark", "icon", lambda: _middle(_box(entry.get_icon_area(side)), 18))
        self._note(entry, "frame", "field")
        self._entry_text(entry, {"hinted": "hint", "password": "dots"}.get(spec.kind, "text"))
        return entry

    def _combo(self, spec: Widget) -> Gtk.Widget:
        combo = Gtk.ComboBoxText.new_with_entry() if spec.kind == "editable" else Gtk.ComboBoxText()
        combo.append_text(spec.text)
        combo.set_properties(active=0, valign=3)
        self._note(combo, "frame", "combo")
        if spec.kind == "editable":
            combo.get_child().set_can_focus(False)
            self._entry_text(combo.get_child(), "text")
        else:
            self._note(combo.get_child(), "text", "text")
        return combo

    def _checkbox(self, spec: Widget) -> Gtk.Widget:
        if spec.kind == "radio":
            self._labellers.append((sibling := Gtk.RadioButton()).destroy)
            tick = Gtk.RadioButton(label=spec.text, group=sibling)
        else:
            tick = Gtk.CheckButton(label=spec.text)
        tick.set_properties(active=spec.on, can_focus=False)
        label = tick.get_child()

        def before():
            return Box(0, 0, label.get_allocation().x - tick.get_allocation().x, tick.get_allocated_height())

        self._note(tick, "mark", spec.kind + " on" * spec.on, before)
        self._note(label, "text", "text")
        return tick

    def _switch(self, spec: Widget) -> Gtk.Widget:
        self._note(switch := Gtk.Switch(active=spec.on, valign=3, can_focus=False), "frame", "switch")
        self._labellers.append(lambda: self._as_mark("switch" + " on" * spec.on))
        return switch

    def _as_mark(self, kind: str) -> None:
        labels = self._screen.labels
        if labels and labels[-1][:2] == ("frame", "switch"):
            labels[-1] = ("mark", kind, *labels[-1][2:])

    def _slider(self, spec: Widget) -> Gtk.Widget:
        slider = Gtk.Scale.new_with_range(0, 0, 100, 1)
        slider.set_properties(draw_value=False, width_request=100, can_focus=False)
        slider.set_value(randint(0, 100))
        self._note(slider, "frame", "slider", lambda: _middle(Box(4, 0, *_box(slider.get_allocation())[2:]), 18))
        return slider

    def _textarea(self, spec: Widget) -> Gtk.Widget:
        view = Gtk.TextView(left_margin=choice([0, 2, 6]), can_focus=False)
        if spec.kind == "editor" and chance(0.6):
            _style(view, f'textview {{font-family: "{interface_font(fixed=True)}"}}')
        (buffer := view.get_buffer()).set_text(spec.text)
        for number in range(buffer.get_line_count()):

            def line(number: int = number) -> Box:
                top, height = view.get_line_yrange(buffer.get_iter_at_line(number))
                return Box(0, top, view.get_allocated_width(), height)

            self._note(view, "text", "text", line)
        area = self._scrolling(view)
        if spec.kind == "textarea":
            area.set_properties(height_request=randint(50, 110), shadow_type=1)
            self._note(area, "frame", "textarea")
        return area

    def _table(self, spec: Widget) -> Gtk.Widget:
        rows = spec.rows or [[child] for child in spec.children]
        store = Gtk.TreeStore(bool, GdkPixbuf.Pixbuf, *[str] * len(rows[0]))
        view = Gtk.TreeView(model=store, headers_visible=spec.kind == "table", can_focus=False)
        view.set_properties(enable_grid_lines=choice([0, 0, 0, 1, 3]), show_expanders=spec.kind == "tree")
        for row in rows:
            line = store.append(None, [row[0].on, self._pixbuf(row[0]), *(cell.text for cell in row)])
            if spec.kind == "tree" and chance(0.5):
                store.append(line)
        cells = [(Gtk.CellRendererToggle(), {"active": 0})] * (rows[0][0].kind == "checkbox")
        cells += [(Gtk.CellRendererPixbuf(), {"pixbuf": 1})] * bool(rows[0][0].icon)
        cells += [(Gtk.CellRendererText(), {"text": 2 + x}) for x in range(len(rows[0]))]
        padding = choice([2, 2, 2, 4, 7])
        for renderer, source in cells:
            renderer.set_property("ypad", padding)
            title = spec.children[source["text"] - 2].text if "text" in source else ""
            view.append_column(column := Gtk.TreeViewColumn(title, renderer, **source))
            self._note_inside(column.get_button(), "header")
            for y, row in enumerate(rows):
                kind = (
                    "checkbox" + " on" * row[0].on if "active" in source else "icon" if "pixbuf" in source else "text"
                )
                self._note(view, "text" if title else "mark", kind, lambda y=y, c=column: _cell(view, y, c))
        view.get_selection().select_path(randint(0, len(rows) - 1))
        area = self._scrolling(view)
        area.set_size_request(140, -1)
        return area

    def _tiles(self, spec: Widget) -> Gtk.Widget:
        tiles = Gtk.FlowBox(valign=1, homogeneous=True, row_spacing=10, column_spacing=10)
        tiles.get_style_context().add_class("view")
        for child in spec.children:
            tiles.add(self._face(child, vertical=True))
        self._note_inside(tiles, "text")
        return self._scrolling(tiles)

    def _toolbar(self, spec: Widget) -> Gtk.Widget:
        bar = Gtk.Toolbar(show_arrow=False)
        for child in spec.children[: 8 if spec.children[0].text else 16]:
            bar.add(item := Gtk.ToolItem())
            item.add(self._button(child, spec.on) if child.kind == "button" else self._build(child))
        return bar

    def _menubar(self, spec: Widget) -> Gtk.Widget:
        bar = Gtk.MenuBar()
        for child in spec.children:
            bar.add(Gtk.MenuItem(label=child.text))
        self._note_inside(bar, "menu")
        return bar

    def _tabs(self, spec: Widget) -> Gtk.Widget:
        book, current = Gtk.Notebook(can_focus=False), random.randrange(len(spec.children))
        for n, child in enumerate(spec.children[: max(4, current + 1)]):
            self._note_inside(face := self._face(child), "tab")
            if spec.on:
                face.add(closer := Gtk.Button.new_from_icon_name("window-close-symbolic", 1))
                closer.set_relief(2)
                self._note_inside(closer, "button", "button")
            face.show_all()
            (page := self._build(spec.rows[0][0]) if n == current else Gtk.Box()).show()
            book.append_page(page, face)
        book.set_current_page(current)
        return book


def _box(rectangle: Gdk.Rectangle) -> Box:
    return Box(rectangle.x, rectangle.y, rectangle.width, rectangle.height)


def _middle(box: Box, height: int) -> Box:
    return Box(box.left, box.top + (box.height - height) // 2, box.width - 8 * (box.width > 60), height)


def _cell(view: Gtk.TreeView, row: int, column: Gtk.TreeViewColumn) -> Box:
    return _box(view.get_cell_area(Gtk.TreePath(row), column)).moved(*view.convert_bin_window_to_widget_coords(0, 0))


def _style(widget: Gtk.Widget, css: str) -> None:
    (provider := Gtk.CssProvider()).load_from_data(css.encode())
    widget.get_style_context().add_provider(provider, Gtk.STYLE_PROVIDER_PRIORITY_USER)


def main(first: int, count: int) -> None:
    for seed in range(first, first + count):
        random.seed(seed)
        if (seed - first) % 5 == 0:  # a theme is slow to load
            Gtk.Settings.get_default().set_properties(
                gtk_theme_name=choice(_THEMES), gtk_application_prefer_dark_theme=chance(0.25), gtk_enable_animations=0
            )
        Gtk.Settings.get_default().set_properties(
            gtk_font_name=f"{interface_font()} {choice([9, 10, 10, 10, 11, 11, 12, 14])}",
            gtk_xft_rgba="rgb" if SMOOTHING[0] == "rgb" else "none",
        )
        Drawing().screen(Designer().window()).save(f"gtk-{seed}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
