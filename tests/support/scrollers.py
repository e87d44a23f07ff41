"""Pages, windows and a PDF with things that scroll."""

VIRTUAL_LIST = """<h2>Parcels</h2><div id=list role=list aria-label=Parcels
style="height:360px;width:420px;overflow:auto;border:1px solid;position:relative"><div style="height:{height}px"></div>
</div><script>const pool = [...Array(14)].map(() => {{
  const row = document.createElement("div"); row.role = "listitem";
  row.style = "position:absolute;height:30px;left:8px";
  row.innerHTML = '<span style="display:inline-block;width:200px"></span><button>Track</button>';
  row.lastChild.onclick = () => log(row.firstChild.textContent); list.append(row); return row }});
function draw() {{
  const first = Math.min({count} - 14, Math.floor(list.scrollTop / 30));
  pool.forEach((row, n) => {{
    row.style.top = (first + n) * 30 + "px"; row.firstChild.textContent = "Parcel " + (first + n + 1) }}) }}
list.onscroll = draw; draw()</script>"""
# Keeps how far the page and each box with an id are scrolled in a hidden field, which the page's title reports.
PLACES = """<input id=places type=hidden><script>setInterval(() => places.value = [document.scrollingElement,
...document.querySelectorAll("div[id]")].map(box => Math.round(box.scrollTop)).join(" "), 30)</script>"""

# A form that is taller than its window, whose controls all take the wheel. Each change is written to the file given.
GTK_FORM = """import sys, gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
def note(*_): open(sys.argv[1], "a").write("changed\\n")
grid = Gtk.Grid(row_spacing=8, column_spacing=8, margin=8)
for n in range(24):
    combo = Gtk.ComboBoxText()
    for name in ("Low", "Medium", "High"): combo.append_text(name)
    combo.set_active(1)
    control = (Gtk.SpinButton.new_with_range(0, 99, 1), Gtk.Scale.new_with_range(0, 0, 99, 1), combo)[n % 3]
    if control is not combo: control.set_value(50)
    control.connect("changed" if control is combo else "value-changed", note)
    control.set_hexpand(True)
    grid.attach(Gtk.Label(label=f"Setting {n + 1}", xalign=0), 0, n, 1, 1)
    grid.attach(control, 1, n, 1, 1)
button = Gtk.Button(label="Finish")
button.connect("clicked", lambda _: open(sys.argv[1], "a").write("finished\\n"))
grid.attach(button, 0, 24, 2, 1)
pane = Gtk.ScrolledWindow(child=grid)
window = Gtk.Window(title="Form at 0", child=pane, default_width=520, default_height=380)
pane.get_vadjustment().connect("value-changed", lambda bar: window.set_title(f"Form at {bar.get_value():.0f}"))
window.show_all()
Gtk.main()"""
QT_FORM = """import sys
from PyQt5.QtWidgets import *
def note(*_): open(sys.argv[1], "a").write("changed\\n")
app, form = QApplication([]), QWidget()
rows = QFormLayout(form)
rows.setSpacing(14)
for n in range(24):
    combo = QComboBox()
    combo.addItems(["Low", "Medium", "High"])
    combo.setCurrentIndex(1)
    control = (QSpinBox(value=50), QSlider(1, value=50), combo)[n % 3]
    (combo.currentIndexChanged if control is combo else control.valueChanged).connect(note)
    rows.addRow(f"Setting {n + 1}", control)
rows.addRow(QPushButton("Finish", clicked=lambda: open(sys.argv[1], "a").write("finished\\n")))
pane = QScrollArea(widgetResizable=True, windowTitle="Form at 0")
pane.setWidget(form)
pane.verticalScrollBar().valueChanged.connect(lambda value: pane.setWindowTitle(f"Form at {value}"))
pane.resize(520, 380)
pane.show()
app.exec()"""


def virtual_list(count):
    return VIRTUAL_LIST.format(count=count, height=30 * count)


def rows(word, count):
    return [f"{word} {n + 1}" for n in range(count)]


def paragraphs(texts):
    return "".join(f"<p style='margin: 10px 8px'>{text}</p>" for text in texts)


def box(id_, texts, style="border: 1px solid"):
    return f"<div id={id_} style='height: 300px; width: 320px; overflow: auto; {style}'>{paragraphs(texts)}</div>"


def pdf(pages):
    """A PDF with the given lines on each page."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for n, lines in enumerate(pages):
        text = "BT /F1 14 Tf 72 760 Td 30 TL " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F1 3 0 R>>>>"
            f"/Contents {5 + 2 * n} 0 R>>",
            f"<</Length {len(text)}>>\nstream\n{text}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Size {len(objects) + 1}>>\n%%EOF".encode()
